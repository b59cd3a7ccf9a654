"""The cells that reasons quote, as the user wrote them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pandas as pd

from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.columns import match_columns
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.figures import show_cell
from workbench.runtime.pipeline import Pipeline
from workbench.runtime.reading.cells import number_text
from workbench.runtime.reading.dates import date_text, from_datetimes

LONGEST_FIGURE = 10  # characters; a quotient has 17

# From an input's name, and positions among the explained rows, to texts. A gap is "".
Cells = Callable[[str, Array], Sequence[str]]


def _figure(value: float) -> str:
    text = number_text(value)
    return text if len(text) <= LONGEST_FIGURE or value % 1 == 0 else show_cell(value)


def quoted_cell(column: Column, value: float) -> str:
    text = column.as_written(value)
    if column.type != "number" or column.unit or not text:
        return text
    return _figure(value) + ("%" if column.percent_signs else "")


def table_cells(table: Table, rows: Array) -> Cells:
    """`table` has the steps' columns too, and `rows` are the explained ones."""

    def cells(name: str, positions: Array) -> list[str]:
        column = table.column(name)
        return [quoted_cell(column, value) for value in column.values[rows[positions]].tolist()]

    return cells


def cell_texts(cells: pd.Series) -> list[str]:
    """Of a file's column, or of one that a step made."""
    if pd.api.types.is_datetime64_dtype(cells):
        texts = map(date_text, from_datetimes(cells.dropna().to_numpy()).tolist())
    elif pd.api.types.is_numeric_dtype(cells):
        texts = map(_figure, cells.dropna().astype(float).tolist())
    else:
        texts = map(str, cells.dropna().tolist())
    return ["" if is_gap else next(texts) for is_gap in cells.isna().tolist()]


def file_cells(pipeline: Pipeline, frame: pd.DataFrame, rules: CellRules) -> Cells:
    """`frame` has just the explained rows."""
    names = list(pipeline.readers)
    places = match_columns(names, list(frame.columns), "the table")
    columns = {name: frame.iloc[:, place] for name, place in zip(names, places, strict=True)}
    columns |= pipeline.made_columns(frame, rules, "the table", notices=[])
    return lambda name, positions: cell_texts(columns[name].iloc[positions])
