"""The columns of the list: what names the row, the added ones, and then the rest."""

from __future__ import annotations

from functools import cache

from workbench.model.insight.row_order import typed_cell_keys
from workbench.model.insight.use.listing import Listing, shown_as, title_on_screen
from workbench.runtime.answer import Array
from workbench.ui.views.tables.fields import Field, cell_field, number_field, row_number_field

# A reason ends in its figure, which the usual widest column would cut off.
LONG_TEXT = 38  # characters
LONG_TEXT_WIDTH = 360
MEASURED_CELLS = 50


def _typed_field(name: str, cells: Array, rows: Array, decimal: str) -> Field:
    keys = cache(lambda: typed_cell_keys(cells[rows], decimal))
    return Field(name, lambda item: cells[rows[item]], key=keys)


def _added_field(name: str, cells: Array) -> Field:
    title = title_on_screen(name)
    if cells.dtype.kind != "O":
        return number_field(title, cells, shown_as(name))
    keys = cache(lambda: typed_cell_keys(cells, "."))
    is_long = any(len(text) > LONG_TEXT for text in cells[:MEASURED_CELLS])
    return Field(title, cells.__getitem__, key=keys, width=LONG_TEXT_WIDTH if is_long else 0)


def list_fields(listing: Listing) -> list[Field]:
    added = [_added_field(name, cells) for name, cells in listing.added.items()]
    if scored := listing.scored:
        pairs = zip(scored.own_names, scored.own_columns, strict=True)
        rows = listing.positions
        own = [_typed_field(name, cells, rows, scored.decimal) for name, cells in pairs]
    else:
        rows = listing.table_rows
        own = [cell_field(column, rows) for column in listing.table.columns]
    n_leading = 0 if own[0].title in listing.input_names else 1
    return [row_number_field(rows), *own[:n_leading], *added, *own[n_leading:]]
