"""The one error that is shown to users as it stands, and the phrasing that messages share."""

from __future__ import annotations

from collections.abc import Iterable


class UserError(ValueError):
    """A mistake the user can put right. Its text names the cause and the way out."""


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 3, quote: str = "'") -> str:
    texts = [str(item) for item in items]
    shown = ", ".join(
        f"{quote}{text if len(text) <= 40 else text[:39] + '…'}{quote}" for text in texts[:most]
    )
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
