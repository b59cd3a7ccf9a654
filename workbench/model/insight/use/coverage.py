"""How often the held-out rows lie within their ranges, and how wide those are."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from workbench.evaluation.diagnostics import even_groups
from workbench.model.insight.row_map import Axis, RowMap
from workbench.model.intervals.ranges import held_out_intervals
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted
from workbench.runtime.figures import show_number, show_short
from workbench.runtime.intervals import show_level

FIFTHS = 5
EXAMPLE_ROWS = 60
LARGEST_DENOMINATOR = 100
MOSTLY = 0.95
LEAST_GAP = 0.02  # between the level and the coverage, that is worth a word
LUCK = 3  # standard errors
FALLS_SHORT = (
    "That falls short, as it can when groups or periods differ much, so the ranges may be too "
    "narrow for new ones."
)


def _signed_short(amount: float) -> str:
    return f"+{show_short(amount)}" if amount > 0 else show_short(amount)


@dataclass(frozen=True, eq=False, kw_only=True)
class Slice:
    """Some of the held-out rows."""

    rows: Array  # of the table
    least: float  # of their predictions
    most: float
    covered: float  # the share that lie within their range
    below: float  # the median distance from the prediction to the lower end, as a negative
    above: float
    is_relative: bool  # whether those are shares of the prediction

    @property
    def typical_range(self) -> str:
        if self.is_relative:
            ends = [f"{show_number(100 * end, 2, signed=True)}%" for end in self.ends]
        else:
            ends = [_signed_short(end) for end in self.ends]
        return " to ".join(ends)

    @property
    def ends(self) -> tuple[float, float]:
        return self.below, self.above


@dataclass(frozen=True, eq=False, kw_only=True)
class Examples:
    """A few held-out rows at even steps, from the lowest prediction to the highest."""

    actual: RowMap
    predictions: Array
    lower: Array
    upper: Array

    @property
    def extent(self) -> tuple[float, float]:
        drawn = np.concatenate([self.lower, self.upper, self.actual.up.values])
        return float(drawn.min()), float(drawn.max())


@dataclass(frozen=True, eq=False, kw_only=True)
class Coverage:
    level: float
    target: str
    weight: str | None  # the column that shares are weighted by
    whole: Slice
    fifths: list[Slice]  # of the predictions; fewer if many are equal
    examples: Examples

    @property
    def surplus(self) -> float:
        """Of the coverage over the level; 0 if that is small, or within luck."""
        gap = self.whole.covered - self.level
        luck = LUCK * np.sqrt(self.level * (1 - self.level) / len(self.whole.rows))
        return gap if abs(gap) > max(luck, LEAST_GAP) else 0.0


def _examples(run: Run, bounds: Array, is_outside: Array) -> Examples:
    predictions = run.result.answer.predictions
    n_shown = min(EXAMPLE_ROWS, len(predictions))
    places = (np.arange(n_shown) + 0.5) / n_shown
    shown = np.argsort(predictions, kind="stable")[(places * len(predictions)).astype(int)]
    across = f"{n_shown} held-out rows, from the lowest prediction up"
    actual = RowMap(
        across=Axis(across, np.arange(1.0, n_shown + 1)),
        up=Axis(run.problem.setup.target, run.y[shown]),
        rows=run.problem.rows[run.rows[shown]],
        group=is_outside[shown].astype(int),
        group_names=["actual, within", "actual, outside"],
    )
    return Examples(
        actual=actual,
        predictions=predictions[shown],
        lower=bounds[shown, 0],
        upper=bounds[shown, 1],
    )


def coverage_of(run: Run, level: float) -> Coverage:
    """Raises a UserError for classes, and if there are too few rows for the level."""
    bounds = held_out_intervals(run, level)
    predictions = run.result.answer.predictions
    is_outside = (run.y < bounds[:, 0]) | (run.y > bounds[:, 1])
    weights = np.ones(len(bounds)) if run.weights is None else run.weights
    distances = bounds - predictions[:, None]
    is_relative = bool(run.y.min() > 0 and np.mean(predictions > 0) > MOSTLY)
    if is_relative:  # a line may dip below zero for a few rows, which have no percentage
        distances /= np.where(predictions > 0, predictions, np.nan)[:, None]

    def slice_of(is_in: Array) -> Slice:
        below, above = np.nanmedian(distances[is_in], axis=0)
        return Slice(
            rows=run.problem.rows[run.rows[is_in]],
            least=float(predictions[is_in].min()),
            most=float(predictions[is_in].max()),
            covered=float(np.average(~is_outside[is_in], weights=weights[is_in])),
            below=float(below),
            above=float(above),
            is_relative=is_relative,
        )

    fifths = even_groups(predictions, run.weights, FIFTHS)
    return Coverage(
        level=level,
        target=run.problem.setup.target,
        weight=run.problem.setup.weight,
        whole=slice_of(np.ones(len(bounds), dtype=bool)),
        fifths=[slice_of(fifths == fifth) for fifth in range(fifths.max() + 1)],
        examples=_examples(run, bounds, is_outside),
    )


def level_in_words(level: float) -> str:
    """Such as "9 in 10"."""
    odds = Fraction(level).limit_denominator(LARGEST_DENOMINATOR)
    if float(odds) != level:
        return f"{show_level(level)} of"
    return f"{odds.numerator} in {odds.denominator}"


def promise_in_words(coverage: Coverage) -> str:
    whole = coverage.whole
    around = "of the prediction" if whole.is_relative else "around the prediction"
    share = level_in_words(coverage.level)
    if coverage.surplus > 0:  # as where most rows are exactly 0
        share = f"at least {share}"
    return (
        f"{share.capitalize()} true values of '{coverage.target}' should lie within their range. "
        f"A typical range is {whole.typical_range} {around}."
    )


def check_in_words(coverage: Coverage) -> str:
    rows = counted(len(coverage.whole.rows), "held-out row")
    weighted = f", weighted by '{coverage.weight}'" if coverage.weight else ""
    words = f"Of {rows}{weighted}, {coverage.whole.covered:.1%} lay within theirs."
    return f"{words} {FALLS_SHORT}" if coverage.surplus < 0 else words


def ranges_in_words(run: Run, level: float = 0.9) -> str:
    """For a report. Empty for classes, and if there are too few rows for the level."""
    try:
        coverage = coverage_of(run, level)
    except UserError:
        return ""
    return f"{promise_in_words(coverage)} {check_in_words(coverage)}"
