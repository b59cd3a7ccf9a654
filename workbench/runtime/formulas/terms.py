"""A formula as a plain tree, and the error that points at a place in its text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import UserError

LONGEST_FORMULA = 4_000  # characters
DEEPEST_FORMULA = 64  # levels of the tree
SHOWN_AROUND = 36  # characters of a long formula, on each side of the place


class FormulaError(UserError):
    """`formula[start:end]` is at fault. The text is the `reason`, then the formula over carets."""

    def __init__(self, reason: str, start: int = 0, end: int = 0, formula: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.start = start
        self.end = end
        self.formula = formula

    def within(self, formula: str) -> FormulaError:
        return FormulaError(self.reason, self.start, self.end, formula)

    def __str__(self) -> str:
        if not self.formula.strip():
            return self.reason
        first = max(0, self.start - SHOWN_AROUND)
        last = self.start + SHOWN_AROUND
        line = re.sub(r"[\s\x00-\x1f]", " ", self.formula)
        before = ("…" if first else "") + line[first : self.start]
        after = line[self.start : last] + ("…" if last < len(line) else "")
        carets = "^" * max(1, _terminal_width(line[self.start : min(self.end, last)]))
        return f"{self.reason}\n  {before}{after}\n  {' ' * _terminal_width(before)}{carets}"


def _terminal_width(text: str) -> int:
    widths = (2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
    return sum(widths) - sum(1 for letter in text if unicodedata.combining(letter))


@dataclass(frozen=True)
class Term:
    """A part of a formula, which stands at `start:end` in its text. By `kind`, `value` is:

    number, text, truth: the constant.
    column, flags: a column's name. The cells of `flags` are the words TRUE and FALSE.
    call: a function's name. `parts` are its arguments.
    negate: unused. There is one part.
    chain: the operators between its `parts`, which apply from left to right. So a long sum is
    one level deep.
    """

    kind: str
    value: Any = None
    parts: tuple[Term, ...] = ()
    start: int = 0
    end: int = 0

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def columns(self) -> tuple[str, ...]:
        names = (term.value for term in self.walk() if term.kind in ("column", "flags"))
        return tuple(dict.fromkeys(names))

    def error(self, reason: str) -> FormulaError:
        return FormulaError(reason, self.start, self.end)


def quoted_column(name: str) -> str:
    return "[" + name.replace("]", "]]") + "]"


def quoted_text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def with_column_renamed(text: str, tree: Term, old: str, new: str) -> tuple[str, Term]:
    """The text and the tree of the same formula over another column."""
    places = [term for term in tree.walk() if not term.parts and term.columns == (old,)]
    spelling = quoted_column(new)

    def moved(position: int) -> int:
        before = [place for place in places if place.end <= position]
        return position + sum(len(spelling) - (place.end - place.start) for place in before)

    def rewritten(term: Term) -> Term:
        return Term(
            kind=term.kind,
            value=new if term in places else term.value,
            parts=tuple(rewritten(part) for part in term.parts),
            start=moved(term.start),
            end=moved(term.end),
        )

    for place in reversed(places):
        text = text[: place.start] + spelling + text[place.end :]
    return text, rewritten(tree)
