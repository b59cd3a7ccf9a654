"""Trying the types in turn: numbers, dates, numbers with a unit, and then words."""

from __future__ import annotations

import numpy as np

from workbench.data.reading.column_types.date_order import shared_order
from workbench.data.reading.column_types.dates import as_dates
from workbench.data.reading.column_types.numbers import as_any_number
from workbench.data.reading.column_types.quantities import as_quantities
from workbench.data.reading.column_types.untyped import PROBED_TEXTS, UntypedColumn
from workbench.data.reading.column_types.words import as_words
from workbench.data.reading.grid import Grid
from workbench.data.table import Column, ReadOptions
from workbench.runtime.reading.raw_table import Cells, Texts


def read_column(
    name: str, cells: Cells, grid: Grid, options: ReadOptions, file_order: bool | None
) -> Column:
    """`file_order` is what `file_date_order` gave. Notices go to the grid."""
    if not isinstance(cells, Texts):
        return Column(name, "number", cells, decimal=grid.reading.decimal)
    column = UntypedColumn(name, cells, grid, options)
    chosen_type = options.types.get(name) or _declared_type(name, grid)
    if chosen_type is None:
        return _as_likeliest_type(column, file_order)
    typed = None
    if chosen_type == "number":
        typed = as_quantities(column, forced=True) or as_any_number(column, forced=True)
    elif chosen_type == "date":
        typed = as_dates(column, file_order, forced=True)
    return typed or as_words(column, chosen_type)


def file_date_order(grid: Grid) -> bool | None:
    """Whether the day comes first, if the file's columns prove it and agree."""
    probes = [cells.distinct[:PROBED_TEXTS] for cells in grid.columns if isinstance(cells, Texts)]
    return shared_order(probes)


def _declared_type(name: str, grid: Grid) -> str | None:
    """Only that a column holds words is taken on trust from a file's header."""
    if not grid.declared:
        return None
    declared = grid.declared.types[grid.names.index(name)]
    return declared if declared in ("category", "text") else None


def _as_likeliest_type(column: UntypedColumn, file_order: bool | None) -> Column:
    if not any(column.texts):
        return Column(column.name, "number", np.full(len(column.codes), np.nan))
    if not column.probe:  # nothing but words for a gap, which may be meant as categories
        return as_words(column)
    return (
        as_any_number(column, forced=False)
        or as_dates(column, file_order, forced=False)
        or as_quantities(column, forced=False)
        or as_words(column)
    )
