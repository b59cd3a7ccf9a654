"""Whether some held-out rows fare worse than their own predictions would lead one to expect.

Rows near an even chance, and dear houses, have larger errors under the best of models. So each row
is set beside the rows that got a similar prediction, and not beside the whole table.
"""

from __future__ import annotations

import math
from enum import Enum, auto
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from workbench.evaluation.comparison import independent_units
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Array

FALSE_ALARMS = 0.04  # the chance of any, over all that is tested at once
ROWS_PER_BIN = 100  # of similar predictions
FEWEST_BINS = 4
MOST_BINS = 20
LEAST_CHANCE = 1e-3
LEAST_SHARE = 0.25  # of the overall error or variance; a bin may have had no rare event yet
# Smaller flaws are not worth a word, however sure they are.
LEAST_LOG_ODDS = 0.4  # such as 60% for 50%, or 3% for 2%
LEAST_BIAS = 0.25  # of the typical error
LEAST_EXTRA_ERROR = 0.25
TINY = 1e-300


class Flaw(Enum):
    HIGH = auto()
    LOW = auto()
    ERRORS = auto()  # larger or more often, in either direction


class Gauge(Enum):
    """What is set beside the actual, to tell whether the model runs high or low."""

    NUMBER = auto()
    CHANCE = auto()  # of the positive class
    CONFIDENCE = auto()  # in the likeliest of several classes
    QUANTILE = auto()  # the share of actual values above their prediction


class Excess(NamedTuple):
    """Each row's evidence of a flaw. Without the flaw, its expectation is 0."""

    values: Array
    variances: Array  # as among rows with similar predictions
    tolerated: Array  # the value that the least flaw worth a word would give

    def opposite(self) -> Excess:
        return self._replace(values=-self.values)

    def weighted(self, weights: Array) -> Excess:
        return Excess(
            values=weights * self.values,
            variances=weights**2 * self.variances,
            tolerated=weights * self.tolerated,
        )


class Means(NamedTuple):
    """Of a segment. For classes, an error is the share of wrong answers."""

    predicted: float
    actual: float
    error: float
    usual_error: float  # of rows with similar predictions


