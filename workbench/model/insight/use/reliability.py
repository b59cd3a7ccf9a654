"""Whether a run's held-out probabilities come true as often as they say."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.evaluation.diagnostics import CALIBRATION_BINS, even_groups, group_means
from workbench.model.insight.use.campaign_wording import show_chance
from workbench.model.training.run import Run, calibration_node
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted

FEWEST_ROWS_IN_A_BIN = 25
FEWEST_BINS = 2
RISK = 0.05  # that an interval misses, and that sound probabilities are called off in any bin
LEAST_GAP = 0.03  # that matters to anyone
LEAST_GAP_IF_RARE = 0.25  # as a share of the rarer outcome's rate in all rows
VAGUE_WIDTH = 0.3  # of an interval that could hide almost anything
FEWEST_HITS = 30
FAR_ODDS = 1.5  # the ratio between those that were given and those that were found
ADVICE = "Tick Calibrate, under Use › Probabilities, to correct them."


@dataclass(frozen=True, eq=False, kw_only=True)
class ChanceBins:
    """Held-out rows, from the least likely to the most. Each array has a figure for every bin."""

    given: Array  # the mean probability
    came_true: Array
    low: Array  # of a 95% interval around `came_true`
    high: Array
    n_rows: Array
    is_off: Array  # by more than luck explains, and by enough to matter
    bin_of_row: Array  # for each held-out row

    @property
    def worst_gap(self) -> float:
        """Among the bins that are off."""
        return float(np.abs(self.came_true - self.given)[self.is_off].max(initial=0))

    @property
    def is_far_off(self) -> bool:
        odds_given = self.given * (1 - self.came_true)  # both times one factor, so as not to divide
        odds_found = self.came_true * (1 - self.given)
        is_far = np.maximum(odds_given, odds_found) > FAR_ODDS * np.minimum(odds_given, odds_found)
        return bool((self.is_off & is_far).any())

    @property
    def is_vague(self) -> bool:
        hits = self.came_true @ self.n_rows
        is_rare = min(hits, self.n_rows.sum() - hits) < FEWEST_HITS
        return bool(is_rare or (self.high - self.low).max() > VAGUE_WIDTH)

    @property
    def example(self) -> int:
        """The bin that is furthest off, or else the likeliest."""
        if not self.is_off.any():
            return len(self.given) - 1
        return int(np.where(self.is_off, np.abs(self.came_true - self.given), 0).argmax())


@dataclass(frozen=True, eq=False, kw_only=True)
class Reliability:
    position: int  # of the class
    hit_name: str  # such as "Churn = Yes"
    bins: ChanceBins
    before: ChanceBins | None  # without calibration, if the run has any
    rows: Array  # the table row of each held-out row

    @property
    def highest(self) -> float:
        """Of all that there is to draw."""
        drawn = [bins for bins in (self.bins, self.before) if bins is not None]
        return float(max(max(bins.given.max(), bins.high.max()) for bins in drawn))

    def rows_in(self, bin_position: int) -> Array:
        return self.rows[self.bins.bin_of_row == bin_position]


def _effective_rows(run: Run, bins: Array, surprises: Array) -> Array:
    """Unequal weights, and rows of one group that turn out alike, tell less than their number."""
    weights = np.ones(len(bins)) if run.weights is None else run.weights
    n_rows = np.bincount(bins, weights) ** 2 / np.bincount(bins, weights**2)
    groups = run.problem.data.groups
    if groups is None:
        return n_rows
    _, group_of_row = np.unique(groups[run.rows], return_inverse=True)
    by_group = np.zeros((len(n_rows), group_of_row.max() + 1))
    np.add.at(by_group, (bins, group_of_row), weights * surprises)
    apart = np.bincount(bins, (weights * surprises) ** 2)
    together = np.maximum((by_group**2).sum(axis=1), apart)
    return n_rows * np.divide(apart, together, out=np.ones(len(apart)), where=apart > 0)


def _exact_interval(shares: Array, n_rows: Array, risk: float) -> tuple[Array, Array]:
    """Clopper and Pearson's, since a normal curve would cry wolf at one hit among rare events."""
    from scipy.special import betaincinv  # slow to import, so it stays out of start-up

    hits = shares * n_rows
    misses = n_rows - hits
    low = np.where(hits > 0, betaincinv(hits, misses + 1, risk / 2), 0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - risk / 2), 1)
    return low, high


