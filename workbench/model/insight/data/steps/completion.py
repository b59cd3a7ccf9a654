"""What to offer at the cursor of a formula that is half written, and so cannot be parsed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.runtime.formulas.functions import FUNCTIONS, FormulaFunction
from workbench.runtime.formulas.terms import quoted_column

TOKEN = re.compile(
    r'(?P<text>"[^"]*"?)'
    r"|(?P<column>\[(?:[^\]]|\]\])*+\])"
    r"|(?P<open_column>\[.*)"
    r"|(?P<number>\d[\w.]*)"
    r"|(?P<call>\w+)\s*\("
    r"|(?P<word>\w+)"
    r"|(?P<bracket>[()])",
    re.DOTALL,
)
REST_OF_COLUMN = re.compile(r'[^\[\]"]*\]')
REST_OF_WORD = re.compile(r"\w*\(?")


class Completions(NamedTuple):
    """Any one of the `options` takes the place of `start:end`."""

    start: int
    end: int
    options: list[str]


def completions_at(text: str, cursor: int, columns: Sequence[str]) -> Completions:
    tokens = list(TOKEN.finditer(text, 0, cursor))
    last = tokens[-1] if tokens else None
    if last is None or last.end() < cursor or last.lastgroup not in ("open_column", "word"):
        return Completions(start=cursor, end=cursor, options=[])
    typed = last[0].removeprefix("[").casefold()
    holding = [name for name in columns if typed in name.casefold()]
    holding.sort(key=lambda name: not name.casefold().startswith(typed))
    options = [quoted_column(name) for name in holding]
    if last.lastgroup == "word":
        calls = [f"{name}(" for name in sorted(FUNCTIONS) if name.casefold().startswith(typed)]
        options = [*calls, *options]
    rest = (REST_OF_WORD if last.lastgroup == "word" else REST_OF_COLUMN).match(text, cursor)
    return Completions(start=last.start(), end=rest.end() if rest else cursor, options=options)


def function_at(text: str, cursor: int) -> FormulaFunction | None:
    """The innermost one whose brackets are open at the cursor."""
    opened: list[str] = []
    for token in TOKEN.finditer(text, 0, cursor):
        if token["call"] or token[0] == "(":
            opened.append((token["call"] or "").upper())
        elif token[0] == ")" and opened:
            opened.pop()
    return next((FUNCTIONS[name] for name in reversed(opened) if name in FUNCTIONS), None)
