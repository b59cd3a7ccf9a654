"""What an experienced analyst would notice about a table: useless inputs, the likely target, leaks and duplicates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.table import Column, Table
from workbench.runtime.answer import Array
from workbench.runtime.encoders.category import pooling_notice, pools_rare_levels
from workbench.runtime.errors import counted, listed

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|key|code|no|nr|num|number|index|row)$|^(?:id|unnamed)[\W_])|[a-z]I[dD]$"
)
TARGET_NAME = re.compile(
    r"target|label|class|y|outcome|response|result|churn(ed)?|survived|exited|attrition|species|diagnosis|fraud|quality"
    r"|letter|.*(sale_?price|house_value)|price"
)
MOST_INTEGER_CLASSES = 10
SAMPLE_ROWS = 20_000


def _why_ignored(column: Column) -> str:
    values, rows = column.values, len(column.values)
    if column.missing == rows:
        return "empty"
    if not column.missing and rows > 1 and values.min() == values.max():
        return "constant"
    if column.type == "text":
        return "an id or free text"
    named = bool(ID_NAME.search(column.name))
    if column.type == "category":
        return "an id" if named and len(column.levels) == rows > 3 else ""
    if column.type != "number" or column.missing or (values[:1000] % 1).any() or rows < 4:
        return ""
    is_year = 1800 < values[0] < values[-1] < 2200
    if (
        (named or (rows >= 20 and not is_year))
        and values[-1] - values[0] == rows - 1
        and (np.diff(values) == 1).all()
    ):
        return "a row number"
    return "an id" if named and len(pd.unique(values)) >= 0.98 * rows else ""


def with_declared_roles(columns: Sequence[Column], roles: Sequence[str]) -> list[Column]:
    return [
        replace(
            column,
            why_ignored="set aside by the file's header" if role == "ignored" else "",
            is_declared_target=role == "target",
        )
        for column, role in zip(columns, roles, strict=True)
    ]


def with_roles(columns: Sequence[Column], notices: list[str]) -> tuple[Column, ...]:
    reasons = [column.why_ignored or _why_ignored(column) for column in columns]
    if (
        sum(not reason for reason in reasons) < 2
    ):  # then a counting column must be what the table is about
        reasons = ["" if reason == "a row number" else reason for reason in reasons]
    for reason in dict.fromkeys(filter(None, reasons)):
        names = [column.name for column, why in zip(columns, reasons, strict=True) if why == reason]
        subject = f"{listed(names, 6)} {'is' if len(names) == 1 else 'are each'}"
        notices.append(
            f"{subject} {reason}, so {'it is' if len(names) == 1 else 'they are'} ignored as input."
        )
    for column, reason in zip(columns, reasons, strict=True):
        if not reason and pools_rare_levels(len(column.levels)):
            notices.append(pooling_notice(column.name, len(column.levels)))
    return tuple(
        replace(column, why_ignored=why) for column, why in zip(columns, reasons, strict=True)
    )


def note_duplicates(columns: Sequence[Column], notices: list[str]) -> None:
    used = [column for column in columns if not column.why_ignored]
    if not used:
        return
    rows, digest = np.arange(len(used[0].values)), np.zeros(len(used[0].values), dtype=np.uint64)
    for at, column in enumerate(used):
        digest = digest * np.uint64(0x100000001B3) ^ pd.util.hash_array(
            column.values[rows], categorize=False
        )
        if at in (1, 7):  # most rows soon prove to be alone of their kind
            ranked = np.sort(digest)
            alike = pd.Series(digest).isin(ranked[1:][ranked[1:] == ranked[:-1]]).to_numpy()
            rows, digest = rows[alike], digest[alike]
    if len(repeats := rows[pd.Series(digest).duplicated().to_numpy()] + 1):
        notices.append(
            f"In the columns that are used, {counted(len(repeats), 'row repeats', 'rows repeat')} an earlier one (row "
            f"{listed(repeats, quote='')}). They are kept; if they are copies, scores will look better than they are."
        )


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
