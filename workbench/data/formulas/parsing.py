"""A formula's text as a tree over the columns of a table."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.data.formulas.commas import with_decimal_commas
from workbench.data.formulas.tokens import Word, words_of
from workbench.data.table import Table
from workbench.runtime.errors import listed
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.formulas.terms import LONGEST_FORMULA, FormulaError, Term, quoted_column
from workbench.runtime.reading.cells import name_key

LONGEST_BARE_NAME = 6  # words


def parse_formula(text: str, table: Table) -> Term:
    from workbench.data.formulas.grammar import tree_of  # lark stays out of start-up

    if len(text) > LONGEST_FORMULA:
        raise FormulaError(
            f"The formula has {len(text):,} characters, and the limit is {LONGEST_FORMULA:,}. "
            "Make a column of a part of it first.",
            LONGEST_FORMULA,
            len(text),
        )
    columns = list(table.by_name)
    words = words_of(text, columns)
    if not words:
        raise FormulaError("The formula is empty. Write one such as [price] / [area].")
    _refuse_bare_names(words, text, columns)
    return tree_of(with_decimal_commas(words, table.reading.decimal))


def _refuse_bare_names(words: Sequence[Word], text: str, columns: Sequence[str]) -> None:
    for position, word in enumerate(words):
        is_called = position + 1 < len(words) and words[position + 1].kind == "OPEN"
        name = word.value.upper()
        if word.kind != "NAME" or is_called or name in ("TRUE", "FALSE"):
            continue
        by_key = {name_key(column): column for column in columns}
        for last in reversed(words[position : position + LONGEST_BARE_NAME]):
            if column := by_key.get(name_key(text[word.start : last.end])):
                reason = f"A column's name goes in square brackets: {quoted_column(column)}."
                raise FormulaError(reason, word.start, last.end)
        if name in FUNCTIONS:
            raise word.error(f"{name} is a function. Write {FUNCTIONS[name].signature}.")
        raise word.error(
            f"{listed([word.value])} is not known. "
            'Put text in "double quotes", and a column\'s name in [square brackets].'
        )
