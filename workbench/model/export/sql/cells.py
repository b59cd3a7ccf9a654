"""A column or a part of a formula, as steps see it, and how one type stands in for another."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.model.export.sql.arithmetic import case, floor
from workbench.model.export.sql.dates import date_as_text, whole_seconds
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import number
from workbench.runtime.formulas.values import FIRST_DAY, LAST_DAY
from workbench.runtime.reading.dates import SECONDS_PER_DAY


@dataclass(frozen=True)
class Cells:
    """NULL is a gap. Dates are days since 1970, and truths are 1 and 0."""

    type: str  # as in `runtime.formulas.values`
    sql: str  # the name of a value
    letters: str = ""  # those that a text is known to hold, for folding their case
    constant: str | float | None = None  # if it is the same in every row

    @property
    def is_empty_quotes(self) -> bool:
        return self.constant == ""

    @property
    def is_blank(self) -> str:
        return f"COALESCE({self.sql}, '') = ''" if self.type == "text" else f"{self.sql} IS NULL"


def truth(query: Query, test: str) -> Cells:
    """A gap where the test has no answer."""
    sql = case((test, number(1)), (f"NOT ({test})", query.double(0)))
    return Cells("truth", query.let(sql))


def settled_date(query: Query, sql: str) -> Cells:
    """To the second, and a gap outside the calendar."""
    days = query.let(sql)
    days = query.let(case((f"{days} >= {FIRST_DAY} AND {days} < {LAST_DAY + 1}", days)))
    seconds = whole_seconds(query, days)
    whole = query.let(floor(query, f"{seconds} / {SECONDS_PER_DAY}"))
    share = f"({seconds} - {whole} * {SECONDS_PER_DAY}) / {SECONDS_PER_DAY}"
    return Cells("date", query.let(f"{whole} + {share}"))


def as_text(query: Query, cells: Cells) -> Cells:
    if cells.type == "text":
        return cells
    return Cells("text", TEXT_WRITERS[cells.type](query, cells.sql))


def _number_as_text(query: Query, value: str) -> str:
    is_whole = f"{value} = {floor(query, value)} AND ABS({value}) < 1e16"
    whole = query.phrase("whole_text", value)
    return query.let(case((is_whole, whole), otherwise=query.phrase("fraction_text", value)))


def _truth_as_text(query: Query, value: str) -> str:
    return query.let(case((f"{value} = 1", "'TRUE'"), (f"{value} = 0", "'FALSE'")))


TEXT_WRITERS = {"number": _number_as_text, "date": date_as_text, "truth": _truth_as_text}