def _chance_bins(run: Run, chances: Array, position: int) -> ChanceBins:
    is_hit = run.y == position
    weights = run.weights
    n_bins = int(np.clip(len(chances) // FEWEST_ROWS_IN_A_BIN, FEWEST_BINS, CALIBRATION_BINS))
    bins = even_groups(chances, weights, n_bins)
    given = group_means(chances, bins, weights)
    came_true = group_means(is_hit, bins, weights)
    n_rows = _effective_rows(run, bins, surprises=is_hit - chances)
    low, high = _exact_interval(came_true, n_rows, RISK)

    n_classes = run.problem.data.n_classes
    n_looks = len(given) * (1 if n_classes == 2 else n_classes)
    least, most = _exact_interval(came_true, n_rows, RISK / n_looks)
    rate = np.average(is_hit, weights=weights)
    least_gap = min(LEAST_GAP, LEAST_GAP_IF_RARE * min(rate, 1 - rate))
    matters = np.abs(came_true - given) > least_gap
    return ChanceBins(
        given=given,
        came_true=came_true,
        low=low,
        high=high,
        n_rows=np.bincount(bins),
        is_off=matters & ((given < least) | (given > most)),
        bin_of_row=bins,
    )


def _telling_class(run: Run) -> int:
    """The positive class of two. Of more, the one that is furthest off, or else the commonest."""
    data = run.problem.data
    if data.n_classes == 2:
        return run.problem.positive
    gaps = [
        _chance_bins(run, chances, position).worst_gap
        for position, chances in enumerate(run.result.answer.values.T)
    ]
    return int(np.argmax(gaps)) if any(gaps) else data.commonest_class


def reliability_of(run: Run, position: int | None = None) -> Reliability:
    """For the class at that position, or else for the one that tells most."""
    if position is None:
        position = _telling_class(run)
    before = None
    if calibration_node(run.model) is not None:
        before = _chance_bins(run, run.result.as_learned.values[:, position], position)
    return Reliability(
        position=position,
        hit_name=f"{run.problem.setup.target} = {run.problem.class_names[position]}",
        bins=_chance_bins(run, run.result.answer.values[:, position], position),
        before=before,
        rows=run.problem.rows[run.rows],
    )


def reliability_in_words(reliability: Reliability) -> str:
    bins = reliability.bins
    shown = bins.example
    example = (
        f"of the rows given about {show_chance(bins.given[shown])}, "
        f"{show_chance(bins.came_true[shown])} had “{reliability.hit_name}”."
    )
    is_calibrated = reliability.before is not None
    if bins.is_off.any():
        subject = "Even calibrated, the" if is_calibrated else "The"
        how = "off" if bins.is_far_off else "a little off"
        return f"{subject} probabilities are {how}: {example}"
    rows = counted(len(reliability.rows), "held-out row")
    if bins.is_vague:
        return f"No probabilities are clearly off, but {rows} are too few to be sure."
    subject = "Calibrated, the" if is_calibrated else "The"
    return f"{subject} probabilities mean what they say, as far as {rows} show: {example}"


def reliability_warning(run: Run) -> str:
    """For a report. Empty for a number, and unless the probabilities are clearly off."""
    if not run.problem.data.n_classes:
        return ""
    reliability = reliability_of(run)
    if not reliability.bins.is_off.any():
        return ""
    words = reliability_in_words(reliability)
    return f"{words} {ADVICE}" if reliability.before is None else words
