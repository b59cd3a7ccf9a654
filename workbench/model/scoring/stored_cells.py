"""Scoring a workbook with a model that may have learned its cells as stored, not as shown.

Such a model knows 0.28 for 28%, 2134 for 02134, and `column_3` for a merged header's second half.
It does not record where its rows came from, so each column is given in the form that fits it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.reading.grid import Grid
from workbench.runtime.answer import Array
from workbench.runtime.columns import find_column
from workbench.runtime.encoders.category import CategoryEncoder
from workbench.runtime.encoders.encoder import CellRules, Encoder
from workbench.runtime.encoders.measure import MeasureEncoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.reading.levels import level_positions
from workbench.runtime.reading.percents import fractions_notice, percent_signs
from workbench.runtime.reading.raw_table import Texts
from workbench.runtime.state import ModelState


class Grids(NamedTuple):
    """Two readings of one file. They share their names and their notices."""

    to_repeat: Grid  # in the output
    to_score: Grid


def cells_as_learned(
    state: ModelState,
    shown: Grid,
    *,
    read_stored: Callable[[], Grid],
    readers: Mapping[str, Encoder],
    source: str,
) -> Grids:
    """`readers` are the model's encoders, by the names that their columns have in this file."""
    if shown.reading.sheet is None or state.layout.as_shown:
        return Grids(to_repeat=shown, to_score=shown)
    stored = cache(read_stored)  # reading again is slow, and seldom needed

    def n_absent(grid: Grid) -> int:
        return sum(find_column(name, grid.names, source) is None for name in readers)

    if n_absent(shown) and n_absent(stored()) < n_absent(shown):
        return Grids(to_repeat=stored(), to_score=stored())

    def stored_cells(name: str, otherwise: Texts) -> Texts:
        position = find_column(name, stored().names, source)
        if position is None or stored().rows != shown.rows:
            return otherwise
        cells = stored().columns[position]
        return cells if isinstance(cells, Texts) else otherwise

    encoders = dict(readers)
    target = state.target
    if target.classes:
        encoders[target.name] = CategoryEncoder(name=target.name, levels=target.class_names)
    columns = list(shown.columns)
    for name, encoder in encoders.items():
        position = find_column(name, shown.names, source)
        if position is None:
            continue
        cells = columns[position]
        if isinstance(cells, Texts):
            columns[position] = _fitting_cells(
                encoder,
                cells,
                read_stored=partial(stored_cells, name, otherwise=cells),
                trained_rows=state.metadata["rows"],
                notices=shown.notices,
            )
    return Grids(to_repeat=shown, to_score=replace(shown, columns=columns))


def _fitting_cells(
    encoder: Encoder,
    shown: Texts,
    *,
    read_stored: Callable[[], Texts],
    trained_rows: int,
    notices: list[str],
) -> Texts:
    name = encoder.name
    if isinstance(encoder, NumberEncoder) and percent_signs(shown.distinct).any():
        stored = read_stored()
        if np.array_equal(_values(encoder, stored), _values(encoder, shown), equal_nan=True):
            return shown
        if _learned_stored_percents(encoder, shown=shown, stored=stored, trained_rows=trained_rows):
            notices.append(fractions_notice(name))
            return stored
        notices.append(f"In '{name}', 28% was read as 28, not 0.28, to fit the training rows.")
        return shown
    n_unusable = _count_unusable(encoder, shown)
    if n_unusable and _count_unusable(encoder, read_stored()) < n_unusable:
        notices.append(f"The model learned '{name}' without its number format, and so it was read.")
        return read_stored()
    return shown


def _learned_stored_percents(
    encoder: NumberEncoder, *, shown: Texts, stored: Texts, trained_rows: int
) -> bool:
    percents = _values(encoder, shown)
    # The training workbook itself. Its size cannot tell if typed and formatted percents were mixed.
    if _has_both_ends(encoder, _values(encoder, stored)):
        return len(stored.codes) >= trained_rows or not _has_both_ends(encoder, percents)
    return encoder.learned_fractions(percents[percent_signs(shown.distinct)])


def _has_both_ends(encoder: NumberEncoder, values: Array) -> bool:
    ends = (encoder.low, encoder.high)
    return all(np.isclose(values, end, rtol=1e-12, atol=0).any() for end in ends)


def _count_unusable(encoder: Encoder, cells: Texts) -> int:
    is_filled = np.array([bool(text) for text in cells.distinct])
    return int(cells.counts()[is_filled & np.isnan(_values(encoder, cells))].sum())


def _values(encoder: Encoder, cells: Texts) -> Array:
    """Each distinct cell as the model takes it, without a change of scale. NaN if it cannot."""
    if isinstance(encoder, CategoryEncoder):
        positions = np.array(level_positions(encoder.levels, cells.distinct))
        return np.where(positions < 0, np.nan, positions)
    if isinstance(encoder, MeasureEncoder):
        unbounded = replace(encoder, low=-np.inf, high=np.inf)
        return unbounded.read(pd.Series(cells.distinct, dtype=object), CellRules(), notices=[])
    return np.zeros(len(cells.distinct))  # the other encoders take any text
