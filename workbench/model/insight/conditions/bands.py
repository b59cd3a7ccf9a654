"""A column cut into a few bands, and the spans of them that make short conditions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from workbench.data.table import Column
from workbench.model.insight.conditions.condition import ColumnWording, Condition
from workbench.runtime.answer import Array

# The tails are cut finer, since weight gathers there.
CUT_QUANTILES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
ROWS_FOR_CUTS = 20_000  # sorting every column of a large table would take seconds
FEW_VALUES = 12  # so many numbers each get a band
MOST_LEVELS = 250  # rarer categories share a band
BLANK = "(blank)"
RARE = "(rare values)"


class Span(NamedTuple):
    """The bands from `start` up to `stop`, or if `negated`, all the others."""

    start: int
    stop: int
    negated: bool = False

    def holds(self, codes: Array) -> Array:
        is_inside = (codes >= self.start) & (codes < self.stop)
        return ~is_inside if self.negated else is_inside


@dataclass(frozen=True, eq=False)
class Bands:
    """Of some rows of a column. The last band is for gaps."""

    column: Column
    rows: Array

    @property
    def count(self) -> int:
        raise NotImplementedError

    def name(self, band: int) -> str:
        raise NotImplementedError

    def spans(self) -> list[Span]:
        raise NotImplementedError

    def is_two_sided(self, _span: Span) -> bool:
        return False

    def _bands_of(self, values: Array) -> Array:
        raise NotImplementedError

    def _condition(self, span: Span) -> Condition:
        raise NotImplementedError

    @property
    def gap_band(self) -> int:
        return self.count - 1

    @cached_property
    def codes(self) -> Array:
        """Each row's band."""
        bands = self._bands_of(self.column.values[self.rows])
        return np.where(self.column.gaps()[self.rows], self.gap_band, bands).astype(np.uint8)

    def words(self, span: Span) -> str:
        return self._wording.phrase(self._condition(span)).text

    @cached_property
    def _wording(self) -> ColumnWording:
        return ColumnWording(self.column, self.rows)


class CategoryBands(Bands):
    """A band for each level, and then one for all rare levels."""

    @property
    def _levels(self) -> tuple[str, ...]:
        return self.column.levels[:MOST_LEVELS]

    @property
    def count(self) -> int:
        return len(self._levels) + 2

    def name(self, band: int) -> str:
        return (*self._levels, RARE, BLANK)[band]

    def spans(self) -> list[Span]:
        levels = [Span(level, level + 1) for level in range(len(self._levels))]
        spans = [*levels, Span(self.gap_band, self.count)]
        if len(levels) > 2:
            spans += [level._replace(negated=True) for level in levels]
        return spans

    def _bands_of(self, values: Array) -> Array:
        return np.minimum(values, len(self._levels))

    def _condition(self, span: Span) -> Condition:
        if span.start == self.gap_band:
            return Condition(feature=0, codes=frozenset(), gaps=True)
        codes = frozenset([span.start])
        if span.negated:
            codes = frozenset(range(len(self.column.levels))) - codes
        return Condition(feature=0, codes=codes, gaps=span.negated)


class NumberBands(Bands):
    """Of numbers or dates."""

    @cached_property
    def _edges(self) -> list[float]:
        """A band holds what is above its own edge, up to the next."""
        values = self.column.values[self.rows]
        return [-math.inf, *_cuts(_sampled(values[~np.isnan(values)])), math.inf]

    @property
    def count(self) -> int:
        return len(self._edges)

    def name(self, band: int) -> str:
        if band == self.gap_band:
            return BLANK
        return self._wording.phrase(self._condition(Span(band, band + 1))).says.removeprefix("is ")

    def spans(self) -> list[Span]:
        spans = [Span(*ends) for ends in combinations(range(self.count), 2)]
        return [*spans, Span(self.gap_band, self.count)]

    def is_two_sided(self, span: Span) -> bool:
        return span.start > 0 and span.stop < self.gap_band

    def _bands_of(self, values: Array) -> Array:
        bands = np.zeros(len(values), dtype=np.uint8)
        for edge in self._edges[1:-1]:  # with so few, this is faster than a search
            bands += values > edge
        return bands

    def _condition(self, span: Span) -> Condition:
        if span.start == self.gap_band:
            return Condition(feature=0, above=math.inf, gaps=True)
        return Condition(feature=0, above=self._edges[span.start], up_to=self._edges[span.stop])


def bands_of(column: Column, rows: Array) -> Bands:
    return CategoryBands(column, rows) if column.is_coded else NumberBands(column, rows)


def _sampled(values: Array) -> Array:
    """With the lowest and the highest, so that a rare flag keeps its band."""
    if len(values) <= ROWS_FOR_CUTS:
        return values
    drawn = np.random.default_rng(0).choice(values, ROWS_FOR_CUTS)
    return np.append(drawn, [values.min(), values.max()])


def _cuts(values: Array) -> list[float]:
    distinct = np.unique(values)
    if len(distinct) <= FEW_VALUES:
        return distinct[:-1].tolist()
    quantiles = np.unique(np.quantile(values, (0, *CUT_QUANTILES, 1), method="lower")).tolist()
    cuts = _rounded(quantiles, are_whole=bool((distinct == np.floor(distinct)).all()))
    lowest, *_, highest = quantiles
    if np.mean(values == lowest) >= CUT_QUANTILES[0]:  # such as all those who spent nothing
        cuts.add(lowest)
    if np.mean(values == highest) >= CUT_QUANTILES[0]:  # or all who are at a cap
        cuts.add(float(distinct[-2]))
    return sorted(cut for cut in cuts if lowest <= cut < highest)


def _rounded(quantiles: list[float], *, are_whole: bool) -> set[float]:
    """All but the ends, each as round a number as its distance from its neighbours allows."""
    distances = [high - low for low, high in pairwise(quantiles)]
    cuts = set()
    for position, quantile in enumerate(quantiles[1:-1]):
        room = min(distances[position : position + 2])
        decimals = -math.floor(math.log10(room))
        cuts.add(round(quantile, min(decimals, 0) if are_whole else decimals))
    return cuts
