"""Leaving out rows that repeat an earlier one."""

from __future__ import annotations

from dataclasses import dataclass, replace

import pandas as pd

from ..answer import Array
from ..errors import listed
from .step import RowStep, Step


@dataclass(frozen=True)
class DropRepeats(RowStep):
    """The first of each kind stays. A gap equals a gap."""

    kind = "drop_repeats"

    columns: tuple[str, ...] = ()  # none stands for all

    @property
    def reads(self) -> tuple[str, ...]:
        return self.columns

    @property
    def reads_every_column(self) -> bool:
        return not self.columns

    def describe(self) -> str:
        where = f"in {listed(self.columns, most=6)}" if self.columns else "in every column"
        return f"Drop rows that repeat an earlier one {where}"

    def renamed(self, old: str, new: str) -> Step:
        return replace(self, columns=tuple(new if name == old else name for name in self.columns))

    def keeps(self, frame: pd.DataFrame) -> Array:
        return ~frame.duplicated(subset=list(self.columns) or None).to_numpy()
