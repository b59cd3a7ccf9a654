"""A formula's tree as SQL. The runtime has checked its types already."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from workbench.model.export.sql.arithmetic import case, finite, floor, switch
from workbench.model.export.sql.cells import Cells, as_text, settled_date, truth
from workbench.model.export.sql.functions import FUNCTION_WRITERS
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import number
from workbench.model.export.sql.texts import key_of
from workbench.runtime.formulas.evaluation import evaluate_formula
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.formulas.operators import COMPARISONS
from workbench.runtime.formulas.terms import Term
from workbench.runtime.formulas.values import SAME_WITHIN, Values, as_type
from workbench.runtime.reading.cells import FLAG_WORDS

Columns = Callable[[str], Cells]
LARGEST_LOG = 709  # of a double


def write_formula(query: Query, term: Term, columns: Columns) -> Cells:
    if not term.columns:
        values = evaluate_formula(term, pd.DataFrame(index=range(1)))
        return _constant(query, values.type, values.cells[0])
    parts = [write_formula(query, part, columns) for part in term.parts]
    return TERM_WRITERS[term.kind](query, term, parts or [columns(term.value)])


def _constant(query: Query, value_type: str, value: str | float | None) -> Cells:
    if pd.isna(value):
        gap = query.phrase("text" if value_type == "text" else "double", "NULL")
        return Cells(value_type, query.let(gap))
    assert value is not None
    if isinstance(value, str):
        sql = query.phrase("text", query.text(value))
        return Cells("text", query.let(sql), letters=value, constant=value)
    return Cells(value_type, query.let(query.double(value)), constant=float(value))


def _as_type(query: Query, cells: Cells, wanted: str) -> Cells:
    """Of the other types, only a text in quotes needs converting."""
    if wanted == "text":
        return as_text(query, cells)
    if cells.type != "text" or wanted == "any":
        return cells
    quoted = Values("text", np.array([cells.constant]), Term("text", cells.constant))
    return _constant(query, wanted, as_type(quoted, wanted, "SQL")[0])


def _flags(query: Query, _term: Term, parts: Sequence[Cells]) -> Cells:
    (column,) = parts
    if column.type != "text":
        return column
    words = [(query.text(word), query.double(value)) for word, value in FLAG_WORDS.items()]
    return Cells("truth", query.let(switch(key_of(query, column.sql, FLAG_WORDS), words)))


def _call(query: Query, term: Term, parts: Sequence[Cells]) -> Cells:
    parameters = FUNCTIONS[term.value].parameters
    wanted = [parameters[min(at, len(parameters) - 1)].type for at in range(len(parts))]
    if term.value in ("MIN", "MAX") and any(part.type == "date" for part in parts):
        wanted = ["date"] * len(parts)
    arguments = [_as_type(query, *pair) for pair in zip(parts, wanted, strict=True)]
    arguments += [_constant(query, each.type, each.default) for each in parameters[len(parts) :]]
    if term.value not in FUNCTION_WRITERS:
        raise query.refusal(f"its formula uses {term.value}")
    return FUNCTION_WRITERS[term.value](query, *arguments)


def _chain(query: Query, term: Term, parts: Sequence[Cells]) -> Cells:
    if term.value[0] == "&":
        pieces = [as_text(query, part) for part in parts]
        joined = query.let(query.joined(*(piece.sql for piece in pieces)))
        return Cells("text", joined, letters="".join(piece.letters for piece in pieces))
    result = parts[0]
    for symbol, part in zip(term.value, parts[1:], strict=True):
        apply = _compare if symbol in COMPARISONS else _calculate
        result = apply(query, symbol, result, part)
    return result


def _calculate(query: Query, symbol: str, left: Cells, right: Cells) -> Cells:
    left, right = (_as_type(query, side, "date") for side in (left, right))
    if symbol == "^":
        sql = _power(query, left.sql, right.sql)
    elif symbol == "/":
        sql = f"{left.sql} / NULLIF({right.sql}, 0)"
    else:
        sql = f"{left.sql} {symbol} {right.sql}"
    if [left.type, right.type].count("date") == 1:
        return settled_date(query, sql)
    return Cells("number", finite(query, sql))


def _power(query: Query, base: str, exponent: str) -> str:
    """Databases raise an error where the formula has a gap, or 0."""
    log = f"{exponent} * {query.phrase('ln', f'ABS({base})')}"
    power = case(
        (f"{base} = 0", case((f"{exponent} > 0", number(0)), (f"{exponent} = 0", number(1)))),
        (f"{base} < 0 AND {exponent} <> {floor(query, exponent)}", "NULL"),
        (f"{log} < -{LARGEST_LOG}", number(0)),
        (f"{log} < {LARGEST_LOG}", query.phrase("power", base, exponent)),
    )
    query.math_values.add(query.let(power))
    return query.let(power)


def _compare(query: Query, symbol: str, left: Cells, right: Cells) -> Cells:
    if symbol in ("=", "<>") and (left.is_empty_quotes or right.is_empty_quotes):
        are_blank = f"{left.is_blank} AND {right.is_blank}"
        return truth(query, are_blank if symbol == "=" else f"NOT ({are_blank})")
    if left.type == right.type == "text":
        if symbol not in ("=", "<>"):
            raise query.refusal(f"its formula orders text by '{symbol}', as databases do not agree")
        known = [left.letters, right.letters]
        first, second = (key_of(query, side.sql, known) for side in (left, right))
        return truth(query, f"{first} {symbol} {second}")
    first = _as_type(query, left, right.type if left.type == "text" else left.type).sql
    second = _as_type(query, right, left.type if right.type == "text" else right.type).sql
    are_near = f"ABS({first} - {second}) <= {number(SAME_WITHIN)} * ABS({first})"
    are_whole = f"{first} = {floor(query, first)} AND {second} = {floor(query, second)}"
    evened = query.let(case((f"{are_near} AND NOT ({are_whole})", second), otherwise=first))
    return truth(query, f"{evened} {symbol} {second}")


# Any other kind of term is a constant.
TERM_WRITERS: dict[str, Callable[[Query, Term, Sequence[Cells]], Cells]] = {
    "column": lambda _query, _term, parts: parts[0],
    "flags": _flags,
    "call": _call,
    "negate": lambda query, _term, parts: Cells("number", query.let(f"0 - {parts[0].sql}")),
    "chain": _chain,
}
