"""Tidying, folding and cutting text, as the runtime does it.

LOWER is trusted only with A to Z, which is all that SQLite's knows. Other letters are replaced one
by one, and so only those that the model has met.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from workbench.model.export.sql.arithmetic import case, chunks, switch
from workbench.model.export.sql.query import Query
from workbench.runtime.reading.cells import text_key

SPACES = "\t\n\r\xa0"
MARK = "\x01"  # stands in no cell
FILLER = "\x02"
NESTED_REPLACEMENTS = 8  # SQLite's parser has a short stack
MOST_SEPARATORS = 20  # each takes a subquery to find


class Sides(NamedTuple):
    before: str
    after: str


def replaced(query: Query, text: str, replacements: Mapping[str, str]) -> str:
    """One after another."""
    for group in chunks(list(replacements.items()), NESTED_REPLACEMENTS):
        for old, new in group:
            text = f"REPLACE({text}, {query.text(old)}, {query.text(new)})"
        text = query.let(text)
    return text


def tidied(query: Query, text: str) -> str:
    """With single spaces between its words, and none around them."""
    to_single = {" ": f" {MARK}", f"{MARK} ": "", MARK: ""}
    return f"TRIM({replaced(query, text, dict.fromkeys(SPACES, ' ') | to_single)})"


def stripped(query: Query, text: str) -> str:
    """With plain line ends and spaces, and none around it."""
    text = replaced(query, text, {"\r\n": "\n", "\r": "\n", "\xa0": " "})
    spaced = replaced(query, text, {"\t": " ", "\n": " "})
    start = f"{query.phrase('length', text)} - {query.phrase('length', f'LTRIM({spaced})')} + 1"
    return query.let(query.phrase("part", text, start, query.phrase("length", f"TRIM({spaced})")))


def _folded_letter(letter: str) -> str:
    return " " if letter.isspace() else text_key(letter)


def _forms(known: Iterable[str]) -> list[str]:
    """The letters of those texts, in every case and Unicode form."""
    letters = "".join(set().union(*known))
    letters += unicodedata.normalize("NFD", letters) + "".join(map(text_key, letters))
    forms = {form for letter in letters for form in (letter, letter.upper(), letter.lower())}
    forms |= {twin for letter, twin in ("'’", "σς") if letter in forms}
    return sorted(form for form in forms if len(form) == 1)


def key_of(query: Query, text: str, known: Iterable[str]) -> str:
    """Equal for spellings that differ in letter case or spacing, in the letters of `known`."""
    foldings = {
        letter: _folded_letter(letter)
        for letter in _forms(known)
        if letter not in SPACES and _folded_letter(letter) != _ascii_lower(letter)
    }
    return query.let(f"LOWER({tidied(query, replaced(query, text, foldings))})")


def keys_for(text: str) -> list[str]:
    """All that `key_of` may make of this text, since SQL does not compose accents."""
    key = text_key(text)
    by_letter = " ".join("".join(map(_folded_letter, text)).split())
    return list(dict.fromkeys([key, by_letter, unicodedata.normalize("NFD", key)]))


def is_among(query: Query, key: str, texts: Iterable[str]) -> str:
    keys = sorted({each for text in texts for each in keys_for(text)})
    return f"{switch(key, [(query.text(each), 1) for each in keys], otherwise=0)} = 1"


def lowered(query: Query, text: str, known: Iterable[str], *, folds: bool = False) -> str:
    """With `folds`, ß is ss too."""
    lower = str.casefold if folds else str.lower
    changes = {each: lower(each) for each in _forms(known) if lower(each) != _ascii_lower(each)}
    return query.let(f"LOWER({replaced(query, text, changes)})")


def _ascii_lower(letter: str) -> str:
    return letter.lower() if letter.isascii() else letter


def cut(query: Query, text: str, letter: str) -> Sides:
    """At the first such letter. Without one, all the text comes before."""
    separator = query.text(letter)
    position = query.phrase("position", query.joined(text, separator), separator)
    return Sides(
        before=query.let(query.phrase("part", text, 1, f"{position} - 1")),
        after=query.let(query.phrase("rest", text, f"{position} + 1")),
    )


def cut_after_any(query: Query, text: str, letters: str) -> Sides:
    """After the run of those letters with which it starts."""
    after = query.let(query.phrase("without_leading", text, query.text(letters)))
    length = f"{query.phrase('length', text)} - {query.phrase('length', after)}"
    return Sides(before=query.let(query.phrase("part", text, 1, length)), after=after)


def around(query: Query, text: str, separator: str, instance: int) -> Sides:
    """Around that instance, counted from the end if negative. Both are NULL if it is not there."""
    if not separator or not 0 < abs(instance) <= MOST_SEPARATORS:
        raise query.refusal(f"it needs a separator, and one of its first {MOST_SEPARATORS} places")
    cases = {each.upper(): each.lower() for each in separator if len(each.upper()) == 1}
    changes = {old: new for old, new in cases.items() if old != new and len(new) == 1}
    changes[separator.lower()] = MARK + FILLER * (len(separator) - 1)
    position = _mark_position(query, replaced(query, text, changes), instance)
    return Sides(
        before=query.let(query.phrase("part", text, 1, f"{position} - 1")),
        after=query.let(query.phrase("rest", text, f"{position} + {len(separator)}")),
    )


def _mark_position(query: Query, marked: str, instance: int) -> str:
    mark = query.text(MARK)
    position = "0"
    for _ in range(abs(instance)):
        first = query.phrase("position", marked, mark)
        if instance > 0:
            position = query.let(f"{position} + NULLIF({first}, 0)")
            marked = query.let(query.phrase("rest", marked, f"{first} + 1"))
        else:
            last = query.phrase("last_position", marked, mark)
            position = query.let(case((f"{first} > 0", last)))
            marked = query.let(query.phrase("part", marked, 1, f"{position} - 1"))
    return position
