"""Searching for the group of rows that holds most weight for its size.

A group is up to two conditions on inputs, and at most one on the target. Its merit rests on the
relative entropy between its share of the weight and its share of the rows. That peaks where a hard
group ends: leaving out hard rows lowers it, and so does taking in ordinary ones.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.model.insight.conditions.bands import Bands, Span
from workbench.model.insight.conditions.clauses import Clause, Clauses
from workbench.runtime.answer import Array

SEARCH_CELLS = 200_000  # rows × inputs; a larger table is searched in a sample
FEWEST_SEARCH_ROWS = 3_000
SMALLEST_SHARE = 0.01
FEWEST_ROWS = 10
LEAST_LIFT = 1.25  # share of weight ÷ share of rows
LOG_ODDS_AGAINST_CHANCE = 2.0  # beyond what the number of groups tried calls for
SIZE_POWER = 0.25  # merit is divided by the share of rows to this power: "most rows" says little
BEAM = 4  # first conditions, each on another column, that are tried with every second one
PER_OUTCOME = 0.9  # a condition on the target has to earn its words too
TINY = 1e-12


class Candidate(NamedTuple):
    merit: float
    outcome: int  # a position among the target's conditions, of which 0 is none
    tests: tuple[int, ...]  # positions among all inputs' conditions


def divergence(weight_share: Array, row_share: Array) -> Array:
    """0 unless the group is clearly heavy."""
    weight = np.clip(weight_share, TINY, 1 - TINY)
    rows = np.clip(row_share, TINY, 1 - TINY)
    entropy = weight * np.log(weight / rows) + (1 - weight) * np.log((1 - weight) / (1 - rows))
    return np.where(weight >= LEAST_LIFT * rows, entropy, 0)


def _outcomes(target: Bands) -> list[Span]:
    """Any target at all; then each class, or each low or high end of a number."""
    plain = [span for span in target.spans() if not span.negated and not target.is_two_sided(span)]
    return [Span(0, target.count), *plain]


class GroupSearch:
    """It holds what does not change with the weights. All bands are of the same rows."""

    def __init__(self, inputs: Sequence[Bands], target: Bands) -> None:
        row_count = len(target.rows)
        size = min(row_count, max(FEWEST_SEARCH_ROWS, SEARCH_CELLS // len(inputs)))
        self._sample = np.sort(np.random.default_rng(0).choice(row_count, size, replace=False))
        self._smallest = max(SMALLEST_SHARE, FEWEST_ROWS / row_count)
        self._inputs = Clauses(inputs, self._sample)
        self._target = target
        self._target_codes = target.codes[self._sample]
        self._outcomes = _outcomes(target)
        target_bands = np.arange(target.count)
        self._outcome_bands = np.array([outcome.holds(target_bands) for outcome in self._outcomes])
        self._outcome_discount = np.full(len(self._outcomes), PER_OUTCOME)
        self._outcome_discount[0] = 1
        offsets = self._target_codes.astype(np.int64) * self._inputs.band_count
        self._joint_codes = (self._inputs.flat_codes + offsets[:, None]).ravel()
        self._even = np.full(size, 1 / size)
        self._rows_by_outcome = self._by_outcome(self._even)
        self._rows_by_test = self._by_outcome_and_test(self._even)

    def best(self, weights: Array, is_taken: Array, *, by_chance: float) -> list[Clause]:
        """Empty if no group is heavy. Rows that are taken count as rows, but add no weight."""
        sampled = weights[self._sample]
        sampled = np.where(is_taken[self._sample], 0, sampled / max(sampled.sum(), TINY))
        least = [self.least_divergence(tests, by_chance) for tests in range(3)]
        singles = self._best_singles(sampled, least[1])
        pairs = [self._with_second_test(single, sampled, least[2]) for single in singles]
        if pairs:
            # The first condition was chosen alone, and may end elsewhere beside the second.
            best_pair = max(pairs)
            second_alone = best_pair._replace(tests=best_pair.tests[1:])
            pairs.append(self._with_second_test(second_alone, sampled, least[2]))
        best = max([self._best_outcome(sampled, least[0]), *singles, *pairs])
        if best.merit <= 0:
            return []
        clauses = [self._inputs.clauses[test] for test in sorted(best.tests)]
        if best.outcome:
            clauses.append(Clause(self._target, self._outcomes[best.outcome]))
        return clauses

    def least_divergence(self, tests: int, by_chance: float) -> float:
        """More than the luckiest of all groups of so many conditions on inputs would have.

        `by_chance` is the weights' variance over their count: the more they vary, the more easily
        a few heavy rows make any group look heavy.
        """
        candidates = len(self._outcomes) * len(self._inputs.clauses) ** tests
        return by_chance * (math.log(candidates) + LOG_ODDS_AGAINST_CHANCE)

    def _merit(self, weight_share: Array, row_share: Array, least: float) -> Array:
        is_large = row_share >= self._smallest - TINY
        is_possible = is_large & (weight_share >= LEAST_LIFT * row_share)
        rows = row_share[is_possible]
        found = divergence(weight_share[is_possible], rows)
        merit = np.zeros(weight_share.shape)
        merit[is_possible] = np.where(found >= least, found / rows**SIZE_POWER, 0)
        return merit

    def _by_outcome(self, weights: Array) -> Array:
        band_count = self._outcome_bands.shape[1]
        return self._outcome_bands @ np.bincount(self._target_codes, weights, minlength=band_count)

    def _by_outcome_and_test(self, weights: Array) -> Array:
        shape = (self._outcome_bands.shape[1], self._inputs.band_count)
        by_cell = np.repeat(weights, self._inputs.flat_codes.shape[1])
        by_band = np.bincount(self._joint_codes, by_cell, minlength=math.prod(shape))
        return self._inputs.sums(self._outcome_bands @ by_band.reshape(shape))

    def _best_outcome(self, weights: Array, least: float) -> Candidate:
        merits = self._merit(self._by_outcome(weights), self._rows_by_outcome, least)
        return Candidate(float(merits.max()), outcome=int(merits.argmax()), tests=())

    def _best_singles(self, weights: Array, least: float) -> list[Candidate]:
        """A group that is too mild to report may still hold one that is not."""
        weight_share = self._by_outcome_and_test(weights)
        row_share = self._rows_by_test
        excess = np.where(row_share >= self._smallest - TINY, weight_share - row_share, 0)
        promise = excess / np.sqrt(np.maximum(row_share * (1 - row_share), TINY))
        merits = self._merit(weight_share, row_share, least)
        merits *= self._outcome_discount[:, None] * self._inputs.discount
        ranking = merits + TINY * promise
        outcomes = ranking.argmax(axis=0)
        by_test = ranking.max(axis=0)
        singles = []
        for _ in range(BEAM):
            test = int(by_test.argmax())
            if by_test[test] <= 0:
                break
            outcome = int(outcomes[test])
            singles.append(Candidate(float(merits[outcome, test]), outcome, tests=(test,)))
            by_test[self._inputs.column == self._inputs.column[test]] = 0
        return singles

    def _with_second_test(self, single: Candidate, weights: Array, least: float) -> Candidate:
        inputs = self._inputs
        (first,) = single.tests
        is_member = inputs.holds(first) & self._outcomes[single.outcome].holds(self._target_codes)
        codes = inputs.flat_codes[is_member].ravel()
        by_cell = np.repeat(weights[is_member], inputs.flat_codes.shape[1])
        weight_share = inputs.sums(np.bincount(codes, by_cell, minlength=inputs.band_count))
        row_share = inputs.sums(np.bincount(codes, minlength=inputs.band_count)) / len(weights)
        merits = self._merit(weight_share, row_share, least) * inputs.discount
        merits *= inputs.discount[first] * self._outcome_discount[single.outcome]
        merits[inputs.column == inputs.column[first]] = 0
        return Candidate(float(merits.max()), single.outcome, tests=(first, int(merits.argmax())))
