"""Guessing which column is to be predicted, from its name, its place and what it holds."""

from __future__ import annotations

import re

import pandas as pd

from workbench.data import limits
from workbench.data.table import Column, Table
from workbench.runtime.answer import Array

WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")  # SalePrice and sale_price are two each
BRACKETED = re.compile(r"\([^()]*\)")  # a unit, as a rule
PROBED_ROWS = 1_000
FEW_CLASSES = 30
MANY_MEASUREMENTS = 10
MOST_NUMBERED_CLASSES = 10
MANY_GAPS = 0.2  # of the rows


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TARGET_WORDS = _words("target label outcome ziel zielvariable cible objetivo цель")
# Beside other words these are as often inputs: "Class name", "y_position", "Air quality".
WHOLE_NAMES = _words(
    "y class klasse classe clase result response species quality churn churned attrition exited "
    "survived diagnosis fraud"
)
OUTCOME_WORDS = _words(
    "response responded churn churned attrition exited survived died death default defaulted "
    "fraud fraudulent spam diagnosis disease stroke readmitted converted conversion clicked "
    "purchased bought subscribed approved accepted admitted cancelled canceled recommended "
    "satisfied satisfaction failure failed success passed dropout bankrupt sentiment"
)
PRICE_WORDS = _words("price prc preis prix precio prezzo preço цена value")
AMOUNT_WORDS = _words(
    "sales revenue profit charges cost salary wage income rent demand yield claims count cnt "
    "rating score grade risk status category class result quality"
)
DESCRIBING_WORDS = _words(
    "id name sex gender age year month day weekday hour date time city state region country zip "
    "postcode address latitude longitude lat lon lng comment comments note notes source weight "
    "exposure fold split predicted prediction probability"
)
COORDINATES = ("x", "y", "z")

# What each sign counts for. The last column wins unless a name says otherwise.
NAMED_TARGET = 9.0
NAMED_OUTCOME = 6.0
MENTIONS_OUTCOME = 2.25
NAMED_PRICE = 3.25
NAMED_AMOUNT = 1.5
IS_LAST = 3.0
IS_FIRST = 0.5
IS_LONE_LABEL = 3.0
HAS_TWO_VALUES = 1.25
DESCRIBES = -3.0
HAS_GAPS = -0.5
HAS_MANY_GAPS = -3.5
HAS_MANY_CLASSES = -2.5


def suggest_target(table: Table) -> str:
    """Among equals, the later column."""
    usable = [column for column in table.columns if _can_be_predicted(column)]
    declared = [column for column in usable if column.is_declared_target]
    if declared or not usable:
        return (declared or table.columns)[-1].name
    points = {column.name: _name_points(column.name) + _value_points(column) for column in usable}
    if set(COORDINATES) <= set(points):
        points |= dict.fromkeys(COORDINATES, DESCRIBES)
    points[usable[-1].name] += IS_LAST
    points[usable[0].name] += IS_FIRST
    if _starts_with_lone_label(usable):
        points[usable[0].name] += IS_LONE_LABEL
    return max(reversed(points), key=points.__getitem__)


def _can_be_predicted(column: Column) -> bool:
    if column.why_ignored or column.type in ("date", "text"):
        return False
    return len(column.levels) <= limits.CLASSES


def _name_points(name: str) -> float:
    words = [word.casefold() for word in WORD.findall(BRACKETED.sub("", name))]
    if words[:1] in (["is"], ["has"]):
        words = words[1:]
    if not words:
        return 0.0
    if words[-1] in TARGET_WORDS or words[0] == "target":
        return NAMED_TARGET if len(words) == 1 else NAMED_OUTCOME
    if len(words) == 1 and words[0] in WHOLE_NAMES:
        return NAMED_OUTCOME
    if words[-1] in DESCRIBING_WORDS and words[0] not in OUTCOME_WORDS:
        return DESCRIBES
    if words[-1] in PRICE_WORDS:
        return NAMED_PRICE
    if OUTCOME_WORDS.intersection(words):
        return MENTIONS_OUTCOME
    return NAMED_AMOUNT if words[-1] in AMOUNT_WORDS else 0.0


def _distinct_values(column: Column) -> Array:
    values = pd.unique(column.values[:: 1 + len(column.values) // PROBED_ROWS])
    return values[values >= 0] if column.is_coded else values[~pd.isna(values)]


def _value_points(column: Column) -> float:
    points = 0.0
    if column.missing:
        points += HAS_MANY_GAPS if column.missing > MANY_GAPS * len(column.values) else HAS_GAPS
    if len(column.levels) > FEW_CLASSES:
        points += HAS_MANY_CLASSES
    elif len(_distinct_values(column)) <= 2:
        points += HAS_TWO_VALUES
    return points


def _starts_with_lone_label(columns: list[Column]) -> bool:
    """Classes, and then nothing but measurements."""
    first, *others = columns
    if len(others) < MANY_MEASUREMENTS or any(column.is_coded for column in others):
        return False
    if first.is_coded:
        return len(_distinct_values(others[-1])) > 2
    if len(_distinct_values(first)) > MOST_NUMBERED_CLASSES:
        return False
    return all(len(_distinct_values(column)) > MOST_NUMBERED_CLASSES for column in others)
