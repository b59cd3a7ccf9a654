"""Between a table's columns and the frame that steps see."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.data.reading.column_types.words import category_or_text
from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import distinct_texts, text_key, with_plain_spacing
from workbench.runtime.reading.dates import from_datetimes, to_datetimes

EVERY_ROW = slice(None)


def frame_for_steps(
    table: Table, names: Iterable[str], rows: Array | slice = EVERY_ROW
) -> pd.DataFrame:
    cells = {name: _cells_for_steps(table.column(name), rows) for name in names}
    n_rows = len(table.columns[0].values[rows])
    return pd.DataFrame(cells, index=range(n_rows), copy=False)


def _cells_for_steps(column: Column, rows: Array | slice) -> pd.Series:
    values = column.values[rows]
    if column.is_coded:
        return pd.Series(with_plain_spacing([*column.levels, ""])[values], dtype=object)
    return pd.Series(to_datetimes(values) if column.type == "date" else values)


def made_column(name: str, cells: pd.Series) -> Column:
    if pd.api.types.is_datetime64_dtype(cells):
        return Column(name=name, type="date", values=from_datetimes(cells.to_numpy()))
    if pd.api.types.is_numeric_dtype(cells):
        return Column(name=name, type="number", values=cells.to_numpy())
    return _as_words(name, cells)


def _as_words(name: str, cells: pd.Series) -> Column:
    """Spellings that scoring does not tell apart are one level, as they are in a file."""
    codes, texts = distinct_texts(cells)
    keys = [text_key(text) for text in texts]
    counts = np.bincount(codes, minlength=len(texts))
    spellings: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for code in np.argsort(-counts, kind="stable").tolist():
        key = keys[code]
        if key:
            spellings.setdefault(key, texts[code])
            totals[key] += int(counts[code])
    level_keys = sorted(totals, key=lambda key: (-totals[key], key))
    positions = {key: position for position, key in enumerate(level_keys)}
    levels = tuple(spellings[key] for key in level_keys)
    return Column(
        name=name,
        type=category_or_text(name, levels, totals.values()),
        values=np.array([positions.get(key, -1) for key in keys], dtype=np.int32)[codes],
        levels=levels,
    )
