"""The steps that hold a formula: its text as typed, and the tree that is evaluated."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..answer import Array
from ..formulas.evaluation import evaluate_formula
from ..formulas.storing import tree_from_record, tree_to_record
from ..formulas.terms import FormulaError, Term, with_column_renamed
from ..formulas.values import as_type, values_column
from ..nodes.node import require
from .step import ColumnStep, RowStep, Step


class FormulaStep(Step):
    text: str
    tree: Term

    @property
    def reads(self) -> tuple[str, ...]:
        return self.tree.columns

    @property
    def one_line(self) -> str:
        return " ".join(line.strip() for line in self.text.strip().lstrip("=").splitlines())

    def renamed(self, old: str, new: str) -> Step:
        text, tree = with_column_renamed(self.text, self.tree, old, new)
        return replace(self, text=text, tree=tree)  # type: ignore[type-var]

    def to_record(self) -> dict[str, Any]:
        return {**super().to_record(), "tree": tree_to_record(self.tree)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Step:
        require(isinstance(record["text"], str), "a formula's text")
        return super().from_record({**record, "tree": tree_from_record(record["tree"])})


@dataclass(frozen=True)
class FormulaColumn(FormulaStep, ColumnStep):
    kind = "formula"

    text: str
    tree: Term

    def describe(self) -> str:
        return f"Compute '{self.name}' as {self.one_line}"

    def compute(self, frame: pd.DataFrame) -> pd.Series:
        try:
            return values_column(evaluate_formula(self.tree, frame), frame.index)
        except FormulaError as error:
            raise error.within(self.text) from None


@dataclass(frozen=True)
class FormulaFilter(FormulaStep, RowStep):
    kind = "where"

    text: str
    tree: Term

    def describe(self) -> str:
        return f"Keep rows where {self.one_line}"

    def keeps(self, frame: pd.DataFrame) -> Array:
        try:
            return as_type(evaluate_formula(self.tree, frame), "truth", "A filter")
        except FormulaError as error:
            raise error.within(self.text) from None
