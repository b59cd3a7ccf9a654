"""What every encoder states: how it reads cells, which features it gives, and its stored record."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from ..answer import Array
from ..errors import listed_rows
from ..reading.cells import ERROR_CELLS, distinct_texts, text_key, with_plain_spacing
from ..records import fields_from_record, fields_to_record


@dataclass(frozen=True)
class Feature:
    """One column of the matrix, in the user's words."""

    name: str
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    # The table's column that it comes from. The keys of stored fits hold the repr, and omit this.
    column: str = field(default="", repr=False, compare=False)


@dataclass(frozen=True)
class CellRules:
    """What is known about how cells are written, beyond what each encoder has learned."""

    gap_words: tuple[str, ...] = ()
    as_shown: bool = False  # whether the model is known to have learned 28% as 28
    chosen_decimal: str | None = None
    file_decimal: str | None = None  # the mark that some column of the file proves
    chosen_day_first: bool | None = None
    trusts_numbers: bool = False  # the cells that are numbers already were not misread by pandas

    @property
    def gap_keys(self) -> frozenset[str]:
        return frozenset(text_key(word) for word in self.gap_words)


class Sweep(NamedTuple):
    """Values that stand for a column, to try a model on."""

    values: Array
    labels: list[str] | None  # None for numbers and dates


class Encoder(ABC):
    """Turns one column into features, in two stages: cells → `read` → values → `encode`.

    A table holds its columns as values already, so training starts at `encode`. Each kind is a
    frozen dataclass.
    """

    kind: ClassVar[str]  # its name in stored records
    reads_labels: ClassVar[bool] = True  # so that 007 is a code, and not the number 7

    name: str  # of the column
    partners: tuple[str, ...] = ()  # other inputs, whose values some of its features rest on too

    @property
    def features(self) -> tuple[Feature, ...]:
        return (Feature(self.name, column=self.name),)

    @abstractmethod
    def read(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        """A value for each raw cell."""

    @abstractmethod
    def encode(self, values: Array) -> list[Array]:
        """A vector of floats for each of `features`, with NaN for gaps."""

    def encode_among(self, values: Mapping[str, Array]) -> list[Array]:
        """As `encode`, for an encoder with partners. Their values and its own come by name."""
        return self.encode(values[self.name])

    @abstractmethod
    def sweep(self, values: Array, points: int) -> Sweep:
        """About so many values that cover the training `values`."""

    def differences(self, values: Array) -> list[str]:
        """Notices about how new values differ from those of training."""
        return []

    def name_values(self, feature: Feature, values: Array) -> list[str]:
        """What a rising run of one feature's values stands for. Empty if numbers say it best."""
        return []

    def read_for_steps(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        """The cells in the form that steps take: see `Step`."""
        return with_plain_spacing(read_labels(cells, rules))

    def to_record(self) -> dict[str, Any]:
        """The fields by name, so renaming one needs a `from_record` that knows the old name."""
        return {"type": self.kind, **fields_to_record(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Encoder:
        return cls(**fields_from_record(cls, record))


@dataclass(frozen=True)
class SplitEncoder(Encoder):
    """An encoder that learns from the target or counts words, and so is fitted like a model.

    Each split has its own copy, which a `SplitLearner` fits on its training rows alone. All copies
    give the same `features`. The values are the cells' texts, with "" for a gap.
    """

    name: str

    def read(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        return read_labels(cells, rules)

    def sweep(self, values: Array, points: int) -> Sweep:
        filled = pd.Series(values[values != ""], dtype=object)
        commonest = filled.value_counts().index[:points]
        return Sweep(values=commonest.to_numpy(dtype=object), labels=list(commonest))


def read_labels(cells: pd.Series, rules: CellRules) -> Array:
    """Each cell's text, with "" for a gap."""
    codes, texts = distinct_texts(cells)
    blanks = ERROR_CELLS | rules.gap_keys
    labels = ["" if text_key(text) in blanks else text for text in texts]
    return np.array([*labels, ""], dtype=object)[codes]


def new_gap_notices(name: str, is_gap: Array) -> list[str]:
    """For a column that had no gaps in training."""
    rows = np.flatnonzero(is_gap)
    if not len(rows):
        return []
    return [
        f"'{name}' had no gaps in training but has {len(rows):,} here "
        f"({listed_rows(rows)}). Trees send a gap the way most training rows "
        "went; other models use a typical value."
    ]
