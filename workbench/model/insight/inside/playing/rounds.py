"""Playing a booster's rounds: the fit so far, its residuals, and the tree fitted to them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.engine.core.curve import CURVE_ROWS
from workbench.model.insight.inside.dot_means import DotMeans
from workbench.model.insight.inside.plane import MARGIN, Plane
from workbench.model.insight.inside.playing.stages import RoundStages, answer_after
from workbench.model.insight.inside.playing.step import (
    LARGEST_DOT,
    PlayedStep,
    dataset_row,
    flatness_in_words,
    map_of_rows,
    rows_to_draw,
    training_rows,
)
from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.row_map import Axis, RowMap
from workbench.runtime.answer import Answer, Array, apply_link, from_probabilities, per_class
from workbench.runtime.errors import counted
from workbench.runtime.figures import show_number
from workbench.runtime.nodes.trees import TreesNode

SIDES = ("fit is too high", "fit is too low")
FULL_DOT_QUANTILE = 0.95  # of the first residuals: from there on, a dot is at its largest


def residuals_of(answer: Answer, y: Array) -> Array:
    """Actual less predicted. For classes, 1 less the chance given to the true class."""
    if answer.labels is None:
        return y - answer.predictions
    return 1 - answer.values[np.arange(len(y)), y]


def _as_push(added: Array) -> Answer:
    """Which class a round raises most, or to which side a number. Its hardest push is 1."""
    pushes = per_class(added)
    pushes = pushes - pushes.min(axis=1, keepdims=True)
    return from_probabilities(pushes / (pushes.max() or 1))


def _plane_of_residuals(plane: Plane, start: float) -> Plane:
    """Its range is that of the first residuals, so that they are seen to shrink."""
    residuals = plane.up.axis.values - start
    margin = MARGIN * float(np.ptp(residuals)) or 1.0
    up = replace(
        plane.up,
        axis=Axis(f"Residual: {plane.problem.learned_name} less the fit", residuals),
        low=float(residuals.min()) - margin,
        high=float(residuals.max()) + margin,
    )
    return replace(plane, up=up)


class RoundPlay:
    """A round shows the residuals that it met, and the fit that it left."""

    first = 0

    def __init__(self, subject: Subject, plane: Plane) -> None:
        node = subject.node
        assert isinstance(node, TreesNode)
        data = plane.problem.data
        rows = training_rows(plane)
        shown = rows_to_draw(rows)
        measured = rows[:: 1 + len(rows) // CURVE_ROWS]  # as for the curve beside the words
        self.plane = plane
        self.step_plane = plane
        if plane.is_curve:
            start = apply_link(node.link, node.base[None]).predictions[0]
            self.step_plane = _plane_of_residuals(plane, start)
        self._subject = subject
        self._node = node
        self._has_classes = bool(data.n_classes)
        self._learning_rate = subject.block.settings(plane.problem.task)["learning_rate"]
        self._on_plane = RoundStages(node, subject.inputs(plane.X))
        self._on_rows = RoundStages(node, subject.inputs(data.X[shown]))
        self._y = data.fit_y[shown]
        self._on_measured = RoundStages(node, subject.inputs(data.X[measured]))
        self._measured = data.sample(measured, with_inputs=False)
        self._is_sampled = len(measured) < len(rows)
        self._map = map_of_rows(self.step_plane, shown)
        self._means = DotMeans(plane, shown) if plane.is_curve and plane.held else None
        self._full_dot = np.quantile(np.abs(self.residuals(0)), FULL_DOT_QUANTILE) or 1.0
        self.last = self._on_plane.count

    def residuals(self, number: int) -> Array:
        """After that round, for each row that is drawn."""
        return residuals_of(self._subject.widened(self._on_rows.so_far(number)), self._y)

    def step(self, number: int, selected: int | None = None) -> PlayedStep:
        subject = self._subject
        met = self.residuals(max(0, number - 1))
        dot_areas = LARGEST_DOT * np.minimum(np.abs(met) / self._full_dot, 1)
        residuals = "Residuals (size)"
        tree = "tree (shade)"
        if self.plane.is_curve:
            dot_areas = np.ones(len(met))
            residuals = "Residuals"
            tree = "this round's tree"
        start = PlayedStep(
            number=number,
            title=f"{residuals} at the start",
            rows=self._placed(met),
            dot_areas=dot_areas,
            alone=None,
            so_far_title="The starting guess",
            so_far=subject.decided(subject.widened(self._on_plane.so_far(number))),
            words=self._row_in_words(number, selected) + self._in_words(number),
            so_far_at_dots=self._at_dots(self._on_rows.so_far, number),
        )
        if not number:
            return start
        alone = self._alone(self._on_plane, number)
        return replace(
            start,
            title=f"{residuals} and {tree}{flatness_in_words(self.plane, alone)}",
            alone=alone,
            so_far_title=f"The fit after {counted(number, 'round')}",
            alone_at_dots=self._at_dots(partial(self._alone, self._on_rows), number),
        )

    def _at_dots(self, answer: Callable[[int], Answer], number: int) -> Array | None:
        return None if self._means is None else self._means.curve(answer(number).predictions)

    def _placed(self, residuals: Array) -> RowMap:
        if self._has_classes:
            return self._map
        sides = (residuals > 0).astype(int)
        placed = replace(self._map, group=sides, group_names=SIDES, groups_are_ordered=False)
        if self.plane.is_curve:
            if self.plane.problem.data.exposure is not None:  # the highest rates stay at the top
                residuals = np.minimum(residuals, self._map.up.values.max())
            return replace(placed, up=placed.up._replace(values=residuals))
        return placed

    def _alone(self, stages: RoundStages, number: int) -> Answer:
        added = stages.added(number)
        if self.plane.is_curve:  # as it was fitted, and so on the scale of the residuals
            if self._node.link == "log":
                added = stages.so_far(number - 1).values * np.expm1(added)
            return Answer(added / self._learning_rate)
        return self._subject.widened(_as_push(added))

    def _size_in_words(self, number: int) -> str:
        answer = self._subject.widened(self._on_measured.so_far(number))
        residuals = residuals_of(answer, self._measured.y)
        weights = self._measured.weights
        if self._has_classes:
            return f"{1 - np.average(residuals, weights=weights):.1%}"
        return show_number(np.sqrt(np.average(residuals**2, weights=weights)))

    def _in_words(self, number: int) -> str:
        measure = "the training rows' typical residual (RMSE)"
        if self._has_classes:
            measure = "the mean chance of a training row's true class"
        if self._is_sampled:
            measure += " in a sample"
        before = self._size_in_words(max(0, number - 1))
        if not number:
            return f"It starts with one answer for every row: {measure} is {before}."
        after = self._size_in_words(number)
        share = show_number(100 * self._learning_rate)
        if after == before:
            return f"Adding {share}% of this round hardly moves {measure}: it stays at {after}."
        return f"Adding {share}% of this round takes {measure} from {before} to {after}."

    def _row_in_words(self, number: int, selected: int | None) -> str:
        row = dataset_row(self.plane, selected)
        if row is None or selected is None:
            return ""
        subject = self._subject
        data = self.plane.problem.data
        answer = subject.widened(answer_after(self._node, number, subject.inputs(data.X[[row]])))
        residual = residuals_of(answer, data.fit_y[[row]])[0]
        if self._has_classes:
            return f"Row {selected + 1:,} gets {1 - residual:.0%} for its true class. "
        return f"Row {selected + 1:,} is left a residual of {show_number(residual, signed=True)}. "
