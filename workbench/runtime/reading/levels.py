"""Recognising a category after a spreadsheet or pandas has written it in its own way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .cells import FLAG_WORDS, decimal_evidence, read_number, text_key, unguarded
from .durations import read_duration

NO_LEVEL = -1


class _Meaning(NamedTuple):
    """What all the spellings of a category share."""

    kind: str  # "number", "hours" or "flag"
    value: float


def level_positions(levels: Sequence[str], texts: Sequence[str]) -> list[int]:
    """Where each text is among `levels`, or NO_LEVEL. 7 matches 007, 8:00 08:00:00, and TRUE 1."""
    by_key = {text_key(level): position for position, level in enumerate(levels)}
    positions = [by_key.get(text_key(text), NO_LEVEL) for text in texts]
    if not any(text and position == NO_LEVEL for text, position in zip(texts, positions)):
        return positions
    _add_ungarbled_levels(by_key, levels)
    by_meaning = _positions_by_meaning(levels)

    def loose_position(text: str) -> int:
        key = text_key(unguarded(text))
        if key in by_key:
            return by_key[key]
        meaning = _meaning_of(text, decimal_evidence([text]).proven or ".")
        return NO_LEVEL if meaning is None else by_meaning.get(meaning, NO_LEVEL)

    return [
        loose_position(text) if position == NO_LEVEL else position
        for text, position in zip(texts, positions)
    ]


def _add_ungarbled_levels(by_key: dict[str, int], levels: Sequence[str]) -> None:
    """Stored models may have learned a cell with backslashed quotes as pandas garbles it."""
    for position, level in enumerate(levels):
        if "\\" in level and level.endswith('"'):
            restored = level[:-1].replace("\\", '\\"', 1).replace('\\"', '"')
            by_key.setdefault(text_key(restored), position)


def _positions_by_meaning(levels: Sequence[str]) -> dict[_Meaning, int]:
    positions: dict[_Meaning, int] = {}
    for position, level in enumerate(levels):
        meaning = _meaning_of(level, ".")
        if meaning is not None:
            positions.setdefault(meaning, position)
    # TRUE is 1, but not on a scale such as 0, 1, 2.
    if all(meaning.kind != "hours" and meaning.value in (0, 1) for meaning in positions):
        for meaning, position in list(positions.items()):
            positions.setdefault(_Meaning("flag", meaning.value), position)
            positions.setdefault(_Meaning("number", meaning.value), position)
    return positions


def _meaning_of(text: str, decimal: str) -> _Meaning | None:
    number = read_number(text, decimal)
    if not np.isnan(number):
        return _Meaning("number", number)
    hours = read_duration(text)
    if not np.isnan(hours):
        return _Meaning("hours", hours)
    key = text_key(text)
    if key in FLAG_WORDS:
        return _Meaning("flag", FLAG_WORDS[key])
    return None
