"""What every kind of step states."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..answer import Array
from ..date_cells import holds_dates
from ..errors import listed
from ..nodes.node import require
from ..reading.cells import ERROR_CELLS, distinct_texts, text_key
from ..records import fields_from_record, fields_to_record


class Step(ABC):
    """A step sees the same frame in training and in scoring, however the file wrote its cells.

    Numbers are floats with NaN gaps, dates are datetimes with NaT gaps, and all else is text with
    "" for a gap, as `with_plain_spacing` leaves it. The frame holds at least the columns that the
    step `reads`. Each kind is a frozen dataclass.
    """

    kind: ClassVar[str]  # its name in stored records

    @property
    @abstractmethod
    def reads(self) -> tuple[str, ...]:
        """The names of the columns that it needs."""

    @abstractmethod
    def describe(self) -> str:
        """A plain sentence without a full stop, for lists, reports and errors."""

    def renamed(self, old: str, new: str) -> Step:
        """The same step, reading the column `new` where this one reads `old`."""
        return self

    def to_record(self) -> dict[str, Any]:
        """The fields by name, so renaming one needs a `from_record` that knows the old name."""
        return {"step": self.kind, **fields_to_record(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Step:
        step = cls(**fields_from_record(cls, record))
        step.check()
        return step

    def check(self) -> None:
        """Raises if the fields, which may come from a damaged file, make no such step."""
        require(are_all_texts(self.reads), "the columns of a step")


@dataclass(frozen=True)
class ColumnStep(Step):
    """Adds a column, or replaces the one of that name."""

    name: str

    def describe(self) -> str:
        return f"Compute '{self.name}' from {listed(self.reads)}"

    def check(self) -> None:
        require(are_all_texts((self.name, *self.reads)), "the columns of a step")

    @abstractmethod
    def compute(self, frame: pd.DataFrame) -> pd.Series:
        """Numbers, dates or text. A row's value depends on that row alone."""


class RowStep(Step):
    """Chooses the rows that train. Scoring still answers every row."""

    @property
    def reads_every_column(self) -> bool:
        return False

    def describe(self) -> str:
        return f"Choose rows by {listed(self.reads)}"

    @abstractmethod
    def keeps(self, frame: pd.DataFrame) -> Array:
        """Whether each row stays: a truth, or NaN to leave it out because a gap hides the answer.

        The frame lacks the rows that earlier steps left out.
        """


def are_all_texts(values: object) -> bool:
    return isinstance(values, tuple) and all(isinstance(value, str) for value in values)


def compute_column(step: ColumnStep, frame: pd.DataFrame) -> pd.Series:
    """A step's column, in the form that steps see. An infinite number becomes a gap."""
    column = step.compute(frame)
    if holds_dates(column):
        return column
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.astype(float)
        return numbers.where(np.isfinite(numbers))
    codes, texts = distinct_texts(column)
    tidied = np.array([*map(_tidied_text, texts), ""], dtype=object)
    return pd.Series(tidied[codes], index=column.index, dtype=object)


def _tidied_text(text: str) -> str:
    """A table keeps one spelling of each category, and later steps must see that in scoring too."""
    return "" if text_key(text) in ERROR_CELLS else " ".join(text.split())
