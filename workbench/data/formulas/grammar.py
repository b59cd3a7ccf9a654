"""The grammar, and the terms that it builds. Importing this imports lark."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from workbench.data.formulas.tokens import Word
from workbench.runtime.errors import counted, listed
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.formulas.terms import DEEPEST_FORMULA, FormulaError, Term

# As in Excel, a sign binds tighter than ^, so -2^2 is 4, and 2^3^2 is 64.
GRAMMAR = """
?start: comparison
comparison: joined (COMPARE joined)*
joined: sum (JOIN sum)* -> chain
sum: product (ADD product)* -> chain
product: power (MULTIPLY power)* -> chain
power: signed (POWER signed)* -> chain
signed: ADD* atom
atom: NUMBER -> number
    | TEXT -> text
    | COLUMN -> column
    | NAME -> truth
    | NAME OPEN (comparison (SEPARATOR comparison)*)? CLOSE -> call
    | OPEN comparison CLOSE -> bracketed
%declare NUMBER TEXT COLUMN NAME COMPARE JOIN ADD MULTIPLY POWER OPEN CLOSE SEPARATOR
"""
TRUTHS = {"TRUE": True, "FALSE": False}
VALUE_WORDS = ("NUMBER", "TEXT", "COLUMN", "NAME", "OPEN")


def tree_of(words: Sequence[Word]) -> Term:
    try:
        tree: Any = _parser().parse(words)
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise _ends_early(words) from None
        raise _out_of_place(error.token.value, words) from None
    _refuse_deep(tree, depth=1)
    return tree


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer=_ReadyWords, transformer=_Terms())


class _ReadyWords(Lexer):
    def __init__(self, _settings: object) -> None:
        pass

    def lex(self, words: Sequence[Word]) -> Iterator[Token]:  # type: ignore[override]
        return (Token(word.kind, word) for word in words)


class _Terms(Transformer[Token, Term]):
    """Each method gets what its rule matched: terms, and tokens whose value is a Word."""

    def number(self, matched: list[Any]) -> Term:
        word = matched[0].value
        if not math.isfinite(float(word.value)):
            raise word.error("This number is too large.")
        return _leaf("number", float(word.value), word)

    def text(self, matched: list[Any]) -> Term:
        word = matched[0].value
        return _leaf("text", word.value, word)

    def column(self, matched: list[Any]) -> Term:
        word = matched[0].value
        return _leaf("column", word.value, word)

    def truth(self, matched: list[Any]) -> Term:
        word = matched[0].value
        return _leaf("truth", TRUTHS[word.value.upper()], word)

    def bracketed(self, matched: list[Any]) -> Term:
        opening, inner, closing = matched
        if not inner.parts:  # a name's place is the name alone, so that it can be rewritten
            return inner
        return replace(inner, start=opening.value.start, end=closing.value.end)

    def signed(self, matched: list[Any]) -> Term:
        *signs, term = matched
        minuses = [sign.value for sign in signs if sign.value.value == "-"]
        # Two signs are kept for an even run, since --test makes a number of a truth.
        for minus in reversed(minuses[: 2 - len(minuses) % 2]):
            term = Term("negate", parts=(term,), start=minus.start, end=term.end)
        return term

    def chain(self, matched: list[Any]) -> Term:
        parts = tuple(matched[::2])
        if len(parts) == 1:
            return parts[0]
        symbols = tuple(token.value.value for token in matched[1::2])
        return Term("chain", symbols, parts, start=parts[0].start, end=parts[-1].end)

    def comparison(self, matched: list[Any]) -> Term:
        if len(matched) > 3:
            raise matched[3].value.error(
                "Comparisons cannot be strung together. Write AND(1 < [x], [x] < 5)."
            )
        return self.chain(matched)

    def call(self, matched: list[Any]) -> Term:
        word = matched[0].value
        name = word.value.upper()
        parts = tuple(part for part in matched if isinstance(part, Term))
        term = Term("call", name, parts, start=word.start, end=matched[-1].value.end)
        if name in TRUTHS and not parts:
            return replace(term, kind="truth", value=TRUTHS[name])
        if name not in FUNCTIONS:
            raise word.error(_no_such_function(name))
        if name in ("MIN", "MAX") and len(parts) == 1:
            raise term.error(
                f"{name} compares values within a row, not down a column. "
                f"Write {FUNCTIONS[name].signature}."
            )
        if not FUNCTIONS[name].takes(len(parts)):
            raise term.error(
                f"{name} cannot take {counted(len(parts), 'argument')}. "
                f"Write {FUNCTIONS[name].signature}."
            )
        return term


def _leaf(kind: str, value: object, word: Word) -> Term:
    return Term(kind, value, start=word.start, end=word.end)


def _no_such_function(name: str) -> str:
    similar = difflib.get_close_matches(name, FUNCTIONS, n=1, cutoff=0.7)
    advice = f"Did you mean {similar[0]}?" if similar else f"There are {', '.join(FUNCTIONS)}."
    return f"There is no function {listed([name], quote='')}. {advice}"


def _refuse_deep(term: Term, depth: int) -> None:
    if depth >= DEEPEST_FORMULA:  # the last level is kept for terms that are filled in
        raise term.error(
            f"This is nested too deeply: the limit is {DEEPEST_FORMULA} levels. "
            "Make a column of an inner part first."
        )
    for part in term.parts:
        _refuse_deep(part, depth + 1)


def _ends_early(words: Sequence[Word]) -> FormulaError:
    last = words[-1]
    unclosed = _unclosed_brackets(words)
    if unclosed and last.kind in ("NUMBER", "TEXT", "COLUMN", "NAME", "CLOSE"):
        return unclosed[-1].error("This bracket is never closed. Add a ).")
    return last.error(f"The formula ends too soon: a value must follow '{last.value}'.")


def _out_of_place(word: Word, words: Sequence[Word]) -> FormulaError:
    before = words[: words.index(word)]
    follows_value = bool(before) and before[-1].kind in (*VALUE_WORDS[:-1], "CLOSE")
    if word.kind == "CLOSE" and not _unclosed_brackets(before):
        return word.error("This bracket closes nothing.")
    if not follows_value:
        return word.error(f"A value is missing before '{word.value}'.")
    if word.kind == "NAME" and word.value.upper() in ("AND", "OR"):
        return word.error(f"Write {word.value.upper()}(test, test), with the tests inside it.")
    if word.kind == "SEPARATOR":
        return word.error(f"'{word.value}' only stands between the arguments of a function.")
    return word.error("An operator such as + or &, or a comma, is missing before this.")


def _unclosed_brackets(words: Sequence[Word]) -> list[Word]:
    unclosed = []
    for word in words:
        if word.kind == "OPEN":
            unclosed.append(word)
        elif word.kind == "CLOSE" and unclosed:
            unclosed.pop()
    return unclosed
