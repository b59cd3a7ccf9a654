"""Dates in the frames that steps see, on any pandas."""

from __future__ import annotations

from typing import Any

import pandas as pd

from .answer import Array
from .reading.dates import from_datetimes, to_datetimes


def date_cells(days: Array) -> Any:
    """A pandas array. Before pandas 2, only periods can hold a date such as 9999-12-31."""
    moments = to_datetimes(days)
    try:
        return pd.Series(moments).array
    except pd.errors.OutOfBoundsDatetime:
        return pd.arrays.PeriodArray(moments.view("int64"), dtype=pd.PeriodDtype("s"))


def holds_dates(cells: pd.Series) -> bool:
    return pd.api.types.is_datetime64_dtype(cells) or isinstance(cells.dtype, pd.PeriodDtype)


def days_in_cells(cells: pd.Series) -> Array:
    if isinstance(cells.dtype, pd.PeriodDtype):
        return from_datetimes(cells.array.asi8.view("datetime64[s]"))
    return from_datetimes(cells.to_numpy())
