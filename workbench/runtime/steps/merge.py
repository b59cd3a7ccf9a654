"""Giving several categories one name."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import listed
from ..formulas.terms import Term
from ..formulas.values import as_texts, column_values, map_cells
from ..nodes.node import require
from ..reading.cells import text_key
from .step import ColumnStep, Step, are_all_texts


@dataclass(frozen=True)
class MergeCategories(ColumnStep):
    """All other values pass through, also those that training never saw."""

    kind = "merge"

    column: str
    values: tuple[str, ...]  # "" stands for the gaps
    into: str

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.column,)

    def describe(self) -> str:
        values = listed((value or "(blank)" for value in self.values), most=5)
        sentence = f"In '{self.column}', merge {values} into '{self.into}'"
        return sentence if self.name == self.column else f"{sentence}, as the column '{self.name}'"

    def renamed(self, old: str, new: str) -> Step:
        if old != self.column:
            return self
        return replace(self, column=new, name=new if self.name == old else self.name)

    def check(self) -> None:
        super().check()
        require(are_all_texts(self.values) and isinstance(self.into, str), "merged categories")

    def compute(self, frame: pd.DataFrame) -> pd.Series:
        texts = as_texts(column_values(frame[self.column], Term("column", self.column)))
        keys = {text_key(value) for value in self.values}
        merged = map_cells(lambda text: self.into if text_key(text) in keys else text, texts)
        if "" in keys:
            merged = np.where(pd.isna(texts), self.into, merged)
        return pd.Series(merged, index=frame.index, dtype=object)
