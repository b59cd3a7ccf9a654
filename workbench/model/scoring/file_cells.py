"""A new file's cells, as the output repeats them and as the model is given them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.number_cells import NumberCells
from workbench.data.reading.grid import Grid
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import CellRules, Encoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.reading.cells import AMBIGUOUS_PER_PROOF, name_key, read_number
from workbench.runtime.reading.raw_table import Texts
from workbench.runtime.state import ModelState

FileCells = Array | NumberCells  # an array holds texts


def cells_of(grid: Grid) -> list[FileCells]:
    return [
        np.array(cells.distinct, dtype=object)[cells.codes]
        if isinstance(cells, Texts)
        else grid.numbers[name]
        for name, cells in zip(grid.names, grid.columns, strict=True)
    ]


def as_typed(cells: FileCells) -> Any:
    """An array of texts, from numpy or from pandas."""
    return pd.arrays.ArrowStringArray(cells.texts) if isinstance(cells, NumberCells) else cells


def frame_of(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Nothing is copied, and pandas may not choose a type of its own for texts."""
    index = pd.RangeIndex(len(next(iter(columns.values()))))
    kept = {
        name: pd.Series(cells, index, dtype=object, copy=False) if cells.dtype == object else cells
        for name, cells in columns.items()
    }
    return pd.DataFrame(kept, index=index, copy=False)


def frame_to_score(
    columns: Mapping[str, FileCells], state: ModelState, rules: CellRules
) -> pd.DataFrame:
    """With numbers in place of texts, wherever the model is sure to read them as those."""
    readers: dict[str, list[Encoder]] = {}
    for pipeline in (state.pipeline, state.target_pipeline, state.weight_pipeline):
        for name, reader in pipeline.readers.items() if pipeline else ():
            readers.setdefault(name_key(name), []).append(reader)

    def to_score(name: str, cells: FileCells) -> Any:
        own_readers = readers.get(name_key(name), ())
        if isinstance(cells, NumberCells) and all(
            _reads_alike(reader, cells, rules) for reader in own_readers
        ):
            return cells.values
        return as_typed(cells)

    return frame_of({name: to_score(name, cells) for name, cells in columns.items()})


def _reads_alike(reader: Encoder, cells: NumberCells, rules: CellRules) -> bool:
    """Whether it would make those values of the texts, and have nothing to say of their mark."""
    if not isinstance(reader, NumberEncoder):
        return False
    if cells.is_certain:
        return True
    if _has_gap_numbers(cells, rules.gap_words):  # among texts, -999 is not -999.0
        return False
    if rules.chosen_decimal:
        return rules.chosen_decimal == cells.decimal
    doubtful, n_proofs = cells.doubts()
    if len(doubtful) <= n_proofs:
        return True
    if reader.decimal != cells.decimal:
        return False
    if len(doubtful) < AMBIGUOUS_PER_PROOF * n_proofs:
        return True
    as_thousands = np.round(1000 * doubtful)
    fits_as_it_is = _count_outside(reader, cells.values) <= _count_outside(reader, as_thousands)
    return cells.decimal == "." and fits_as_it_is


def _has_gap_numbers(cells: NumberCells, gap_words: Sequence[str]) -> bool:
    numbers = [read_number(word, mark) for word in gap_words for mark in ".,"]
    return any((cells.values == number).any() for number in numbers)


def _count_outside(reader: NumberEncoder, values: Array) -> int:
    return int(np.count_nonzero((values < reader.low) | (values > reader.high)))
