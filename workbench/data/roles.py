"""Which columns are no use as inputs, and which rows repeat in the others."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.free_text import holds_names, holds_words
from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed, listed_rows

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|key|code|no|nr|num|number|index|row)$)"  # order_no
    r"|(?i:^(?:id|unnamed)[\W_])"  # Unnamed: 0
    r"|[a-z]I[dD]$"  # customerID
)
# Not "no" or "number", which name counts as often.
CODE_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|code|zip|zipcode|postcode|postalcode|plz|sku)$)|[a-z](?:I[dD]|Code)$"
)
AMOUNT_NAME = re.compile(r"(?i)(?:^|[\W_])(?:of|per|by|in|n|num|count|lines)[\W_]")  # lines_of_code
FEWEST_CODES = 10  # trees soon tell fewer apart, even as numbers
# Why a column is ignored.
EMPTY = "empty"
CONSTANT = "constant"
ROW_NUMBER = "a row number"
AN_ID = "an id"
ID_OR_CODE = "an id or a code"
NAMES = "a list of names"
ID_REASONS = (ROW_NUMBER, AN_ID, ID_OR_CODE)

REPEATS_OPENING = "In the columns that are used,"
FEWEST_ROWS_FOR_AN_ID = 4
FEWEST_ROWS_WITHOUT_A_NAME = 20  # for a column that counts up to be a row number by that alone
DISTINCT_SHARE_OF_AN_ID = 0.98
PROBED_VALUES = 1_000
YEARS_AFTER = 1800
YEARS_BEFORE = 2200
HASH_MULTIPLIER = np.uint64(0x100000001B3)  # FNV's
SIFT_AFTER_COLUMNS = (2, 8)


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
    """Sets `why_ignored`, and adds to the notices."""
    reasons = [column.why_ignored or _why_ignored(column) for column in columns]
    has_input_and_target = reasons.count("") >= 2
    if not has_input_and_target:  # then such a column must be what the table is about
        reasons = ["" if reason in (ROW_NUMBER, NAMES) else reason for reason in reasons]
    judged = tuple(
        replace(column, why_ignored=reason) for column, reason in zip(columns, reasons, strict=True)
    )
    notices += _ignored_notices(judged)
    return judged


def _why_ignored(column: Column) -> str:
    """An empty text for a column that is of use."""
    values = column.values
    if column.missing == len(values):
        return EMPTY
    if not column.missing and len(values) > 1 and values.min() == values.max():
        return CONSTANT
    if column.type == "text":
        return _why_not_free_text(column)
    if len(values) < FEWEST_ROWS_FOR_AN_ID:
        return ""
    if _is_row_number(column):
        return ROW_NUMBER
    return AN_ID if _is_id(column) else ""


def _why_not_free_text(column: Column) -> str:
    if not holds_words(column.levels):
        return ID_OR_CODE
    return NAMES if holds_names(column.name, column.levels) else ""


def _holds_whole_numbers(column: Column) -> bool:
    if column.type != "number" or column.missing:
        return False
    return not (column.values[:PROBED_VALUES] % 1).any()


def _is_row_number(column: Column) -> bool:
    if not _holds_whole_numbers(column):
        return False
    values = column.values
    counts_up = values[-1] - values[0] == len(values) - 1 and (np.diff(values) == 1).all()
    if not counts_up:
        return False
    if ID_NAME.search(column.name):
        return True
    are_years = YEARS_AFTER < values[0] < values[-1] < YEARS_BEFORE
    return len(values) >= FEWEST_ROWS_WITHOUT_A_NAME and not are_years


def _is_id(column: Column) -> bool:
    if not ID_NAME.search(column.name):
        return False
    rows = len(column.values)
    if column.type == "category":
        return len(column.levels) == rows
    if not _holds_whole_numbers(column):
        return False
    return len(pd.unique(column.values)) >= DISTINCT_SHARE_OF_AN_ID * rows


def _ignored_notices(columns: Sequence[Column]) -> list[str]:
    names_by_reason: dict[str, list[str]] = {}
    for column in columns:
        if column.why_ignored:
            names_by_reason.setdefault(column.why_ignored, []).append(column.name)
    notices = []
    for reason, names in names_by_reason.items():
        subject = listed(names, most=6)
        if len(names) == 1:
            notices.append(f"{subject} is {reason}, so it is ignored as input.")
        else:
            notices.append(f"{subject} are each {reason}, so they are ignored as input.")
    return notices


def note_codes(columns: Iterable[Column], notices: list[str]) -> None:
    """By name alone: the values of codes look just like engine sizes or pay grades."""
    names = [column.name for column in columns if _looks_like_codes(column)]
    if names:
        notices.append(
            f"The whole numbers in {listed(names, most=6)} look like codes, but are used as "
            "amounts. If their size means nothing, set the type to category."
        )


def _looks_like_codes(column: Column) -> bool:
    if column.type != "number" or column.why_ignored:
        return False
    if not CODE_NAME.search(column.name) or AMOUNT_NAME.search(column.name):
        return False
    values = column.values[~column.gaps()]
    return not (values % 1).any() and FEWEST_CODES <= len(pd.unique(values)) <= len(values) / 2


def note_duplicates(columns: Sequence[Column], notices: list[str]) -> None:
    used = [column for column in columns if not column.why_ignored]
    if not used:
        return
    repeats = _repeated_rows(used)
    if len(repeats):
        rows_repeat = counted(len(repeats), "row repeats", "rows repeat")
        notices.append(
            f"{REPEATS_OPENING} {rows_repeat} an earlier one "
            f"({listed_rows(repeats)}). "
            "If they are copies, scores will look better than they are unless a step drops repeats."
        )


def _repeated_rows(columns: Sequence[Column]) -> Array:
    """The rows that equal an earlier one, by a hash that takes in a column at a time."""
    rows = np.arange(len(columns[0].values))
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for count, column in enumerate(columns, start=1):
        hashes *= HASH_MULTIPLIER
        hashes ^= pd.util.hash_array(column.values[rows], categorize=False)
        if count in SIFT_AFTER_COLUMNS:  # most rows soon prove to be alone of their kind
            has_twin = _occurs_twice(hashes)
            rows = rows[has_twin]
            hashes = hashes[has_twin]
    return rows[pd.Series(hashes).duplicated().to_numpy()]


def _occurs_twice(hashes: Array) -> Array:
    ordered = np.sort(hashes)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    return pd.Series(hashes).isin(repeated).to_numpy()
