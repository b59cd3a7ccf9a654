"""How rows on a plane are drawn: as dots, or as a picture of their density."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.model.insight.row_map import Axis
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.ui import theme

DOT_ROWS, HEAVIEST_ROWS, RINGED_ROWS = 10_000, 600, 3_000
SMOOTH_ROWS = (
    2_500  # past this many dots, the small ones are drawn unsmoothed, several times faster
)
DENSITY_CELLS = 160


@dataclass(frozen=True, eq=False)
class Cloud:
    """Rows on a plane. It is built off the GUI thread."""

    across: Axis
    up: Axis
    rows: Array  # table rows
    group: Array
    names: Sequence[str]
    colours: Sequence[str]
    bounds: tuple[float, float, float, float]
    cells: Array | None  # for many rows: each one's cell and group in the density picture

    @classmethod
    def of(
        cls,
        across: Axis,
        up: Axis,
        rows: Array,
        group: Array,
        names: Sequence[str],
        colours: Sequence[str] = (),
    ) -> Cloud:
        ranges = [(float(v.min()), float(np.ptp(v)) or 1.0) for v in (across.values, up.values)]
        cells = None
        if len(rows) > DOT_ROWS:
            x, y = (
                ((a.values - low) / span * (DENSITY_CELLS - 1e-6)).astype(np.int64)
                for a, (low, span) in zip((across, up), ranges, strict=True)
            )
            cells = (x * DENSITY_CELLS + y) * len(names) + group
        colours = colours or [theme.series_colour(at).name() for at in range(len(names))]
        return cls(
            across,
            up,
            rows,
            group,
            names,
            colours,
            (ranges[0][0], ranges[1][0], ranges[0][1], ranges[1][1]),
            cells,
        )

    @classmethod
    def by_target(cls, across: Axis, up: Axis, problem: Problem) -> Cloud:
        y = problem.data.y
        if problem.data.n_classes:
            return cls.of(across, up, problem.rows, y, problem.class_names)
        edges = target_edges(problem)
        names = ["low", *[""] * (len(theme.RAMP) - 2), "high"]
        return cls.of(
            across,
            up,
            problem.rows,
            np.searchsorted(edges, y),
            [n and f"{n} {problem.setup.target}" for n in names],
            theme.RAMP,
        )

    def look(self, weight: Array | None = None, marked: Array | None = None) -> Look:
        """Above 10,000 rows: their density, with the heaviest as dots on top."""
        shown, picture = np.arange(len(self.rows)), None
        if self.cells is not None:
            mass = np.bincount(self.cells, weight, DENSITY_CELLS**2 * len(self.names)).reshape(
                DENSITY_CELLS, DENSITY_CELLS, -1
            )
            total = mass.sum(axis=2, keepdims=True)
            mixed = (
                mass
                @ np.array([theme.rgb(colour) for colour in self.colours])
                / np.maximum(total, 1e-300)
            )
            picture = np.concatenate(
                [mixed, (total > 0) * (70 + 185 * np.log1p(total) / np.log1p(total.max()))], axis=2
            ).astype(np.uint8)
            shown = (
                shown[:0]
                if weight is None
                else np.argpartition(-weight, HEAVIEST_ROWS)[:HEAVIEST_ROWS]
            )
        usual = 6.0 if len(self.rows) < 1_000 else 4.0 if len(self.rows) < SMOOTH_ROWS else 2.5
        sizes = (
            np.clip(
                usual * np.sqrt(1 if weight is None else weight[shown]) * np.ones(len(shown)),
                min(usual, 3.6) - 0.1,
                26,
            )
            .round()
            .astype(int)
        )
        batch = sizes * len(self.names) + self.group[shown]
        order = np.argsort(batch)
        kinds, starts = np.unique(batch[order], return_index=True)
        batches = [
            (*divmod(int(kind), len(self.names)), shown[part])
            for kind, part in zip(kinds, np.split(order, starts[1:]), strict=False)
        ]
        return Look(
            shown, batches, shown[:0] if marked is None else shown[marked[shown]], picture, weight
        )


def target_edges(problem: Problem) -> Array:
    return np.quantile(
        problem.data.y[:: 1 + len(problem.rows) // 5_000],
        np.arange(1, len(theme.RAMP)) / len(theme.RAMP),
    )


@dataclass(frozen=True, eq=False)
class Look:
    shown: Array
    batches: list[tuple[int, int, Array]]  # (size, group, items), small dots first
    marked: Array
    picture: Array | None
    weight: Array | None
