"""The two rows under the header in which Orange declares each column's type and role."""

from __future__ import annotations

import re
from typing import NamedTuple

from .raw_table import RawTable, cell_text

ORANGE_TYPES = {
    "continuous": "number",
    "c": "number",
    "discrete": "category",
    "d": "category",
    "string": "text",
    "text": "text",
    "s": "text",
    "time": "date",
    "t": "date",
}
ORANGE_ROLES = {
    "class": "target",
    "c": "target",
    "meta": "ignored",
    "m": "ignored",
    "ignore": "ignored",
    "i": "ignored",
    "weight": "ignored",
    "w": "ignored",
}
ROWS_COMPARED = 50


class Declared(NamedTuple):
    rows: int  # 1 if the row of roles is empty, and so is gone already
    types: list[str]  # for each column, or ""
    roles: list[str]


def _declared_roles(cells: list[str]) -> list[str] | None:
    """None if the cells are no roles. Orange also allows attributes there, as key=value."""
    roles = []
    for cell in cells:
        words = [word for word in re.split(r"(?<!\\) +", cell) if word and "=" not in word]
        if not all(word in ORANGE_ROLES for word in words):
            return None
        roles.append(ORANGE_ROLES[words[0]] if words else "")
    return roles


def orange_header(table: RawTable) -> Declared | None:
    if table.rows < 3:
        return None
    type_cells = table.row_texts(0)
    # A category column may list its values in place of a type.
    if not all(cell in ORANGE_TYPES or not cell or " " in cell for cell in type_cells):
        return None
    if not any(cell in ORANGE_TYPES for cell in type_cells):
        return None
    role_cells = table.row_texts(1)
    roles = _declared_roles(role_cells)
    names_a_class = roles is not None and "class" in role_cells
    if not names_a_class and not _are_surely_types(table, type_cells):
        return None
    types = [ORANGE_TYPES.get(cell, "category") if cell else "" for cell in type_cells]
    if roles is None:
        return Declared(rows=1, types=types, roles=[""] * len(types))
    return Declared(rows=2, types=types, roles=roles)


def _are_surely_types(table: RawTable, type_cells: list[str]) -> bool:
    """Data can be letters such as c and d too, but then the rows below have the like."""
    rows_below = range(2, min(table.rows, ROWS_COMPARED))
    is_c_over_number = False
    for cells, type_cell in zip(table.columns, type_cells):
        if type_cell not in ORANGE_TYPES:
            continue
        if any(cell_text(cells, row) in ORANGE_TYPES for row in rows_below):
            return False
        if type_cell == "c" and re.match(r"-?\.?\d", cell_text(cells, 2)):
            is_c_over_number = True
    return is_c_over_number or "continuous" in type_cells or "discrete" in type_cells
