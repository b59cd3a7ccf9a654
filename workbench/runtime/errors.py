"""The one error that is shown to users as it stands, and the phrasing that messages share."""

from __future__ import annotations

from collections.abc import Iterable

LONGEST_ITEM = 40  # characters


class UserError(ValueError):
    """A mistake the user can put right. Its text names the cause and the way out."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 row" or "1,200 rows"."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 3, quote: str = "'") -> str:
    """Such as "'a', 'b', 'c' and 2 more"."""
    texts = [str(item) for item in items]
    shown = ", ".join(f"{quote}{_shortened(text)}{quote}" for text in texts[:most])
    if len(texts) <= most:
        return shown
    return f"{shown} and {len(texts) - most:,} more"


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_ITEM else text[: LONGEST_ITEM - 1] + "…"
