"""Reading a column as dates, with a notice of each guess."""

from __future__ import annotations

import re

import numpy as np

from workbench.data.reading.column_types.date_order import likely_day_first
from workbench.data.reading.column_types.untyped import UntypedColumn, dates_either_way
from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.reading.dates import (
    OrderEvidence,
    date_text,
    order_evidence,
    order_text,
    read_date,
    read_dates,
    read_serials,
)

MOST_NON_DATES = 0.5  # of the probe
FULL_YEAR = re.compile(r"\d{4}")


def as_dates(column: UntypedColumn, file_order: bool | None, *, forced: bool) -> Column | None:
    takes_serials = forced or column.has_serials
    if not takes_serials and np.isnan(dates_either_way(column.probe)).mean() > MOST_NON_DATES:
        return None
    evidence = order_evidence(column.texts)
    day_first = column.options.day_first
    if day_first is None:
        day_first = likely_day_first(evidence, file_order, column.grid.reading.decimal)
    typed = read_dates(column.texts, day_first)
    serials = read_serials(column.texts) if takes_serials else np.full(len(typed), np.nan)
    values = np.where(np.isnan(typed), serials, typed)
    if not forced and not column.has_few_words(values):
        return None
    _note_serials(column, serials)
    _note_doubtful_order(column, evidence, day_first)
    _note_two_digit_years(column, day_first)
    return Column(column.name, "date", column.by_row(values, holds="dates"), day_first=day_first)


def _shown_date(text: str, day_first: bool) -> str:
    days = read_date(text, day_first)
    return "a gap" if np.isnan(days) else date_text(days)


def _note_serials(column: UntypedColumn, serials: Array) -> None:
    codes = np.flatnonzero(~np.isnan(serials))
    if len(codes):
        column.note(
            f"In '{column.name}', numbers were read as spreadsheet dates: "
            f"{column.texts[codes[0]]} is {date_text(serials[codes[0]])}."
        )


def _note_doubtful_order(column: UntypedColumn, evidence: OrderEvidence, day_first: bool) -> None:
    is_settled = evidence.is_firm or column.options.day_first is not None
    if is_settled or not evidence.ambiguous:
        return
    example = evidence.ambiguous[0]
    reason = f", to agree with {evidence.witness}" if evidence.day_first == day_first else ""
    column.note(
        f"In '{column.name}', {example} could be day or month first. It was read "
        f"{order_text(day_first)}, as {_shown_date(example, day_first)}{reason}. "
        "If that is wrong, set the date order."
    )


def _note_two_digit_years(column: UntypedColumn, day_first: bool) -> None:
    if short := [text for text in column.probe if not FULL_YEAR.search(text)]:
        column.note(
            f"'{column.name}' has two-digit years, taken as the last part and within "
            f"1969 to 2068: {short[0]} is {_shown_date(short[0], day_first)}."
        )
