"""One column as bars: how many rows each holds, which they are, and the target among them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.data.table import Column
from workbench.model.insight.data.explore.bins import Bars, date_bins, level_bins, number_bins
from workbench.model.insight.data.explore.levels import TargetLevels, target_levels
from workbench.model.insight.data.explore.ranking import show_share
from workbench.model.insight.data.explore.scope import ExploredRows
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.figures import show_cell
from workbench.runtime.reading.dates import date_text

GAPS = "(gaps)"
NO_BAR = -1


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    name: str
    axis_title: str
    facts: str
    has_names: bool  # its bars are categories, not steps along an axis
    bars: list[str]
    ticks: list[tuple[float, str]]  # without one for the gaps
    open_ticks: list[tuple[float, str]]  # these matter more, where not all fit
    has_gaps: bool  # they are the last bar
    counts: Array
    bar_of_row: Array  # for each of the table's rows; NO_BAR if it is not explored
    levels: TargetLevels | None
    why_no_levels: str

    def count_among(self, rows: Array) -> Array:
        bars = self.bar_of_row[rows]
        return np.bincount(bars[bars != NO_BAR], minlength=len(self.bars))

    def selection_after_click(self, bar: int, selected: Array, *, adds: bool) -> Array:
        """A second click takes the bar's rows out again."""
        is_in_bar = self.bar_of_row == bar
        already = is_in_bar[selected]
        is_all_selected = already.sum() == self.counts[bar]
        if is_all_selected and (adds or already.all()):
            return selected[~already]
        rows = np.flatnonzero(is_in_bar)
        return np.concatenate([rows, selected[~already]]) if adds else rows

    def describe(self, bar: int) -> list[str]:
        count = int(self.counts[bar])
        rows = f"{counted(count, 'row')} ({show_share(count / self.counts.sum())})"
        return [self.bars[bar], rows, *(self.levels.describe(bar) if self.levels else ())]

    def figures(self) -> tuple[list[str], list[Array]]:
        """The names and columns of a table with a line for each bar."""
        names = [self.axis_title, "rows"]
        columns = [np.array(self.bars, dtype=object), self.counts]
        if levels := self.levels:
            for position, series in enumerate(levels.series):
                names += [series, f"{series}, low", f"{series}, high"]
                columns += [levels.values[position], levels.low[position], levels.high[position]]
        return names, columns


def profile_column(scope: ExploredRows, name: str) -> Profile:
    column = scope.table.by_name[name]
    is_gap = column.gaps()[scope.rows]
    filled = scope.rows[~is_gap]
    values = column.values[filled]
    bins = _bins(column, values)
    bars = [*bins.names, GAPS] if is_gap.any() else bins.names
    bar_of_row = np.full(scope.table.rows, NO_BAR, dtype=np.int16)
    bar_of_row[filled] = bins.bar_of_value
    bar_of_row[scope.rows[is_gap]] = len(bins.names)

    levels = None
    why_no_levels = scope.why_no_outcome
    if name == scope.setup.target:
        why_no_levels = why_no_levels or "This is the target. Choose a column to set it against."
    elif scope.outcome is not None:
        levels = target_levels(scope.outcome, bar_of_row, len(bars))
    return Profile(
        name=name,
        axis_title=_axis_title(column, bins),
        facts=_facts(column, values, gaps=int(is_gap.sum())),
        has_names=column.type == "category",
        bars=bars,
        ticks=bins.ticks,
        open_ticks=list(bins.open_ticks),
        has_gaps=bool(is_gap.any()),
        counts=np.bincount(bar_of_row[scope.rows], minlength=len(bars)),
        bar_of_row=bar_of_row,
        levels=levels,
        why_no_levels=why_no_levels,
    )


def _bins(column: Column, values: Array) -> Bars:
    if not len(values):
        return Bars(np.arange(0), names=[], ticks=[])
    if column.type == "category":
        return level_bins(values, column.levels)
    if column.type == "text":
        lengths = np.array([len(level) for level in column.levels], dtype=float)
        return number_bins(lengths[values])
    return date_bins(values) if column.type == "date" else number_bins(values)


def _axis_title(column: Column, bins: Bars) -> str:
    remarks = []
    if column.type == "text":
        remarks.append("length in characters")
    elif column.percent_signs:
        remarks.append("%")
    elif column.clock:
        remarks.append("hours")
    elif column.unit:
        remarks.append(column.unit)
    if bins.has_uneven_steps:
        remarks.append("in growing steps")
    return f"{column.name} ({', '.join(remarks)})" if remarks else column.name


def _facts(column: Column, values: Array, *, gaps: int) -> str:
    facts = []
    if column.is_coded:
        distinct = np.count_nonzero(np.bincount(values))
        nouns = ("category", "categories") if column.type == "category" else ("different text",)
        facts.append(counted(int(distinct), *nouns))
    elif len(values) and column.type == "date":
        facts.append(f"{date_text(values.min())} to {date_text(values.max())}")
    elif len(values):
        facts.append(f"{show_cell(values.min())} to {show_cell(values.max())}")
        facts.append(f"median {show_cell(float(np.median(values)))}")
        facts.append(f"mean {show_cell(values.mean(), digits=4)}")
    facts.append(counted(gaps, "gap") if gaps else "no gaps")
    return " · ".join(facts)
