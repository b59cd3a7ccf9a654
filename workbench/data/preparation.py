"""Applying the analyst's steps to a table. The steps themselves are in `runtime`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, listed
from workbench.runtime.reading.cells import distinct_texts, text_key
from workbench.runtime.reading.dates import from_datetimes, to_datetimes
from workbench.runtime.steps import ColumnStep, RowStep, Step, compute_column


class PreparedTable(NamedTuple):
    table: Table  # with the steps' columns, and still with every row
    is_kept: Array  # whether the steps let each row train


def apply_steps(table: Table, steps: Sequence[Step]) -> PreparedTable:
    is_kept = np.ones(table.rows, dtype=bool)
    if not steps:
        return PreparedTable(table=table, is_kept=is_kept)
    columns = dict(table.by_name)
    frame = pd.DataFrame(index=range(table.rows))
    for step in steps:
        for name in step.reads:
            if name not in columns:
                raise UserError(
                    f"The step '{step.kind}' needs a column '{name}'. At that point "
                    f"{table.name} has {listed(columns, 30)}."
                )
            if name not in frame:
                frame[name] = _cells_for_steps(columns[name])
        if isinstance(step, ColumnStep):
            frame[step.name] = compute_column(step, frame)
            columns[step.name] = _as_column(step.name, frame[step.name])
        elif isinstance(step, RowStep):
            is_kept[np.flatnonzero(is_kept)] = step.keeps(frame[is_kept])
    return PreparedTable(table=replace(table, columns=tuple(columns.values())), is_kept=is_kept)


def _cells_for_steps(column: Column) -> Array:
    if column.is_coded:
        return column.texts()
    return to_datetimes(column.values) if column.type == "date" else column.values


def _as_column(name: str, cells: pd.Series) -> Column:
    if pd.api.types.is_datetime64_dtype(cells):
        return Column(name=name, type="date", values=from_datetimes(cells.to_numpy()))
    if pd.api.types.is_numeric_dtype(cells):
        return Column(name=name, type="number", values=cells.to_numpy())
    return _as_category(name, cells)


def _as_category(name: str, cells: pd.Series) -> Column:
    """Spellings that scoring does not tell apart are one level, as they are in a file."""
    codes, texts = distinct_texts(cells)
    keys = [text_key(text) for text in texts]
    spellings: dict[str, str] = {}
    totals: Counter[str] = Counter()
    for key, text, count in zip(keys, texts, np.bincount(codes).tolist(), strict=True):
        if key:
            spellings.setdefault(key, text)
            totals[key] += count
    positions = {key: position for position, (key, _) in enumerate(totals.most_common())}
    values = np.array([positions.get(key, -1) for key in keys], dtype=np.int32)[codes]
    levels = tuple(spellings[key] for key in positions)
    return Column(name=name, type="category", values=values, levels=levels)
