"""The target's level in each bar of a column, and how sure that is."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workbench.model.insight.data.explore.scope import ExploredTarget
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_number

Z = 1.96  # for 95% intervals
MOST_CLASSES = 8
FEW_ROWS = 30
SMALL_BARS_REACH = 1  # how far they may stretch an axis, as a multiple of what the others need
BORROWED_ROWS = 2  # of the whole table's spread, since a few rows may agree by chance


class Measure(Enum):
    SHARE = auto()  # of the positive class
    SHARES = auto()  # of each of several classes
    MEAN = auto()
    RATE = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class TargetLevels:
    """The arrays are series × bars, with NaN for a bar in which no row has a target."""

    measure: Measure
    title: str
    series: list[str]  # one, unless there are several classes
    values: Array
    low: Array
    high: Array
    overall: Array  # of each series
    is_unsure: Array  # for each bar: it has few rows, or a few that outweigh the rest

    @property
    def are_shares(self) -> bool:
        return self.measure in (Measure.SHARE, Measure.SHARES)

    def show(self, value: float) -> str:
        return f"{show_number(100 * value, 3)}%" if self.are_shares else show_number(value)

    def describe(self, bar: int) -> list[str]:
        if np.isnan(self.values[0, bar]):
            return []
        return [
            f"{name}: {self.show(values[bar])} "
            f"(likely {self.show(low[bar])} to {self.show(high[bar])})"
            for name, values, low, high in zip(
                self.series, self.values, self.low, self.high, strict=True
            )
        ]

    def extent(self) -> tuple[float, float]:
        """What an axis should cover. A small bar may not squash the rest, and so may run off it."""
        sure = ~self.is_unsure if not self.is_unsure.all() else self.is_unsure
        ends = np.concatenate([self.low[0, sure], self.high[0, sure], self.overall])
        low = float(np.nanmin(ends))
        high = float(np.nanmax(ends))
        reach = np.inf if self.are_shares else SMALL_BARS_REACH * (high - low)
        low = float(np.clip(np.nanmin(self.values[0]), low - reach, low))
        high = float(np.clip(np.nanmax(self.values[0]), high, high + reach))
        return (low if self.measure is Measure.MEAN else min(0, low)), high


class _BarTotals:
    """Weighted totals for each bar."""

    def __init__(self, bars: Array, n_bars: int, weights: Array) -> None:
        self.bars = bars
        self.n_bars = n_bars
        self.weights = weights
        totals = self.sums(weights)
        self.totals = np.where(totals > 0, totals, np.nan)
        self.effective_rows = self.totals**2 / self.sums(weights**2)  # Kish's

    def sums(self, amounts: Array) -> Array:
        return np.bincount(self.bars, weights=amounts, minlength=self.n_bars)

    def means(self, y: Array) -> Array:
        return self.sums(self.weights * y) / self.totals


def target_levels(outcome: ExploredTarget, bar_of_row: Array, n_bars: int) -> TargetLevels:
    tally = _BarTotals(bar_of_row[outcome.rows], n_bars, outcome.weights)
    measure, title, targets = _what_is_shown(outcome)
    values = np.array([tally.means(y) for y in targets.values()])
    overall = np.array([np.average(y, weights=outcome.weights) for y in targets.values()])
    if outcome.class_names:
        low, high = _wilson_interval(values, tally.effective_rows)
    elif measure is Measure.RATE and outcome.y.min() >= 0:
        low, high = _rate_interval(values, tally, outcome.y, overall[0])
    else:
        low, high = _mean_interval(values, tally, outcome.y, overall[0])
    if outcome.weight_name:
        title += f", weighted by {outcome.weight_name}"
    return TargetLevels(
        measure=measure,
        title=title,
        series=list(targets),
        values=values,
        low=low,
        high=high,
        overall=overall,
        is_unsure=~(tally.effective_rows >= FEW_ROWS),
    )


def _what_is_shown(outcome: ExploredTarget) -> tuple[Measure, str, dict[str, Array]]:
    """The measure, its title, and what is averaged for each series."""
    if len(outcome.class_names) == 2:
        positive = f"“{outcome.class_names[outcome.positive]}”"
        title = f"Share of {positive} in {outcome.name}"
        return Measure.SHARE, title, {f"Share of {positive}": outcome.y == outcome.positive}
    if outcome.class_names:
        y, names = outcome.commonest_classes(MOST_CLASSES)
        targets = {name: y == position for position, name in enumerate(names)}
        return Measure.SHARES, f"Classes of {outcome.name}", targets
    if outcome.exposure_name:
        return Measure.RATE, f"{outcome.name} per {outcome.exposure_name}", {"Rate": outcome.y}
    return Measure.MEAN, f"Mean {outcome.name}", {"Mean": outcome.y}


def _wilson_interval(shares: Array, rows: Array) -> tuple[Array, Array]:
    pull = Z**2 / rows
    centre = (shares + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * shares * (1 - shares) + pull**2 / 4) / (1 + pull)
    return (centre - reach).clip(0, 1).round(12), (centre + reach).clip(0, 1)


def _rate_interval(
    rates: Array, tally: _BarTotals, y: Array, overall: float
) -> tuple[Array, Array]:
    """The quasi-Poisson score interval, which is not empty for a bar without a single claim."""
    dispersion = ((tally.weights * (y - overall)) ** 2).sum() / (overall * tally.weights.sum())
    pull = Z**2 * dispersion / tally.totals
    reach = np.sqrt(pull * rates + pull**2 / 4)
    return np.where(rates == 0, 0, rates + pull / 2 - reach), rates + pull / 2 + reach


def _mean_interval(
    means: Array, tally: _BarTotals, y: Array, overall: float
) -> tuple[Array, Array]:
    own = tally.sums(tally.weights * (y - means[0, tally.bars]) ** 2) / tally.totals
    whole = np.average((y - overall) ** 2, weights=tally.weights)
    rows = tally.effective_rows
    variance = (rows * own + BORROWED_ROWS * whole) / (rows - 1 + BORROWED_ROWS)
    reach = Z * np.sqrt(variance / rows)
    return np.maximum(means - reach, 0 if y.min() >= 0 else -np.inf), means + reach
