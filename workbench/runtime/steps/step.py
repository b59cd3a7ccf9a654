"""What every kind of step states."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..answer import Array
from ..records import fields_from_record, fields_to_record


class Step(ABC):
    """A step sees the same frame in training and in scoring, however the file wrote its cells.

    Numbers are floats with NaN gaps, dates are datetimes with NaT gaps, and all else is text with
    "" for a gap. The frame holds at least the columns that the step `reads`. Each kind is a
    frozen dataclass.
    """

    kind: ClassVar[str]  # its name in stored records

    @property
    @abstractmethod
    def reads(self) -> tuple[str, ...]:
        """The names of the columns that it needs."""

    def to_record(self) -> dict[str, Any]:
        """The fields by name, so renaming one needs a `from_record` that knows the old name."""
        return {"step": self.kind, **fields_to_record(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Step:
        return cls(**fields_from_record(cls, record))


@dataclass(frozen=True)
class ColumnStep(Step):
    """Adds a column, or replaces the one of that name."""

    name: str

    @abstractmethod
    def compute(self, frame: pd.DataFrame) -> pd.Series:
        """Numbers, dates or text. A row's value depends on that row alone."""


class RowStep(Step):
    """Chooses the rows that train. Scoring still answers every row."""

    @abstractmethod
    def keeps(self, frame: pd.DataFrame) -> Array:
        """Whether each row stays. The frame lacks the rows that earlier steps left out."""


def compute_column(step: ColumnStep, frame: pd.DataFrame) -> pd.Series:
    """A step's column, in the form that steps see. An infinite number becomes a gap."""
    column = step.compute(frame)
    if pd.api.types.is_datetime64_dtype(column):
        return column
    if pd.api.types.is_numeric_dtype(column):
        numbers = column.astype(float)
        return numbers.where(np.isfinite(numbers))
    return column.astype(object).where(column.notna(), "")
