"""Which sheet holds the table."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.data.reading.progress import Progress, stage
from workbench.data.reading.workbook.sheet import Book, Sheet
from workbench.runtime.errors import listed
from workbench.runtime.reading.cells import name_key

HEAD_ROWS = 200
FEWEST_ROWS = 2  # a header and a row of data
COVER_SHARE = 0.25  # a sheet with less than this of the fullest one's rows is a cover or a legend


def _table_rows(head: Sheet) -> int:
    """The number of rows with more than one cell."""
    return sum(len(cells) > 1 for cells in head.rows.values())


def _has_names(head: Sheet, expected: Sequence[str]) -> bool:
    keys = set(map(name_key, expected))
    for cells in head.rows.values():
        matches = keys.intersection(map(name_key, cells.values()))
        if len(matches) > len(keys) / 2:
            return True
    return False


def choose_sheet(book: Book, expected: Sequence[str], progress: Progress) -> str:
    """The first visible sheet with the `expected` columns, or else with a table of some length."""
    visible = [name for name in book.names if name not in book.hidden] or book.names
    if len(visible) == 1:
        return visible[0]
    heads = {name: book.read(name, stage(progress, end=0), most_rows=HEAD_ROWS) for name in visible}
    for name, head in heads.items():
        if expected and len(head.rows) > 1 and _has_names(head, expected):
            return name
    lengths = {name: _table_rows(head) for name, head in heads.items()}
    if max(lengths.values()) < FEWEST_ROWS:  # no sheet has two columns
        lengths = {name: len(head.rows) for name, head in heads.items()}
    enough = max(COVER_SHARE * max(lengths.values()), FEWEST_ROWS)
    return next((name for name in visible if lengths[name] >= enough), visible[0])


def choice_notice(book: Book, chosen: str) -> str:
    others = [name for name in book.names if name != chosen]
    shown = [f"'{name}' (hidden)" if name in book.hidden else f"'{name}'" for name in others]
    return (
        f"The workbook has {len(book.names)} sheets; '{chosen}' was read. "
        f"Choose the sheet to read {listed(shown, most=10, quote='')} instead."
    )
