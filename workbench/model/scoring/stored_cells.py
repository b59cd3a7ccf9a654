"""Scoring a workbook with a model that may have learned its cells as stored, not as shown.

Such a model knows 0.28 for 28%, 2134 for 02134, and `column_3` for a merged header's second half.
It does not record where its rows came from, so each column is given in the form that fits it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.reading.grid import Grid
from workbench.data.reading.parsing import Progress
from workbench.data.reading.tables import read_verbatim
from workbench.data.table import ReadOptions
from workbench.runtime.answer import Array, Node
from workbench.runtime.columns import find_column, level_positions, read_measures
from workbench.runtime.reading.percents import fractions_notice, learned_fractions, percent_signs
from workbench.runtime.reading.raw_table import Texts


def _values(spec: Node, cells: Texts) -> Array:
    """Each distinct cell as the model takes it, without a change of scale. NaN if it cannot."""
    if spec["type"] == "category":
        positions = np.array(level_positions(spec["levels"], cells.distinct))
        return np.where(positions < 0, np.nan, positions)
    unbounded = spec | {"low": -np.inf, "high": np.inf}
    return read_measures(unbounded, pd.Series(cells.distinct, dtype=object), {"gap_words": ()}, [])


def _unusable(spec: Node, cells: Texts) -> int:
    filled = np.array([bool(text) for text in cells.distinct])
    return int(cells.counts()[filled & np.isnan(_values(spec, cells))].sum())


def _has_both_ends(spec: Node, values: Array) -> bool:
    return all(np.isclose(values, spec[end], rtol=1e-12, atol=0).any() for end in ("low", "high"))


def _learned_stored_percents(spec: Node, shown: Texts, stored: Texts, trained_rows: int) -> bool:
    percents = _values(spec, shown)
    # The training workbook itself. Its size cannot tell if typed and formatted percents were mixed.
    if _has_both_ends(spec, _values(spec, stored)):
        return len(stored.codes) >= trained_rows or not _has_both_ends(spec, percents)
    return learned_fractions(spec, percents[percent_signs(shown.distinct)])


def _fitting_cells(
    spec: Node,
    shown: Texts,
    read_stored: Callable[[], Texts],
    state: Node,
    notices: list[str],
) -> Texts:
    name = spec["name"]
    if spec["type"] == "number" and percent_signs(shown.distinct).any():
        stored = read_stored()
        if np.array_equal(_values(spec, stored), _values(spec, shown), equal_nan=True):
            return shown
        if _learned_stored_percents(spec, shown, stored, state["metadata"]["rows"]):
            notices.append(fractions_notice(name))
            return stored
        notices.append(f"In '{name}', 28% was read as 28, not 0.28, to fit the training rows.")
        return shown
    unusable = _unusable(spec, shown)
    if unusable and _unusable(spec, read_stored()) < unusable:
        notices.append(f"The model learned '{name}' without its number format, and so it was read.")
        return read_stored()
    return shown


def _absent(names: list[str], grid: Grid, source: str) -> int:
    return sum(find_column(name, grid.names, source) is None for name in names)


def cells_as_learned(
    state: Node,
    shown: Grid,
    path: Path,
    options: ReadOptions,
    matches: Mapping[str, str],
    progress: Progress,
) -> tuple[Grid, Grid]:
    """The grid to repeat in the output, and the one to score. They share names and notices."""
    if shown.reading.sheet is None or state["reading"].get("as_shown"):
        return shown, shown
    names = [matches.get(spec["name"], spec["name"]) for spec in state["inputs"]]

    @cache
    def stored() -> Grid:
        return read_verbatim(
            path,
            replace(options, as_stored=True, sheet=shown.reading.sheet),
            names,
            progress,
        )

    absent = _absent(names, shown, path.name)
    if absent and _absent(names, stored(), path.name) < absent:
        return stored(), stored()

    def stored_cells(name: str, otherwise: Texts) -> Texts:
        at = find_column(name, stored().names, path.name)
        cells = None if at is None or stored().rows != shown.rows else stored().columns[at]
        return cells if isinstance(cells, Texts) else otherwise

    wanted = list(zip(names, state["inputs"], strict=True))
    if state["classes"]:
        target = state["metadata"]["target"]
        wanted.append(
            (target, {"name": target, "type": "category", "levels": state["class_names"]}),
        )
    columns = list(shown.columns)
    for name, spec in wanted:
        at = find_column(name, shown.names, path.name)
        if at is not None and isinstance(cells := columns[at], Texts):
            columns[at] = _fitting_cells(
                spec,
                cells,
                partial(stored_cells, name, cells),
                state,
                shown.notices,
            )
    return shown, replace(shown, columns=columns)
