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


class Declared(NamedTuple):
    rows: int  # 1 if the row of roles is empty, and so is gone already
    types: list[str]  # for each column, or ""
    roles: list[str]


def _declared_roles(cells: list[str]) -> list[str] | None:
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
    first = [cell_text(cells, 0) for cells in table.columns]
    # A category column may list its values in place of a type.
    if not all(cell in ORANGE_TYPES or not cell or " " in cell for cell in first):
        return None
    named = [at for at, cell in enumerate(first) if cell in ORANGE_TYPES]
    if not named:
        return None
    second = [cell_text(cells, 1) for cells in table.columns]
    roles = _declared_roles(second)
    # Data can be letters such as c and d too, but then the rows below have the like.
    below = range(2, min(table.rows, 50))
    recurs = any(cell_text(table.columns[at], row) in ORANGE_TYPES for at in named for row in below)
    is_spelt_out = bool({"continuous", "discrete"}.intersection(first))
    under_c = [cell_text(table.columns[at], 2) for at in named if first[at] == "c"]
    over_numbers = any(re.match(r"-?\.?\d", cell) for cell in under_c)
    has_class = roles is not None and "class" in second
    if not has_class and (recurs or not (is_spelt_out or over_numbers)):
        return None
    types = [ORANGE_TYPES.get(cell, "category" if cell else "") for cell in first]
    if roles is None:
        return Declared(rows=1, types=types, roles=[""] * len(first))
    return Declared(rows=2, types=types, roles=roles)
