"""Which columns are no use as inputs, and which rows repeat in the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.table import Column
from workbench.runtime.encoders.category import pooling_notice, pools_rare_levels
from workbench.runtime.errors import counted, listed

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|key|code|no|nr|num|number|index|row)$|^(?:id|unnamed)[\W_])|[a-z]I[dD]$"
)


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
