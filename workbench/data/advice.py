"""What an experienced analyst would notice about a table: useless inputs, the likely target, leaks and duplicates."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.errors import listed

TARGET_NAME = re.compile(
    r"target|label|class|y|outcome|response|result|churn(ed)?|survived|exited|attrition|species|diagnosis|fraud|quality"
    r"|letter|.*(sale_?price|house_value)|price"
)
MOST_INTEGER_CLASSES = 10
SAMPLE_ROWS = 20_000


def suggest_target(table: Table) -> str:
    usable = [
        column for column in table.columns if not column.why_ignored and column.type != "date"
    ]
    named = [column for column in usable if TARGET_NAME.fullmatch(column.name.casefold())]
    declared = [column for column in usable if column.is_declared_target]
    return (declared or named or usable or table.columns)[-1].name


def infer_task(column: Column) -> str:
    if column.is_coded:
        return "classification"
    distinct = pd.unique(column.values[~column.gaps()])
    few = (
        len(distinct) <= MOST_INTEGER_CLASSES
        and not (distinct % 1).any()
        and 2 * len(distinct) <= len(column.values)
    )
    return "classification" if few or len(distinct) <= 2 else "regression"


def _explained_alone(values: Array, y: Array, n_classes: int) -> float:
    """The share of the constant answer's error that one column removes, learned on even rows and tried on odd ones."""
    distinct = np.unique(values[::2])
    cuts = distinct if len(distinct) <= 256 else np.sort(values[::2])[:: max(5, len(values) // 400)]
    cell = np.searchsorted(cuts, values)
    learn, test, size = cell[::2], cell[1::2], len(cuts) + 1
    if n_classes:
        counts = np.bincount(learn * n_classes + y[::2], minlength=size * n_classes).reshape(
            size, n_classes
        )
        error, constant = (
            np.mean(counts.argmax(axis=1)[test] != y[1::2]),
            1 - np.bincount(y[1::2]).max() / len(test),
        )
    else:
        centred = y - y.mean()
        means = np.bincount(learn, centred[::2], size) / np.maximum(
            np.bincount(learn, minlength=size), 1
        )
        error, constant = np.mean((means[test] - centred[1::2]) ** 2), y[1::2].var()
    return float(1 - error / constant) if constant > 0 else 0.0


def _exact_sum(columns: Sequence[Column], rows: Array, y: Array) -> list[str]:
    whole = [column for column in columns if column.type == "number" and not column.missing][:200]
    if not whole or len(rows) < 3 * len(whole):
        return []
    X = np.array([column.values[rows] for column in whole]).T
    X, centred = (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-300), (y - y.mean()) / y.std()
    shares = np.linalg.lstsq(X, centred, rcond=None)[0]
    exact = np.mean((X @ shares - centred) ** 2) < 1e-6
    return [
        column.name
        for column, share in zip(whole, shares, strict=True)
        if exact and abs(share) > 0.01
    ]


def note_leaks(
    inputs: Sequence[Column], target: str, rows: Array, y: Array, n_classes: int
) -> list[str]:
    if len(rows) < 40:
        return []
    chosen = np.random.default_rng(0).permutation(len(rows))[:SAMPLE_ROWS]
    rows, y = rows[chosen], y[chosen]
    advice = "If that is not known when you predict, ignore it, or the scores will be too good to be true."
    if alone := [c.name for c in inputs if _explained_alone(c.values[rows], y, n_classes) > 0.98]:
        return [f"{listed(alone)} alone gives '{target}' away. {advice}"]
    if not n_classes and y.std() > 0 and (parts := _exact_sum(inputs, rows, y)):
        return [
            f"'{target}' can be worked out exactly from {listed(parts, 6)}, which gives it away. {advice}"
        ]
    return []


def note_dominant_row(target: Column, rows: Array, y: Array) -> list[str]:
    squares = (y - y.mean()) ** 2
    at = int(squares.argmax())
    if (
        len(y) < 30 or squares[at] <= squares.sum() / 2
    ):  # in a handful of rows, one often stands out by chance
        return []
    return [
        f"Row {rows[at] + 1:,} alone makes {squares[at] / squares.sum():.0%} of the variation in '{target.name}', with "
        f"{target.show(y[at])}. Scores will hinge on it; check that it is not a total or a typing slip."
    ]


def histogram(column: Column, bars: int = 12) -> Array:
    """Bar heights up to 1: of the commonest categories, or across the range of a sample of the values."""
    values = column.values[:: 1 + len(column.values) // SAMPLE_ROWS]
    if column.is_coded:
        counts = np.bincount(values[(values >= 0) & (values < bars)])
    else:
        values = values[~np.isnan(values)]
        counts = (
            np.bincount(
                ((values - values.min()) / (np.ptp(values) or 1) * (bars - 1e-9)).astype(int)
            )
            if len(values)
            else np.zeros(0, int)
        )
    return counts / max(1, counts.max(initial=0))
