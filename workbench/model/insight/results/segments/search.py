"""Searching for the segments in which a model is at its worst.

Of so many segments, some look bad by luck. So each is found in one half of the held-out rows, and
counts only if the other half, which the search has not seen, bears it out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.core.scope import current
from workbench.model.insight.conditions.bands import Bands, bands_of
from workbench.model.insight.conditions.clauses import Clause, Clauses, members_of, name_of
from workbench.model.insight.results.segments.flaws import TINY, Excess, Flaw, Flaws
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

FEWEST_TABLE_ROWS = 100
SEARCH_CELLS = 1_000_000  # rows × columns; a larger half is searched in a sample
FEWEST_SEARCH_ROWS = 2_000
FEWEST_ROWS = 10
SMALLEST_SHARE = 0.005
LARGEST_SHARE = 0.6  # beyond that it is no segment, but the model
TOLERANCE = 0.5  # of the least flaw that matters, so that a wide, mild one hides no sharp one
PAIR_CELLS = 10_000_000  # first conditions × rows × columns
FEWEST_FIRSTS = 4
MOST_FIRSTS = 150
MOST_SPOTS = 3
MOST_OVERLAP = 0.5  # of a spot's rows may be in worse ones
HALVES = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class Spot:
    name: str  # "Contract is Monthly and age is over 60"
    flaw: Flaw
    is_member: Array


class _Candidate(NamedTuple):
    merit: float
    tests: tuple[int, ...]  # positions among the clauses


class _Search:
    """In some of the rows."""

    def __init__(self, columns: Sequence[Bands], sample: Array) -> None:
        self._sample = sample
        self._clauses = Clauses(columns, sample)
        self._discount = np.sqrt(self._clauses.discount)  # a merit is the root of a likelihood
        self._fewest = max(FEWEST_ROWS, SMALLEST_SHARE * len(sample))

    def best(self, excess: Excess, is_taken: Array) -> list[Clause]:
        """One or two, or none if no segment has any excess."""
        values = (excess.values - TOLERANCE * excess.tolerated)[self._sample]
        # With its own square in the variance, one wild row cannot carry a segment.
        variances = (excess.variances[self._sample] + values**2) / 2
        terms = np.array([values, variances, np.ones(len(values))])
        is_free = ~is_taken[self._sample]

        merits, counts = self._merits(terms, is_free)
        singles = np.where(counts <= LARGEST_SHARE * len(values), merits, -np.inf)
        single = _Candidate(float(singles.max()), tests=(int(singles.argmax()),))
        pairs = [self._pair(first, terms, is_free) for first in self._firsts(merits)]
        if pairs:  # the first was chosen alone, and may end elsewhere beside the second
            pairs.append(self._pair(max(pairs).tests[1], terms, is_free))
        best = max([single, *pairs])
        if best.merit <= 0:
            return []
        return [self._clauses.clauses[test] for test in sorted(best.tests)]

    def _merits(self, terms: Array, is_member: Array) -> tuple[Array, Array]:
        """Of each clause within those rows, and how many of them it holds."""
        current().stop.check()
        clauses = self._clauses
        codes = clauses.flat_codes[is_member]
        by_band = [
            np.bincount(codes.ravel(), np.repeat(term, codes.shape[1]), clauses.band_count)
            for term in terms[:, is_member]
        ]
        totals, variances, counts = clauses.sums(np.array(by_band))
        merits = totals / np.sqrt(np.maximum(variances, TINY)) * self._discount
        return np.where(counts >= self._fewest, merits, -np.inf), counts

    def _firsts(self, merits: Array) -> list[int]:
        """The conditions to try with every second one: each column's best, then its next.

        A model evens out its errors along each column alone, so a poor one may still be of use.
        """
        tests = np.flatnonzero(np.isfinite(merits) & ~self._clauses.is_two_sided)
        tests = tests[np.lexsort((-merits[tests], self._clauses.column[tests]))]
        columns = self._clauses.column[tests]
        rank_in_column = np.arange(len(tests)) - np.searchsorted(columns, columns)
        affordable = max(FEWEST_FIRSTS, PAIR_CELLS // self._clauses.flat_codes.size)
        order = np.lexsort((-merits[tests], rank_in_column))
        return tests[order[: min(affordable, MOST_FIRSTS)]].tolist()

    def _pair(self, first: int, terms: Array, is_free: Array) -> _Candidate:
        clauses = self._clauses
        merits, counts = self._merits(terms, is_free & clauses.holds(first))
        merits[clauses.column == clauses.column[first]] = -np.inf
        merits[counts > LARGEST_SHARE * len(is_free)] = -np.inf
        merit = float(merits.max() * self._discount[first])
        return _Candidate(merit, tests=(first, int(merits.argmax())))


def searched_columns(run: Run, *, with_others: bool) -> list[str]:
    """The inputs, and the order in time. Others may only restate the target, so are on request."""
    problem = run.problem
    setup = problem.setup
    usual = {*problem.input_names, setup.time, setup.exposure}
    barred = {setup.target, setup.group, *setup.giving_target_away}
    return [
        column.name
        for column in problem.prepared_table.columns
        if column.type != "text"
        and (column.name in usual or (with_others and column.name not in barred))
    ]


def find_spots(run: Run, flaws: Flaws, names: Sequence[str]) -> list[Spot]:
    """By the columns of those names. The worst is first."""
    rows = run.problem.rows[run.rows]
    if not names or len(rows) < FEWEST_TABLE_ROWS:
        return []
    columns = [bands_of(run.problem.prepared_table.column(name), rows) for name in names]
    draws = np.random.default_rng(0)
    half_of_row = (draws.permutation(flaws.units.max() + 1) % HALVES)[flaws.units]
    most_rows = max(FEWEST_SEARCH_ROWS, SEARCH_CELLS // len(columns))
    spots: list[Spot] = []
    for half in np.unique(half_of_row):
        sample = draws.permutation(np.flatnonzero(half_of_row == half))[:most_rows]
        search = _Search(columns, np.sort(sample))
        for flaw in flaws.excesses:
            spots += _borne_out(search, flaws, flaw, is_unseen=half_of_row != half)
    return _distinct(spots, flaws)


def _borne_out(search: _Search, flaws: Flaws, flaw: Flaw, *, is_unseen: Array) -> Iterator[Spot]:
    """It ends at the first that is not, so that only one test can be a first false alarm."""
    is_taken = np.zeros(len(is_unseen), dtype=bool)
    for _ in range(MOST_SPOTS):
        clauses = search.best(flaws.excesses[flaw], is_taken)
        if not clauses:
            return
        is_member = members_of(clauses)
        is_witness = is_member & is_unseen & ~is_taken
        if not flaws.is_sure(flaw, is_witness, among=HALVES):
            return
        if flaws.matters(flaw, is_member):
            yield Spot(name=name_of(clauses), flaw=flaw, is_member=is_member)
        is_taken = is_taken | is_member


def _distinct(spots: list[Spot], flaws: Flaws) -> list[Spot]:
    """Without those that owe their flaw to the rows of a worse one."""
    kept: list[Spot] = []
    is_taken = np.zeros(len(flaws.units), dtype=bool)
    for spot in sorted(spots, key=lambda spot: -flaws.severity(spot.flaw, spot.is_member)):
        is_new = spot.is_member & ~is_taken
        if is_taken[spot.is_member].mean() > MOST_OVERLAP:
            continue
        if flaws.is_sure(spot.flaw, is_new, among=HALVES) and flaws.matters(spot.flaw, is_new):
            kept.append(spot)
            is_taken = is_taken | spot.is_member
    return kept[:MOST_SPOTS]