class _Similar:
    """What is usual at a row's prediction: a straight line within each bin of predictions."""

    def __init__(self, predictions: Array, weights: Array) -> None:
        n_bins = int(np.clip(len(predictions) // ROWS_PER_BIN, FEWEST_BINS, MOST_BINS))
        edges = np.quantile(predictions, np.arange(1, n_bins) / n_bins)
        self._bins = np.searchsorted(edges, predictions)
        self._weights = weights
        self._totals = np.maximum(np.bincount(self._bins, weights), TINY)
        self._offsets = predictions - self._bin_means(predictions)
        self._spreads = np.maximum(self._bin_means(self._offsets**2), TINY)

    def _bin_means(self, values: Array) -> Array:
        return (np.bincount(self._bins, self._weights * values) / self._totals)[self._bins]

    def usual(self, values: Array) -> Array:
        means = self._bin_means(values)
        slopes = self._bin_means(self._offsets * (values - means)) / self._spreads
        return means + slopes * self._offsets

    def usual_size(self, sizes: Array) -> Array:
        """Above zero."""
        least = LEAST_SHARE * np.average(sizes, weights=self._weights)
        return np.maximum(self.usual(sizes), max(least, TINY))


class Flaws:
    """Of a run. Its arrays, and the masks that it takes, follow `run.rows`."""

    def __init__(self, run: Run) -> None:
        n_rows = len(run.rows)
        weights = run.weights
        self.weights = np.ones(n_rows) if weights is None else weights / weights.max()
        # A dozen periods, as an interval has, would be too few for any segment to stand out.
        self.units = independent_units(run.problem.data, run.rows, periods=2 * math.isqrt(n_rows))
        self.gauge, self._predicted, self._actual = _gauged(run)
        if run.problem.data.n_classes:
            excesses = self._of_classes(run)
        else:
            excesses = self._of_numbers(run)
        self.excesses = {flaw: excess.weighted(self.weights) for flaw, excess in excesses.items()}

    def _of_classes(self, run: Run) -> dict[Flaw, Excess]:
        """Probabilities that are off everywhere are no flaw of a segment, so they are mended."""
        chances = _Similar(self._predicted, self.weights).usual(self._actual)
        chances = chances.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
        high = _excess_chance(chances, self._actual)
        labels = run.result.answer.predictions
        is_answered = labels != ABSTAIN
        self._errors = is_answered & (labels != run.y)
        if self.gauge is Gauge.CONFIDENCE:  # to be right more often than it thinks is no flaw
            self._usual_errors = np.where(is_answered, 1 - chances, 0)
            return {Flaw.HIGH: high}

        if_answered = np.where(labels == run.problem.positive, 1 - chances, chances)
        self._usual_errors = np.where(is_answered, if_answered, 0)
        # The squared error less its expectation (Spiegelhalter 1986).
        lever = 2 * chances - 1
        errors = Excess(
            values=lever * high.values,
            variances=lever**2 * high.variances,
            tolerated=LEAST_EXTRA_ERROR * high.variances,
        )
        return {Flaw.HIGH: high, Flaw.LOW: high.opposite(), Flaw.ERRORS: errors}

    def _of_numbers(self, run: Run) -> dict[Flaw, Excess]:
        predictions = run.result.answer.predictions
        similar = _Similar(predictions, self.weights)
        misses = predictions - run.y
        self._errors = np.abs(misses)
        self._usual_errors = similar.usual_size(self._errors)

        def in_usual_errors(values: Array, tolerated: float) -> Excess:
            scaled = values / self._usual_errors
            scaled -= np.average(scaled, weights=self.weights)
            return Excess(scaled, similar.usual_size(scaled**2), np.full(len(scaled), tolerated))

        if self.gauge is Gauge.QUANTILE:
            overall = np.average(self._actual, weights=self.weights)
            high = _excess_chance(np.full(len(misses), overall), self._actual)
        else:
            high = in_usual_errors(misses, LEAST_BIAS)
        errors = in_usual_errors(self._errors - similar.usual(self._errors), LEAST_EXTRA_ERROR)
        return {Flaw.HIGH: high, Flaw.LOW: high.opposite(), Flaw.ERRORS: errors}

    def means(self, is_member: Array) -> Means:
        def mean(values: Array) -> float:
            return float(np.average(values[is_member], weights=self.weights[is_member]))

        return Means(
            predicted=mean(self._predicted),
            actual=mean(self._actual),
            error=mean(self._errors),
            usual_error=mean(self._usual_errors),
        )

    def severity(self, flaw: Flaw, is_member: Array) -> float:
        """To rank segments by. Unlike sureness, it keeps growing with the size of the errors."""
        excess = self.excesses[flaw]
        return excess.values[is_member].sum() / math.sqrt(excess.variances[is_member].sum() + TINY)

    def _sureness(self, flaw: Flaw, is_member: Array) -> float:
        """In standard errors. Their own spread is believed only where it is the larger."""
        excess = self.excesses[flaw]
        by_unit = np.bincount(self.units[is_member], excess.values[is_member])
        variance = max(by_unit @ by_unit, excess.variances[is_member].sum(), TINY)
        return float(by_unit.sum() / math.sqrt(variance))

    def is_sure(self, flaw: Flaw, is_member: Array, *, among: int) -> bool:
        """`among` is the number of segments that are tested, each for every flaw."""
        chance = FALSE_ALARMS / (among * len(self.excesses))
        return self._sureness(flaw, is_member) >= NormalDist().inv_cdf(1 - chance)

    def matters(self, flaw: Flaw, is_member: Array) -> bool:
        """Whether it is large enough, both as evidence and in the figures that are shown."""
        excess = self.excesses[flaw]
        if excess.values[is_member].sum() <= excess.tolerated[is_member].sum():
            return False
        means = self.means(is_member)
        if flaw is Flaw.ERRORS:
            return means.error >= (1 + LEAST_EXTRA_ERROR) * means.usual_error
        gap = means.predicted - means.actual
        if self.gauge is Gauge.NUMBER:
            least = LEAST_BIAS * means.usual_error
        else:
            least = LEAST_LOG_ODDS * means.actual * (1 - means.actual) / 2
        return gap > least if flaw is Flaw.HIGH else gap < -least


def _gauged(run: Run) -> tuple[Gauge, Array, Array]:
    """With each row's predicted and actual one."""
    values = run.result.answer.values
    y = run.y
    n_classes = run.problem.data.n_classes
    if n_classes == 2:
        positive = run.problem.positive
        return Gauge.CHANCE, values[:, positive], (y == positive).astype(float)
    if n_classes:
        return Gauge.CONFIDENCE, values.max(axis=1), (y == values.argmax(axis=1)).astype(float)
    if run.predicted_quantile is None:
        return Gauge.NUMBER, values[:, 0], y
    meant_above = np.full(len(y), 1 - run.predicted_quantile)
    return Gauge.QUANTILE, meant_above, (y > values[:, 0]).astype(float)


def _excess_chance(chances: Array, happened: Array) -> Excess:
    variances = chances * (1 - chances)
    return Excess(chances - happened, variances, tolerated=LEAST_LOG_ODDS * variances)
