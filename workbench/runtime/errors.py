"""The one error that is shown to users as it stands, and the phrasing that messages share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy import ndarray

LONGEST_ITEM = 40  # characters
ROWS_IN_A_LIST = 3


class UserError(ValueError):
    """A mistake the user can put right. Its text names the cause and the way out."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 row" or "1,200 rows"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 3, quote: str = "'") -> str:
    """Such as "'a', 'b', 'c' and 2 more"."""
    return listed_phrases([f"{quote}{_shortened(str(item))}{quote}" for item in items], most)


def listed_phrases(phrases: Sequence[str], most: int = 3) -> str:
    """As `listed`, for phrases that would lose their sense if they were cut."""
    shown = ", ".join(phrases[:most])
    if len(phrases) <= most:
        return shown
    return f"{shown} and {len(phrases) - most:,} more"


def listed_rows(rows: ndarray) -> str:
    """Such as "row 3, 8, 9 and 2 more". `rows` count from 0, and users count from 1."""
    first = listed(rows[:ROWS_IN_A_LIST] + 1, most=ROWS_IN_A_LIST, quote="")
    if len(rows) <= ROWS_IN_A_LIST:
        return f"row {first}"
    return f"row {first} and {len(rows) - ROWS_IN_A_LIST:,} more"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_ITEM else text[: LONGEST_ITEM - 1] + "…"
