"""Choosing each column's encoder, and the matrix that the encoders make of a table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.data.table import Column
from workbench.features.per_split import SPLIT_LEARNERS
from workbench.features.split_learner import TargetOutline
from workbench.runtime.answer import Array
from workbench.runtime.encoders.category import CategoryEncoder
from workbench.runtime.encoders.date import DateEncoder, telling_parts
from workbench.runtime.encoders.encoder import Encoder, SplitEncoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.reading.percents import PercentSizes, distinct_sizes

BLOCK_ROWS = 4_096  # the matrix is filled in blocks that stay in cache


def select_rows(column: Column, rows: Array) -> Column:
    """`rows` are distinct and in order, so all of them need no copy."""
    if len(rows) == len(column.values):
        return column
    return replace(column, values=column.values[rows])


def learn_encoder(column: Column, target: TargetOutline) -> Encoder:
    """`column` holds the problem's rows. A SplitEncoder comes back unfitted."""
    for learner in SPLIT_LEARNERS.values():
        if learner.suits(column):
            return learner.unfitted(column, target)
    return USUAL_LEARNERS[column.type](column)


def learn_source(column: Column) -> Encoder:
    """An encoder that only reads its column, for steps. Free text is not kept for that."""
    if column.type == "text":
        return CategoryEncoder(name=column.name)
    return USUAL_LEARNERS[column.type](column)


def values_for(encoder: Encoder, column: Column) -> Array:
    """What `encoder.read` would make of the column's cells."""
    takes_texts = isinstance(encoder, SplitEncoder) and not isinstance(encoder, CategoryEncoder)
    return column.texts() if takes_texts else column.values


def encode_columns(inputs: Sequence[Encoder], columns: Sequence[Column]) -> Array:
    """The matrix, with gaps for the features that are fitted per split: see `per_split`."""
    vectors: list[Array] = []
    for encoder, column in zip(inputs, columns, strict=True):
        if isinstance(encoder, SplitEncoder):
            vectors += [np.full(len(column.values), np.nan)] * len(encoder.features)
        else:
            vectors += encoder.encode(column.values)
    X = np.empty((len(vectors[0]), len(vectors)))
    for start in range(0, len(X), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        X[block] = np.array([vector[block] for vector in vectors]).T
    return X


def _learn_number(column: Column) -> NumberEncoder:
    low, high = _value_range(column)
    return NumberEncoder(
        name=column.name,
        low=low,
        high=high,
        had_gaps=column.missing > 0,
        decimal=column.decimal,
        clock=column.clock,
        is_percent=bool(column.percent_signs),
        percent_sizes=_percent_sizes(column),
        unit=column.unit,
    )


def _learn_date(column: Column) -> DateEncoder:
    low, high = _value_range(column)
    return DateEncoder(
        name=column.name,
        low=low,
        high=high,
        had_gaps=column.missing > 0,
        day_first=column.day_first,
        parts=telling_parts(column.values),
    )


def _learn_category(column: Column) -> CategoryEncoder:
    blanks, *counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1).tolist()
    return CategoryEncoder(
        name=column.name, levels=column.levels, counts=tuple(counts), blanks=blanks
    )


def _value_range(column: Column) -> tuple[float, float]:
    if column.missing == len(column.values):
        return 0.0, 0.0
    return float(np.nanmin(column.values)), float(np.nanmax(column.values))


def _percent_sizes(column: Column) -> PercentSizes | None:
    if column.percent_signs != "all":
        return None
    sizes = distinct_sizes(column.values)
    if not len(sizes):
        return None
    return PercentSizes(least=float(sizes[0]), usual=float(np.median(sizes)))


USUAL_LEARNERS: dict[str, Callable[[Column], Encoder]] = {
    "number": _learn_number,
    "date": _learn_date,
    "category": _learn_category,
    "text": _learn_category,
}
