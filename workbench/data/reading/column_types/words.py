"""Reading a column as categories or free text."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection

import numpy as np

from workbench.data.free_text import holds_names, holds_words, mean_words
from workbench.data.reading.column_types.untyped import PROBED_TEXTS, UntypedColumn
from workbench.data.table import Column
from workbench.runtime.errors import listed, listed_phrases
from workbench.runtime.reading.cells import ERROR_CELLS

ALWAYS_CATEGORIES = 15  # so few levels are categories even if none repeats
# Codes with a long tail of rare ones are still categories if so many rows share theirs.
FEWEST_SHARED_ROWS = 500
LEAST_SHARED_SHARE = 0.2
PROSE_LEVELS = 30  # prose has more different cells than this,
PROSE_SPACES = 5  # and more spaces in each, on average, or as many words without spaces


def as_words(column: UntypedColumn, chosen_type: str | None = None) -> Column:
    """Texts with one key are one level, under their commonest spelling."""
    blank_keys = ERROR_CELLS | column.user_gaps | {""}
    spellings: dict[str, str] = {}
    rows_of: dict[str, int] = {}
    merged = []
    commonest_first = np.argsort(-column.counts, kind="stable")
    for code in commonest_first.tolist():
        key = column.keys[code]
        if key in blank_keys:
            continue
        text = unicodedata.normalize("NFC", column.texts[code])
        spelling = spellings.setdefault(key, text)
        if spelling != text:
            merged.append(f"{listed([text])} as {listed([spelling])}")
        rows_of[key] = rows_of.get(key, 0) + int(column.counts[code])

    level_keys = sorted(rows_of, key=lambda key: (-rows_of[key], key))
    levels = tuple(spellings[key] for key in level_keys)
    level_of = {key: level for level, key in enumerate(level_keys)}
    level_by_code = np.array([level_of.get(key, -1) for key in column.keys], dtype=np.int32)
    column_type = chosen_type or category_or_text(column.name, levels, rows_of.values())
    if merged and column_type == "category":
        column.note(
            f"In '{column.name}', spellings that differ only in case or form are one category: "
            f"{listed_phrases(merged)}."
        )
    return Column(column.name, column_type, level_by_code[column.codes], levels=levels)


def category_or_text(name: str, levels: tuple[str, ...], counts: Collection[int]) -> str:
    """`counts` holds the rows of each level, in any order."""
    if _is_prose(levels):
        return "text"
    filled_rows = sum(counts)
    if len(levels) <= max(ALWAYS_CATEGORIES, filled_rows / 2):
        return "category"
    shared_rows = sum(count for count in counts if count > 1)
    if shared_rows < max(FEWEST_SHARED_ROWS, LEAST_SHARED_SHARE * filled_rows):
        return "text"
    is_free_text = holds_words(levels) and not holds_names(name, levels)
    return "text" if is_free_text else "category"


def _is_prose(levels: tuple[str, ...]) -> bool:
    if len(levels) <= PROSE_LEVELS:
        return False
    spaces = [level.count(" ") for level in levels[:PROBED_TEXTS]]
    return bool(np.mean(spaces) > PROSE_SPACES) or mean_words(levels) > PROSE_SPACES + 1
