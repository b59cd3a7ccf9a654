"""Some rows' predictions, each as a base and a part for every input column."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.runtime.answer import Array
from workbench.runtime.state import TargetColumn

BASE = "base"


@dataclass(frozen=True, eq=False, kw_only=True)
class Contributions:
    """A row's `base` and `values` sum to its number, or to the probability of its `classes`."""

    target: TargetColumn
    names: list[str]  # of the inputs
    base: Array  # per row, NaN where there is no prediction
    values: Array  # rows × inputs
    classes: Array | None  # per row: the positive class or, among more than two, the predicted
    is_sampled: bool  # whether any of the model had to be
    notices: tuple[str, ...] = ()

    @property
    def totals(self) -> Array:
        return self.base + self.values.sum(axis=1)

    @property
    def columns(self) -> dict[str, Array]:
        """For a file. An input that is itself named "base" gives way."""
        renamed = BASE
        while renamed == BASE or renamed in self.names:
            renamed += "_input"
        names = [renamed if name == BASE else name for name in self.names]
        return {BASE: self.base} | dict(zip(names, self.values.T, strict=True))

    def take(self, rows: Array) -> Contributions:
        classes = None if self.classes is None else self.classes[rows]
        return replace(self, base=self.base[rows], values=self.values[rows], classes=classes)

    def only_raising(self) -> Contributions:
        """They no longer sum to the prediction."""
        return replace(self, values=np.maximum(self.values, 0))

    def largest(self, count: int, rows: slice = slice(None)) -> Array:
        """Rows × at most `count` positions of inputs, by size whichever their sign."""
        return np.argsort(-np.abs(self.values[rows]), axis=1, kind="stable")[:, :count].copy()
