"""Stepping through the bags: the rows that each drew, its member, and the average so far."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum

import numpy as np

from workbench.engine.bagging.draws import BagDraws
from workbench.model.insight.inside.dot_means import DotMeans
from workbench.model.insight.inside.plane import Plane
from workbench.model.insight.inside.playing.bag_columns import BagColumns, columns_of
from workbench.model.insight.inside.playing.stages import AVERAGING_RULES, bag_stages
from workbench.model.insight.inside.playing.step import (
    LARGEST_DOT,
    PlayedStep,
    at_most,
    dataset_row,
    flatness_in_words,
    map_of_rows,
    rows_to_draw,
    training_rows,
)
from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.row_map import RowMap
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import counted
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.nodes.vote import VoteNode

OUT_OF_BAG_DOT = 0.5  # of the usual area
ROWS_FOR_MEANS = 2_000  # a member may be slow to answer
NOT_RECORDED = "Press Train again to see which rows each bag drew."


class Drawn(Enum):
    ONCE = "drawn once"
    REPEATEDLY = "drawn twice or more"
    NEVER = "out of bag"


def _kinds_of(counts: Array) -> Array:
    """Positions in `Drawn`."""
    return np.select([counts == 1, counts > 1], [0, 1], default=2)


def _times_in_words(count: int) -> str:
    if count > 2:
        return f"drawn {count:,} times"
    return (Drawn.NEVER.value, Drawn.ONCE.value, "drawn twice")[count]


def is_of_trees(subject: Subject) -> bool:
    """Whether each bag has one tree."""
    return all(member.block.kind == "tree" for member in subject.members)


def _joint_name(node: TreesNode | VoteNode) -> str:
    if isinstance(node, TreesNode) or node.rule in AVERAGING_RULES:
        return "average"
    return "median" if node.rule == "median" else "vote"


class BagPlay:
    """Without `draws`, as in a project of format 1, every row is drawn plain."""

    first = 1

    def __init__(self, subject: Subject, plane: Plane, draws: BagDraws | None) -> None:
        node = subject.node
        assert isinstance(node, TreesNode | VoteNode)
        self.plane = plane
        self.step_plane = plane
        self.draws = draws if draws is not None and draws.is_repeatable else None
        self._subject = subject
        # A bag within another bag can draw only from the rows of that one.
        self._offered = training_rows(plane) if draws is None else np.unique(draws.rows)
        self._shown = rows_to_draw(self._offered)
        self._map = map_of_rows(plane, self._shown)
        self._member_name = "tree" if is_of_trees(subject) else "model"
        self._joint_name = _joint_name(node)

        X = plane.X
        self._means = None
        if plane.is_curve and plane.held:  # some rows are answered too, after the plane's points
            averaged = at_most(ROWS_FOR_MEANS, self._offered)
            self._means = DotMeans(plane, averaged)
            X = np.concatenate([X, plane.problem.data.X[averaged]])
        self._stages = bag_stages(node, subject.inputs(X))
        self.last = self._stages.count

    def step(self, number: int, selected: int | None = None) -> PlayedStep:
        rows = self._map
        dot_areas = np.ones(len(self._shown))
        words = NOT_RECORDED
        if self.draws is not None:
            counts = self._counts(number)
            shown = counts[self._shown]
            rows = self._grouped(shown)
            dot_areas = np.select([shown > 1, shown == 1], [LARGEST_DOT, 1], OUT_OF_BAG_DOT)
            words = self._row_in_words(counts, selected) + self._draw_in_words(counts)
        members = counted(number, self._member_name)
        if self.last < self._stages.total:
            members += f" (of {self._stages.total:,}, too many to play)"
        alone, alone_at_dots = self._apart(self._stages.alone(number))
        so_far, so_far_at_dots = self._apart(self._stages.so_far(number))
        flatness = flatness_in_words(self.plane, alone)
        return PlayedStep(
            number=number,
            title=f"Bag {number:,} and its {self._member_name}{flatness}",
            rows=rows,
            dot_areas=dot_areas,
            alone=alone,
            so_far_title=f"The {self._joint_name} of {members}",
            so_far=self._subject.decided(so_far),
            words=words,
            alone_at_dots=alone_at_dots,
            so_far_at_dots=so_far_at_dots,
        )

    def _apart(self, answer: Answer) -> tuple[Answer, Array | None]:
        """Its part on the plane, and the curve through the rows that follow."""
        if self._means is None:
            return self._subject.widened(answer), None
        n_points = len(self.plane.X)
        return answer.take(slice(n_points)), self._means.curve(answer.predictions[n_points:])

    def columns(self, number: int) -> BagColumns:
        return columns_of(self._subject, self._stages.member(number))

    def table_rows(self, number: int, drawn: Drawn) -> Array:
        kinds = _kinds_of(self._counts(number)[self._offered])
        return self.plane.problem.rows[self._offered[kinds == list(Drawn).index(drawn)]]

    def _counts(self, number: int) -> Array:
        assert self.draws is not None
        return self.draws.counts(number - 1, len(self.plane.problem.rows))

    def _grouped(self, counts: Array) -> RowMap:
        """Under a curve colour is free to tell the draw. Else the last group is out of bag."""
        plain = replace(self._map, groups_are_ordered=False)
        if self.plane.is_curve:
            names = [drawn.value for drawn in Drawn]
            return replace(plain, group=_kinds_of(counts), group_names=names)
        names = [*plain.group_names, Drawn.NEVER.value]
        group = np.where(counts > 0, plain.group, len(names) - 1)
        return replace(plain, group=group, group_names=names)

    def _draw_in_words(self, counts: Array) -> str:
        once, repeatedly, never = np.bincount(_kinds_of(counts[self._offered]), minlength=3)
        total = len(self._offered)
        if once == total:
            return f"Every bag holds each of the {total:,} rows once, so none is out of bag."
        return (
            f"Of {total:,} rows this bag drew {once:,} once and {repeatedly:,} twice or more. "
            f"The other {never:,} ({never / total:.0%}) are out of bag."
        )

    def _row_in_words(self, counts: Array, selected: int | None) -> str:
        row = dataset_row(self.plane, selected)
        if row is None or selected is None:
            return ""
        return f"Row {selected + 1:,} is {_times_in_words(counts[row])}. "
