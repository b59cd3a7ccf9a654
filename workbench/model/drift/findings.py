"""What comparing a new file with the training rows found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from workbench.runtime.errors import counted, listed

MOST_NOTICES = 5
FEW_ROWS = 50


class Change(Enum):
    """In the order of listing."""

    DRIFTED = "Differs"
    MOVED_ON = "Later"  # as dates do in any newer file
    NONE = "Alike"


class Band(NamedTuple):
    """A range or a category, and the share of rows in it."""

    name: str
    before: float
    after: float


class DriftFinding(NamedTuple):
    change: Change
    says: str
    find_bands: Callable[[], list[Band]]  # few columns' bands are ever drawn
    measure: str = ""  # what the bands are of, if not the column's own values

    @property
    def bands(self) -> list[Band]:
        return self.find_bands()


@dataclass(frozen=True, kw_only=True)
class ColumnDrift:
    column: str
    influence: float  # its share of what all inputs do to the predictions
    finding: DriftFinding


@dataclass(frozen=True, kw_only=True)
class Drift:
    columns: list[ColumnDrift]  # by their change, and then the most influential first
    rows: int
    filters: list[str]  # the steps that chose the training rows, in words

    def with_change(self, change: Change) -> list[ColumnDrift]:
        return [column for column in self.columns if column.finding.change is change]

    @property
    def drifted(self) -> list[ColumnDrift]:
        return self.with_change(Change.DRIFTED)

    @property
    def verdict(self) -> str:
        drifted = [column.column for column in self.drifted]
        if drifted:
            verb = "differs" if len(drifted) == 1 else "differ"
            return (
                f"{len(drifted):,} of {counted(len(self.columns), 'input')} {verb} from training: "
                f"{listed(drifted)}. Check the file; if the change is real, train "
                f"again on newer rows. {self._filter_note}"
            ).strip()
        words = "No input differs from training enough to matter."
        if self.with_change(Change.MOVED_ON):
            words = "Time has moved on. No other input differs from training enough to matter."
        if self.rows < FEW_ROWS:
            words += f" With {counted(self.rows, 'row')}, only a large change would show."
        return words

    @property
    def notices(self) -> list[str]:
        drifted = self.drifted
        notices = [column.finding.says for column in drifted[:MOST_NOTICES]]
        if others := [column.column for column in drifted[MOST_NOTICES:]]:
            notices.append(f"Also unlike the training rows: {listed(others, most=10)}.")
        if drifted and self.filters:
            notices.append(self._filter_note)
        return notices + [column.finding.says for column in self.with_change(Change.MOVED_ON)]

    @property
    def _filter_note(self) -> str:
        if not self.filters:
            return ""
        return (
            f"Training used only some rows ({'; '.join(self.filters)}), "
            "but the whole file is scored and compared."
        )


def finding_of(
    column: str, differences: list[str], find_bands: Callable[[], list[Band]], *, measure: str = ""
) -> DriftFinding:
    """Each difference continues a sentence that starts with the column, or is empty."""
    found = [difference for difference in differences if difference]
    if not found:
        says = f"'{column}' does not differ from training enough to matter."
        return DriftFinding(change=Change.NONE, says=says, find_bands=find_bands, measure=measure)
    says = f"'{column}' {'. It also '.join(found)}."
    return DriftFinding(change=Change.DRIFTED, says=says, find_bands=find_bands, measure=measure)
