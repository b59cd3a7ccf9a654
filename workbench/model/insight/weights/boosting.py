"""One AdaBoost block's history, as something to ask questions of."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.boosting.history import History
from workbench.evaluation.suspects import Suspects
from workbench.model.design.design import Design
from workbench.model.insight.placing import PROJECTION, map_by_target, telling_features
from workbench.model.insight.row_map import RowMap
from workbench.model.insight.target import Target
from workbench.model.insight.weights import files, labels
from workbench.model.insight.weights.breakdown import Breakdown
from workbench.model.insight.weights.frame import Frame, frame_at
from workbench.model.insight.weights.listing import RowFilter, WeightedRows, weighted_rows
from workbench.model.insight.weights.outline import Outline, WeightPath, outline_of, weight_paths
from workbench.model.insight.weights.regions import Regions, is_planar
from workbench.model.insight.weights.rows import heaviest_first
from workbench.model.insight.weights.wording import update_in_words
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.runtime.answer import Array


class HasHistories(Protocol):
    """A run, or a training in progress."""

    @property
    def problem(self) -> Problem: ...
    @property
    def design(self) -> Design: ...
    @property
    def histories(self) -> Mapping[str, History]: ...


class Boosting:
    """Pairs a history with its problem, so that a panel need look into neither.

    Two are equal if they have the same history, which grows while it is being trained. `rows`
    are dataset rows throughout.
    """

    def __init__(self, title: str, problem: Problem, history: History) -> None:
        self.title = title
        self._problem = problem
        self._history = history
        self.breakdown = Breakdown(problem, history)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Boosting) and other._history is self._history

    @property
    def round_count(self) -> int:
        return len(self._history)

    @property
    def target(self) -> Target:
        return Target.of(self._problem)

    def dataset_rows(self, table_rows: Array) -> Array:
        return np.flatnonzero(np.isin(self._problem.rows, table_rows, kind="table"))

    def heaviest_first(self, rows: Array, rounds: int) -> Array:
        row_count = len(self._problem.rows)
        return heaviest_first(self._history, rows, rounds=rounds, row_count=row_count)

    # One round

    def frame(self, rounds: int) -> Frame:
        return frame_at(self._problem, self._history, rounds)

    def update_in_words(self, rounds: int, row: int) -> str:
        return update_in_words(self._problem, self._history, rounds, row)

    def listing(
        self, frame: Frame, *, suspects: Suspects | None, row_filter: RowFilter, selected: Array
    ) -> WeightedRows:
        return weighted_rows(
            self._problem, frame, suspects=suspects, row_filter=row_filter, selected=selected
        )

    # All rounds

    def outline(self) -> Outline:
        return outline_of(self._problem, self._history)

    def paths(self, rows: Array) -> list[WeightPath]:
        return weight_paths(self._problem, self._history, rows)

    # The map

    @property
    def is_planar(self) -> bool:
        return is_planar(self._problem, self._history)

    @property
    def axis_choices(self) -> list[tuple[int, str]]:
        names = [feature.name for feature in self._problem.data.features]
        return [(PROJECTION, "Projection"), *enumerate(names)]

    def telling_axes(self) -> tuple[int, int]:
        return telling_features(self._problem.data)

    def row_map(self, across: int, up: int) -> RowMap:
        return map_by_target(self._problem, across, up)

    def regions(self) -> Regions:
        return Regions(self._problem, self._history)

    # Labels

    def suspects(self) -> Suspects:
        return labels.suspects_for(self._problem, self._history)

    def probably_wrong(self, suspects: Suspects, rows: Array, edits: RowEdits) -> Array:
        return labels.probably_wrong(self._problem, suspects, rows, edits)

    def label_of(self, row: int) -> float:
        return self._problem.data.y[row]

    def relabelled(
        self, earlier: labels.Corrections, rows: Array, y: Array | float
    ) -> labels.Relabelling:
        """`y` is a class position or number for each row, or one for all."""
        return labels.relabelled(self._problem, earlier, rows, np.broadcast_to(y, len(rows)))

    def excluding(self, earlier: tuple[int, ...], rows: Array) -> tuple[int, ...]:
        """The table rows that are then excluded."""
        return tuple(sorted({*earlier, *self._problem.rows[rows].tolist()}))

    # Files

    def write_weights(self, path: Path, *, suspects: Suspects | None, edits: RowEdits) -> None:
        files.write_weights(path, self._problem, self._history, suspects=suspects, edits=edits)

    def write_rounds(self, path: Path, rows: Array) -> None:
        files.write_rounds(path, self._problem, self._history, rows)


class KnownSuspects:
    """Judging again can take a minute, so suspects are kept for as long as their history lives."""

    def __init__(self) -> None:
        self._by_history: WeakKeyDictionary[History, Suspects] = WeakKeyDictionary()

    def get(self, boosting: Boosting) -> Suspects | None:
        return self._by_history.get(boosting._history)

    def keep(self, boosting: Boosting, suspects: Suspects) -> None:
        self._by_history[boosting._history] = suspects


def rounds_so_far(training: HasHistories) -> int:
    """Over all of its AdaBoost blocks."""
    return sum(len(history) for history in training.histories.values())


def boostings_of(training: HasHistories) -> dict[str, Boosting]:
    """The blocks that have finished a round, by their uid, in the design's order."""
    boostings = {}
    for uid, title in training.design.titles(training.problem.task).items():
        history = training.histories.get(uid)
        if history is not None and len(history):
            boostings[uid] = Boosting(title, training.problem, history)
    return boostings
