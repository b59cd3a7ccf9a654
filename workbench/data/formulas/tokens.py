"""Cutting a formula's text into words. A column's name is known by the table that has it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.runtime.errors import listed
from workbench.runtime.formulas.terms import FormulaError, quoted_column
from workbench.runtime.reading.cells import name_key, text_key

WORD = re.compile(
    r"""(?P<SPACE>[\s\u200b\ufeff]+)
    | (?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<TEXT>"(?:[^"]|"")*+" | [“”„](?:[^“”"]|[“”"]{2})*+[“”"])
    | (?P<NAME>[^\W\d]\w*)
    | (?P<COMPARE><>|<=|>=|(?!==|=<|=>)[=<>≤≥≠])
    | (?P<ADD>[-+−–])
    | (?P<MULTIPLY>[*/×÷])
    | (?P<POWER>\^)
    | (?P<JOIN>&(?!&))
    | (?P<OPEN>\()
    | (?P<CLOSE>\))
    | (?P<SEPARATOR>[,;])""",
    re.VERBOSE,
)
DOUBLED_BRACKETS = re.compile(r"\[((?:[^\]]|\]\])*+)\]")
PLAIN_SIGNS = {"≤": "<=", "≥": ">=", "≠": "<>", "−": "-", "–": "-", "×": "*", "÷": "/"}
UNCLOSED_TEXT = 'This text has no closing quote. Add a ".'
SINGLE_QUOTES = 'Put text in "double quotes", and a column\'s name in [square brackets].'
STRAY_SIGNS = {
    "==": "Write a single = to compare.",
    "=<": "Write <= for 'at most'.",
    "=>": "Write >= for 'at least'.",
    "!=": "Write <> for 'is not'.",
    "&&": "Write AND(test, test) for 'and'.",
    "|": "Write OR(test, test) for 'or'.",
    "%": "Write the number without %. A column that shows 28% holds 28.",
    "]": "This ] closes no column's name.",
    **dict.fromkeys('"“”„', UNCLOSED_TEXT),
    **dict.fromkeys("'‘’`", SINGLE_QUOTES),
}


class Word(NamedTuple):
    kind: str  # a group of WORD, or COLUMN
    value: str  # without quotes or brackets; a column's name is as the table spells it
    start: int
    end: int

    def error(self, reason: str) -> FormulaError:
        return FormulaError(reason, self.start, self.end)


def words_of(text: str, columns: Sequence[str]) -> list[Word]:
    words = []
    position = len(text) - len(text.lstrip().removeprefix("="))
    while position < len(text):
        word = _column_at(text, position, columns) if text[position] == "[" else None
        word = word or _word_at(text, position)
        if word.kind != "SPACE":
            words.append(word)
        position = word.end
    return words


def _word_at(text: str, start: int) -> Word:
    match = WORD.match(text, start)
    if not match:
        for sign, reason in STRAY_SIGNS.items():
            if text.startswith(sign, start):
                raise FormulaError(reason, start, start + len(sign))
        raise FormulaError(f"{text[start]!r} has no meaning in a formula.", start, start + 1)
    value = PLAIN_SIGNS.get(match[0], match[0])
    if match.lastgroup == "TEXT":
        doubled = '""' if value.startswith('"') else '[“”"]{2}'
        value = re.sub(doubled, '"', value[1:-1])
    return Word(str(match.lastgroup), value, start, match.end())


def _column_at(text: str, start: int, columns: Sequence[str]) -> Word:
    readings = list(_readings_of_name(text, start))
    if not readings:
        raise FormulaError("This column's name has no closing ].", start, len(text))
    for key in (str, text_key, name_key):
        for typed, end in readings:
            wanted = key(typed)
            matches = [name for name in columns if key(name) == wanted]
            if len(matches) == 1:
                return Word("COLUMN", matches[0], start, end)
            if matches:
                reason = f"This could be any of {listed(matches)}. Type the name exactly."
                raise FormulaError(reason, start, end)
    typed, end = readings[0]
    raise FormulaError(no_such_column(typed, columns), start, end)


def _readings_of_name(text: str, start: int) -> Iterator[tuple[str, int]]:
    """Each name that the bracket may open, and where it would end."""
    depth = 0
    for position in range(start, len(text)):
        depth += {"[": 1, "]": -1}.get(text[position], 0)
        if depth == 0:
            if not text.startswith("]", position + 1):
                name = text[start + 1 : position]
                yield name, position + 1  # as in [Weight [kg]]
                if name.startswith("@"):  # as copied from a spreadsheet's table
                    yield name[1:].removeprefix("[").removesuffix("]"), position + 1
            break
    if doubled := DOUBLED_BRACKETS.match(text, start):
        yield doubled[1].replace("]]", "]"), doubled.end()


def no_such_column(typed: str, columns: Sequence[str]) -> str:
    by_key = {text_key(name): name for name in columns}
    similar = difflib.get_close_matches(text_key(typed), by_key, n=1)
    if similar:
        advice = f"Did you mean {quoted_column(by_key[similar[0]])}?"
    else:
        advice = f"The columns are {listed(columns, most=12)}."
    return f"There is no column {listed([typed])}. {advice}"
