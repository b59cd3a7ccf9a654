"""Sums, choices and look-ups, within every database's limits on depth and on arguments."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import LARGEST_DOUBLE, number

Item = TypeVar("Item")
TERMS_AT_ONCE = 50
MOST_IN_ORDER = 500
MOST_ARGUMENTS = 100  # SQLite allows 127
LONGEST_SEARCH = 32  # a longer look-up first finds the right part of its keys


def chunks(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def total(query: Query, terms: Iterable[str]) -> str:
    """In the model's own order, so that a tied vote of trees stays tied. Very many, in groups."""
    terms = list(terms) or [query.double(0)]
    if len(terms) > MOST_IN_ORDER:
        return total(query, [total(query, group) for group in chunks(terms, MOST_IN_ORDER)])
    so_far: list[str] = []
    for group in chunks(terms, TERMS_AT_ONCE):
        plus = "\n    + " if sum(map(len, group)) > 100 else " + "
        so_far = [query.let(plus.join([*so_far, *group]))]
    return so_far[0]


def weighted_sum(query: Query, weights: Iterable[float], values: Iterable[str], bias: float) -> str:
    pairs = zip(weights, values, strict=True)
    terms = [f"{number(weight)} * {value}" for weight, value in pairs if weight]
    return total(query, [*terms, query.double(bias)])


def case(*branches: tuple[str, object], otherwise: object = None) -> str:
    """Each branch is a test and its result. If none holds and nothing is `otherwise`, NULL."""
    whens = " ".join(f"WHEN {test} THEN {result}" for test, result in branches)
    ending = "END" if otherwise is None else f"ELSE {otherwise} END"
    return f"CASE {whens} {ending}"


def one_if(query: Query, test: str) -> str:
    """0 if the test fails or has no answer."""
    return case((test, number(1)), otherwise=query.double(0))


def finite(query: Query, sql: str) -> str:
    """NULL for infinity and NaN, which databases take to be larger than any number."""
    value = query.let(sql)
    return query.let(case((f"ABS({value}) < {number(LARGEST_DOUBLE)}", value)))


def floor(query: Query, sql: str) -> str:
    return query.phrase("floor", query.let(sql))


def truncated(query: Query, value: str) -> str:
    return query.let(f"{sign(value)} * {floor(query, f'ABS({value})')}")


def sign(value: str) -> str:
    return case((f"{value} < 0", -1), (f"{value} > 0", 1), (f"{value} = 0", 0))


def least(query: Query, values: Sequence[str]) -> str:
    """None may be NULL, about which databases disagree. So it is for `greatest`."""
    return _extreme(query, query.dialect.least, values)


def greatest(query: Query, values: Sequence[str]) -> str:
    return _extreme(query, query.dialect.greatest, values)


def _extreme(query: Query, function: str, values: Sequence[str]) -> str:
    if len(values) == 1:
        return query.let(values[0])
    if len(values) > MOST_ARGUMENTS:
        values = [_extreme(query, function, group) for group in chunks(values, MOST_ARGUMENTS)]
    return query.let(f"{function}({', '.join(values)})")


def switch(value: str, results: Sequence[tuple[object, object]], otherwise: object = None) -> str:
    """The result that goes with the value. IN is avoided: long lists become tables or joins."""
    if not results:
        return "NULL" if otherwise is None else str(otherwise)
    whens = " ".join(f"WHEN {key} THEN {result}" for key, result in results)
    ending = "END" if otherwise is None else f"ELSE {otherwise} END"
    return f"CASE {value} {whens} {ending}"


def look_up(value: str, results: Mapping[float, object], otherwise: object = None) -> str:
    """As `switch`, for numbers, in a time that grows with the square root of their count."""
    entries = [(_key(key), results[key]) for key in sorted(results)]
    if len(entries) <= LONGEST_SEARCH:
        return switch(value, entries, otherwise)
    parts = chunks(entries, math.isqrt(len(entries)))
    branches = [
        (f"{value} <= {part[-1][0]}", switch(value, part, otherwise) + "\n   ") for part in parts
    ]
    return case(*branches, otherwise=otherwise)


def look_up_number(query: Query, value: str, results: Mapping[float, float], usual: float) -> str:
    unusual = {key: number(result) for key, result in results.items() if result != usual}
    return query.let(look_up(value, unusual, query.double(usual)))


def _key(key: float) -> str:
    return str(int(key)) if key == int(key) and abs(key) < 2**53 else number(key)
