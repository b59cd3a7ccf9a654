"""EXP and LN. Some builds of SQLite have neither, so there they are series."""

from __future__ import annotations

import math
from collections.abc import Sequence

from workbench.model.export.sql.arithmetic import case
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import number
from workbench.runtime.answer import LARGEST_LOG

LEAST_LOG = -690  # PostgreSQL raises an error where a result is too small to hold
EXP_SERIES = [1 / math.factorial(power) for power in range(13)]
ATANH_SERIES = [1 / (2 * power + 1) for power in range(24)]


def exp(query: Query, sql: str) -> str:
    """0 for a very low power. A very high one is capped, as the model caps it."""
    power = query.let(sql)
    largest = number(math.exp(LARGEST_LOG))
    ends = [(f"{power} < {LEAST_LOG}", number(0)), (f"{power} > {LARGEST_LOG}", largest)]
    if query.dialect.has_exp:
        return query.let(case(*ends, otherwise=query.phrase("exp", power)))
    return query.let(case(*ends, otherwise=_exp_by_series(query, power)))


def ln(query: Query, sql: str) -> str:
    """Of a number above 0."""
    value = query.let(sql)
    if query.dialect.has_exp:
        return query.let(query.phrase("ln", value))
    # value = digits × 10^tens, and ln(digits / 3) = 2 atanh((digits − 3) / (digits + 3)).
    written = query.let(f"PRINTF('%.15e', {value})")
    digits = f"CAST(SUBSTR({written}, 1, 17) AS REAL)"
    tens = f"CAST(SUBSTR({written}, 19) AS INTEGER)"
    ratio = query.let(f"({digits} - 3) / ({digits} + 3)")
    series = _polynomial(ATANH_SERIES, query.let(f"{ratio} * {ratio}"))
    whole = f"{tens} * {number(math.log(10))} + {number(math.log(3))}"
    return query.let(f"{whole} + 2 * {ratio} * {series}")


def _exp_by_series(query: Query, power: str) -> str:
    """e^power = 2^twos × e^rest, where the rest is small."""
    ln_2 = number(math.log(2))
    twos = query.let(f"CAST(ROUND(MAX(MIN({power}, 700), -700) / {ln_2}) AS INTEGER)")
    series = query.let(_polynomial(EXP_SERIES, query.let(f"{power} - {twos} * {ln_2}")))
    factors = [f"(1 << (ABS({twos}) & 31))"]
    for bit in (32, 64, 128, 256, 512):
        factors.append(case((f"ABS({twos}) & {bit}", number(2.0**bit)), otherwise=1))
    scale = query.let(" * ".join(factors))
    return case((f"{twos} < 0", f"{series} / {scale}"), otherwise=f"{series} * {scale}")


def _polynomial(coefficients: Sequence[float], value: str) -> str:
    """By Horner's rule. The constant comes first in `coefficients`."""
    sql = number(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        sql = f"({sql} * {value} + {number(coefficient)})"
    return sql
