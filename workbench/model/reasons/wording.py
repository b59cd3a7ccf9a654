"""Contributions as sentences, such as "Contract is Month-to-month (+14 points)"."""

from __future__ import annotations

import numpy as np

from workbench.model.reasons.cells import Cells
from workbench.model.reasons.contributions import Contributions
from workbench.runtime.answer import Array
from workbench.runtime.encoders.text import text_label
from workbench.runtime.figures import show_number

ROWS_AT_ONCE = 4_096


def show_effect(value: float, *, is_chance: bool) -> str:
    """With no more digits than a reason deserves."""
    if not is_chance:
        return show_number(float(f"{value:.3g}"), digits=3, signed=True)
    points = 100 * value
    figure = show_number(points, digits=2 if abs(points) >= 1 else 1, signed=True)
    return f"{figure} point" if figure[1:] == "1" else f"{figure} points"


def fact(name: str, cell: str) -> str:
    return f"{name} is {text_label(cell) or 'blank'}"


def reason_columns(contributions: Contributions, cells: Cells, count: int) -> dict[str, Array]:
    """The largest first, whichever way it pushes. A column without effect is no reason."""
    n_rows = len(contributions.base)
    is_chance = contributions.classes is not None
    texts = np.full((count, n_rows), "", dtype=object)
    for start in range(0, n_rows, ROWS_AT_ONCE):
        largest = contributions.largest(count, slice(start, start + ROWS_AT_ONCE))
        for position in np.unique(largest).tolist():
            name = contributions.names[position]
            rows, ranks = np.nonzero(largest == position)
            rows += start
            values = contributions.values[rows, position].tolist()
            texts[ranks, rows] = [
                f"{fact(name, cell)} ({show_effect(value, is_chance=is_chance)})"
                if abs(value) > 0
                else ""
                for cell, value in zip(cells(name, rows), values, strict=True)
            ]
    return {f"reason_{rank}": column for rank, column in enumerate(texts, start=1)}
