"""Finding a cell's category, whether the database holds it as text, a number or a boolean."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from workbench.model.export.sql.arithmetic import case, look_up, switch
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.texts import is_among, key_of, keys_for, stripped
from workbench.runtime.encoders.category import UNSEEN_LEVEL, CategoryEncoder
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.reading.cells import ERROR_CELLS, read_number, text_key, with_plain_spacing
from workbench.runtime.reading.levels import NO_LEVEL, level_positions

PLAIN_CODE = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,4})?")
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
# Loaders make booleans of these words.
YES_AND_NO = (("yes", "no"), ("y", "n"), ("t", "f"))
MOST_RESPELT = 1_000  # levels


def null_position(encoder: CategoryEncoder) -> int:
    """Loaders make NULL of NA and None. If training had such a word and no blanks, NULL is it."""
    if encoder.blanks:
        return NO_LEVEL
    return int(encoder.read(pd.Series([None], dtype=object), CellRules(), notices=[])[0])


def category_cell(query: Query, encoder: CategoryEncoder) -> str:
    """The column as text."""
    holds = "categories" if encoder.levels else "text"
    if (position := null_position(encoder)) != NO_LEVEL:
        holds += f", where NULL stands for '{encoder.levels[position]}'"
    return query.let(query.phrase("text", query.column(encoder.name, holds=holds)))


def positions_of(
    query: Query,
    encoder: CategoryEncoder,
    text: str,
    *,
    blanks: Sequence[str] = (),
    of_null: int = NO_LEVEL,
) -> str:
    """As `CategoryEncoder.read`. Other words than `blanks` that are no level are UNSEEN_LEVEL."""
    key = key_of(query, text, [*encoder.levels, *blanks])
    by_key, by_number = _spellings(encoder.levels)
    for blank in blanks:
        by_key.setdefault(blank, NO_LEVEL)
    found = [switch(key, [(query.text(each), position) for each, position in by_key.items()])]
    if by_number:
        found.append(look_up(query.let(query.phrase("number", key)), by_number))
    position = f"COALESCE({', '.join(found)}, {UNSEEN_LEVEL})"
    return query.let(case((f"{key} IS NULL", of_null), otherwise=position))


def blank_keys(rules: CellRules) -> list[str]:
    return sorted(ERROR_CELLS | rules.gap_keys | {""})


def _spellings(levels: Sequence[str]) -> tuple[dict[str, int], dict[float, int]]:
    """Each level's position by its text, and by its number, so that 7 and 7.0 find 007."""
    by_key: dict[str, int] = {}
    by_number: dict[float, int] = {}
    for position, level in enumerate(levels):
        value = read_number(level, ".")
        is_first = not math.isnan(value) and by_number.setdefault(value, position) == position
        if not (is_first and PLAIN_CODE.fullmatch(level)):
            by_key |= dict.fromkeys(keys_for(level), position)
    for word, position in _boolean_positions(levels).items():
        if word.isdigit():
            by_number.setdefault(float(word), position)
        else:
            by_key.setdefault(word, position)
    return by_key, by_number


def _boolean_positions(levels: Sequence[str]) -> dict[str, int]:
    words = list(BOOLEANS)
    sought = words
    keys = {text_key(level) for level in levels[:3]}
    for yes, no in YES_AND_NO:
        if keys <= {yes, no}:
            sought = [yes if BOOLEANS[word] else no for word in words]
    pairs = zip(words, level_positions(levels, sought), strict=True)
    return {word: position for word, position in pairs if position != NO_LEVEL}


def labels_for_steps(query: Query, encoder: CategoryEncoder, rules: CellRules) -> str:
    """As `CategoryEncoder.read_for_steps`, with NULL for a gap."""
    text = category_cell(query, encoder)
    blanks = blank_keys(rules)
    is_blank = is_among(query, key_of(query, text, blanks), blanks)
    labels = case((is_blank, "NULL"), otherwise=stripped(query, text))

    levels = encoder.levels
    of_null = null_position(encoder)
    if len(levels) > MOST_RESPELT:  # then only those that a database would have changed
        null_level = () if of_null == NO_LEVEL else (levels[of_null],)
        levels = (*null_level, *(each for each in levels if each[:1] == "0" and each.isdigit()))
        of_null = 0 if null_level else NO_LEVEL
    if not levels:
        return query.let(labels)
    position = positions_of(query, replace(encoder, levels=levels), text, of_null=of_null)
    spellings = {float(at): query.text(each) for at, each in enumerate(with_plain_spacing(levels))}
    return query.let(f"COALESCE({look_up(position, spellings)}, {labels})")
