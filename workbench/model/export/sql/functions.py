"""The functions of the formula language. Arguments arrive in the types that the runtime lists."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.model.export.sql import texts
from workbench.model.export.sql.arithmetic import (
    case,
    floor,
    greatest,
    least,
    sign,
    switch,
    truncated,
)
from workbench.model.export.sql.cells import Cells, settled_date, truth
from workbench.model.export.sql.dates import calendar, date_part, month_start
from workbench.model.export.sql.numbers import number_in_text
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import number
from workbench.runtime.formulas.calculations import MOST_DIGITS, NUDGED_BELOW
from workbench.runtime.formulas.values import SAME_WITHIN

LONGEST_TEXT = 1_000_000


def _number(query: Query, sql: str) -> Cells:
    return Cells("number", query.let(sql))


def _fixed(query: Query, argument: Cells, what: str) -> str | float:
    if argument.constant is None:
        raise query.refusal(f"its formula takes {what} from a column, and not as typed")
    return argument.constant


def _if(query: Query, test: Cells, then: Cells, otherwise: Cells) -> Cells:
    types = {each.type for each in (then, otherwise) if not each.is_empty_quotes} or {"text"}
    shared = types.pop() if len(types) == 1 else "number"
    first, second = (
        "NULL" if each.is_empty_quotes and shared != "text" else each.sql
        for each in (then, otherwise)
    )
    sql = case((f"{test.sql} <> 0", first), (f"{test.sql} = 0", second))
    return Cells(shared, query.let(sql), letters=then.letters + otherwise.letters)


def _logic(operator: str, query: Query, *tests: Cells) -> Cells:
    return truth(query, f" {operator} ".join(f"{test.sql} <> 0" for test in tests))


def _math(function: str, domain: str, query: Query, value: Cells) -> Cells:
    result = _number(query, case((f"{value.sql} {domain}", query.phrase(function, value.sql))))
    query.math_values.add(result.sql)
    return result


def _round(query: Query, value: Cells, digits: Cells) -> Cells:
    places = int(float(_fixed(query, digits, "ROUND's digits")))
    scale = number(10.0 ** min(abs(places), MOST_DIGITS))
    there, back = "/*" if places < 0 else "*/"
    size = query.let(f"ABS({value.sql}) {there} {scale}")
    nudge = (f"{size} < {number(NUDGED_BELOW)}", f"{size} * {number(1 + SAME_WITHIN / 2)}")
    whole = floor(query, f"{case(nudge, otherwise=size)} + 0.5")
    rounded = f"{sign(value.sql)} * ({whole} {back} {scale})"
    return _number(query, case((f"{size} >= {2**52}", value.sql), otherwise=rounded))


def _extreme(pick: Callable[..., str], query: Query, *values: Cells) -> Cells:
    shared = "date" if any(value.type == "date" for value in values) else "number"
    are_known = " AND ".join(f"{value.sql} IS NOT NULL" for value in values)
    picked = pick(query, [value.sql for value in values])
    return Cells(shared, query.let(case((are_known, picked))))


def _weekday(query: Query, date: Cells, numbering: Cells) -> Cells:
    from_monday = calendar(query, date.sql).weekday
    from_sunday = case((f"{from_monday} = 7", number(1)), otherwise=f"{from_monday} + 1")
    results = [(1, from_sunday), (2, from_monday), (3, f"{from_monday} - 1")]
    return _number(query, switch(numbering.sql, results))


def _days(query: Query, end: Cells, start: Cells) -> Cells:
    return _number(query, f"{floor(query, end.sql)} - {floor(query, start.sql)}")


def _date(query: Query, year: Cells, month: Cells, day: Cells) -> Cells:
    start = month_start(query, truncated(query, year.sql), truncated(query, month.sql))
    days = f"{start} + {truncated(query, day.sql)} - 1"
    return settled_date(query, case((f"{year.sql} >= 100", days)))


def _letter_count(query: Query, count: Cells) -> str:
    whole = query.phrase("integer", floor(query, count.sql))
    too_many = (f"{count.sql} > {LONGEST_TEXT}", LONGEST_TEXT)
    return query.let(case(too_many, (f"{count.sql} >= 0", whole)))


def _left(query: Query, text: Cells, count: Cells) -> Cells:
    sql = query.phrase("part", text.sql, 1, _letter_count(query, count))
    return Cells("text", query.let(sql), text.letters)


def _right(query: Query, text: Cells, count: Cells) -> Cells:
    skipped = query.let(f"{query.phrase('length', text.sql)} - {_letter_count(query, count)}")
    start = query.phrase("integer", f"{skipped} + 1")
    sql = case((f"{skipped} <= 0", text.sql), otherwise=query.phrase("rest", text.sql, start))
    return Cells("text", query.let(sql), text.letters)


def _beside(side: str, query: Query, text: Cells, separator: Cells, instance: Cells) -> Cells:
    sides = texts.around(
        query,
        text.sql,
        separator=str(_fixed(query, separator, "a separator")),
        instance=int(float(_fixed(query, instance, "a separator's instance"))),
    )
    return Cells("text", getattr(sides, side), text.letters)


def _contains(query: Query, text: Cells, part: Cells) -> Cells:
    known = [text.letters, part.letters]
    whole, sought = (texts.lowered(query, each.sql, known, folds=True) for each in (text, part))
    return truth(query, f"{query.phrase('position', whole, sought)} > 0")


def _value(query: Query, text: Cells, decimal: Cells) -> Cells:
    mark = str(_fixed(query, decimal, "VALUE's decimal mark"))
    if mark not in (".", ","):
        raise query.refusal("VALUE's decimal mark is neither a point nor a comma")
    return _number(query, number_in_text(query, text.sql, mark))


def _lower(query: Query, text: Cells) -> Cells:
    return Cells("text", texts.lowered(query, text.sql, [text.letters]), text.letters)


def _trim(query: Query, text: Cells) -> Cells:
    return Cells("text", query.let(texts.tidied(query, text.sql)), text.letters)


def _length(query: Query, text: Cells) -> Cells:
    return _number(query, query.phrase("double", query.phrase("length", text.sql)))


FUNCTION_WRITERS: dict[str, Callable[..., Cells]] = {
    "IF": _if,
    "AND": partial(_logic, "AND"),
    "OR": partial(_logic, "OR"),
    "NOT": lambda query, test: truth(query, f"{test.sql} = 0"),
    "ISBLANK": lambda query, value: truth(query, value.is_blank),
    "ABS": lambda query, value: _number(query, f"ABS({value.sql})"),
    "LN": partial(_math, "ln", "> 0"),
    "SQRT": partial(_math, "sqrt", ">= 0"),
    "ROUND": _round,
    "MIN": partial(_extreme, least),
    "MAX": partial(_extreme, greatest),
    "YEAR": lambda query, date: _number(query, date_part(query, date.sql, "year")),
    "MONTH": lambda query, date: _number(query, date_part(query, date.sql, "month")),
    "WEEKDAY": _weekday,
    "DAYS": _days,
    "DATE": _date,
    "LEN": _length,
    "LOWER": _lower,
    "TRIM": _trim,
    "LEFT": _left,
    "RIGHT": _right,
    "TEXTBEFORE": partial(_beside, "before"),
    "TEXTAFTER": partial(_beside, "after"),
    "CONTAINS": _contains,
    "VALUE": _value,
}
