"""One step of an ensemble that is being played, and what can play one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from workbench.evaluation.dataset import HIDDEN
from workbench.model.insight.inside.plane import Plane
from workbench.model.insight.row_map import RowMap
from workbench.runtime.answer import Answer, Array

MOST_DOTS = 10_000
LARGEST_DOT = 3  # times the usual area


@dataclass(frozen=True, eq=False, kw_only=True)
class PlayedStep:
    """Its answers are for the rows of the plane's `X`."""

    number: int
    title: str
    rows: RowMap  # as this step met them
    dot_areas: Array  # for each of `rows`, where 1 is usual
    alone: Answer | None  # this step's own part; None before the first
    so_far_title: str
    so_far: Answer
    words: str
    # For a curve with other columns held: the same two, as `DotMeans` gives them.
    alone_at_dots: Array | None = None
    so_far_at_dots: Array | None = None


class Play(Protocol):
    """Slow to make. After that any step is quick, and may be asked for from any thread."""

    plane: Plane
    step_plane: Plane  # on which a step's own part is drawn
    first: int
    last: int

    def step(self, number: int, selected: int | None = None) -> PlayedStep:
        """`selected` is a table row to say something about."""


def training_rows(plane: Plane) -> Array:
    return np.flatnonzero(plane.problem.data.fold != HIDDEN)


def at_most(count: int, rows: Array) -> Array:
    """All of them, or an even sample."""
    if len(rows) <= count:
        return rows
    return rows[np.linspace(0, len(rows) - 1, count).astype(int)]


def rows_to_draw(rows: Array) -> Array:
    return at_most(MOST_DOTS, rows)


def flatness_in_words(plane: Plane, answer: Answer) -> str:
    """To end a title, where a picture would otherwise look broken."""
    is_flat = not np.ptp(answer.values, axis=0).any()
    return ": flat at the held values" if is_flat and plane.held else ""


def map_of_rows(plane: Plane, rows: Array) -> RowMap:
    """The plane's map of only these dataset rows."""
    whole = plane.row_map
    return replace(
        whole,
        across=whole.across._replace(values=whole.across.values[rows]),
        up=whole.up._replace(values=whole.up.values[rows]),
        rows=whole.rows[rows],
        group=whole.group[rows],
    )


def dataset_row(plane: Plane, table_row: int | None) -> int | None:
    """None unless it is a training row."""
    if table_row is None:
        return None
    problem = plane.problem
    found = np.flatnonzero((problem.rows == table_row) & (problem.data.fold != HIDDEN))
    return int(found[0]) if len(found) else None
