"""How numbers or dates were spread in training, and whether new ones are spread alike."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.model.drift.findings import Band
from workbench.model.drift.shares import Judge, Shares
from workbench.model.drift.values import rounded
from workbench.runtime.answer import Array
from workbench.runtime.nodes.node import require

N_POINTS = 19
ROWS_PER_POINT = 5  # so that a small table's values are not all listed
N_BANDS = 8
LEAST_PASSED = 0.1  # of the rows, between the two medians
ROUND_STEPS = np.array([1, 2, 5, 10])

Show = Callable[[float], str]


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Of the values that are not gaps."""

    rows: int
    median: float
    last: float
    # Quantiles, and the rows below and up to each. The two counts differ where values are tied.
    points: list[float]
    below: list[int]
    up_to: list[int]
    # For drawing: round numbers, and the rows before, between and after them.
    edges: list[float]
    counts: list[int]
    is_discrete: bool  # if so, the edges are all the values that there were

    def __post_init__(self) -> None:
        require(len(self.points) == len(self.below) == len(self.up_to), "a column's quantiles")
        require(len(self.counts) == len(self.edges) + 1, "a column's ranges")
        values = [self.median, self.last, *self.points, *self.edges]
        require(np.isfinite(values).all(), "a column's values")
        counts = [*self.below, *self.up_to, *self.counts]
        require(0 <= min(counts) <= max(counts) <= self.rows, "a column's counts")

    @classmethod
    def of(cls, known: Array) -> Spread:
        """`known` is sorted, here and below."""
        n_points = min(N_POINTS, 1 + len(known) // ROWS_PER_POINT, len(known))
        points = np.unique(known[np.arange(1, n_points + 1) * len(known) // (n_points + 1)])
        distinct = known[np.diff(known, prepend=-np.inf) > 0]
        is_discrete = len(distinct) <= min(N_BANDS, 1 + len(known) // ROWS_PER_POINT)
        edges = distinct if is_discrete else _round_edges(known)
        return cls(
            rows=len(known),
            median=median_of(known),
            last=float(known[-1]) if len(known) else 0.0,
            points=points.tolist(),
            below=np.searchsorted(known, points, side="left").tolist(),
            up_to=np.searchsorted(known, points, side="right").tolist(),
            edges=edges.tolist(),
            counts=_counts_between(known, edges).tolist(),
            is_discrete=is_discrete,
        )

    def difference(self, known: Array, judge: Judge, show: Show) -> str:
        """Such as "is above 0 in 35% of rows, against 10% in training". Empty without any."""
        if not self.rows:
            return ""
        below = np.searchsorted(known, self.points, side="left")
        above = len(known) - np.searchsorted(known, self.points, side="right")
        shares = Shares.of_counts(
            np.append(self.below, self.rows - np.array(self.up_to)),
            np.append(below, above),
            rows_before=self.rows,
            rows_after=len(known),
        )
        clearest = judge.clearest(shares)
        if clearest is None:
            return ""
        if self.is_discrete and np.isin(known, self.edges).all():
            return self._value_difference(known, show)
        if self._has_shifted(known, show):
            way = "higher" if median_of(known) > self.median else "lower"
            medians = f"its median is {show(median_of(known))}, against {show(self.median)} before"
            return f"is {way} than in training: {medians}"
        return self._tail_difference(shares, clearest, show)

    def _tail_difference(self, shares: Shares, clearest: int, show: Show) -> str:
        """It names the side that has grown, so that the words point the way the values went."""
        is_upper, position = divmod(clearest, len(self.points))
        point = show(self.points[position])
        if shares.after[clearest] > shares.before[clearest]:
            return f"is {'above' if is_upper else 'below'} {point} in {shares.in_words(clearest)}"
        rest = shares._replace(before=1 - shares.before, after=1 - shares.after)
        return f"is {point} or {'less' if is_upper else 'more'} in {rest.in_words(clearest)}"

    def _value_difference(self, known: Array, show: Show) -> str:
        after = _counts_between(known, np.array(self.edges))
        shares = Shares.of_counts(
            np.array(self.counts[1:]), after[1:], rows_before=self.rows, rows_after=len(known)
        )
        most_grown = int(np.argmax(shares.after - shares.before))
        return f"is {show(self.edges[most_grown])} in {shares.in_words(most_grown)}"

    def _has_shifted(self, known: Array, show: Show) -> bool:
        """Whether the two medians tell the story."""
        median = median_of(known)
        passed = np.searchsorted(known, sorted([median, self.median]))
        is_outside = not known[0] <= self.median <= known[-1]
        has_moved = is_outside or passed[1] - passed[0] >= LEAST_PASSED * len(known)
        return bool(has_moved and show(median) != show(self.median))

    def bands(self, known: Array, show: Show, *, all_before: int, all_after: int) -> list[Band]:
        """The shares are of all rows, with the gaps."""
        if self.is_discrete:
            names = ["Other values", *map(show, self.edges)]
            after = np.searchsorted(known, self.edges, "right") - np.searchsorted(known, self.edges)
            after = np.append(len(known) - after.sum(), after)
        else:
            ranges = [f"{show(low)} to under {show(high)}" for low, high in pairwise(self.edges)]
            names = [f"Under {show(self.edges[0])}", *ranges, f"{show(self.edges[-1])} and over"]
            after = _counts_between(known, np.array(self.edges))
        return [
            Band(name, before=old / all_before, after=new / all_after)
            for name, old, new in zip(names, self.counts, after.tolist(), strict=True)
            if old or new
        ]


def sorted_known(values: Array) -> Array:
    return np.sort(values[np.isfinite(values)])


def median_of(known: Array) -> float:
    if not len(known):
        return 0.0
    return float(known[len(known) // 2] / 2 + known[(len(known) - 1) // 2] / 2)


def _round_edges(known: Array) -> Array:
    margin = len(known) // 50
    if known[margin] == known[-1 - margin]:
        margin = 0
    low = known[margin]
    high = known[-1 - margin]
    rough_step = high / N_BANDS - low / N_BANDS
    steps = ROUND_STEPS * 10.0 ** np.floor(np.log10(rough_step))
    step = steps[np.argmin(np.abs(np.log(steps / rough_step)))]
    return rounded(step * np.arange(np.floor(low / step) + 1, np.ceil(high / step) + 1))


def _counts_between(known: Array, edges: Array) -> Array:
    return np.diff(np.searchsorted(known, edges), prepend=0, append=len(known))
