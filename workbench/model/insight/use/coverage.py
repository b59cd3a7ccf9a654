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
from workbench.runtime.figures import show_number
from workbench.runtime.intervals import show_level

FIFTHS = 5
EXAMPLE_ROWS = 60
LARGEST_DENOMINATOR = 100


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
            ends = [show_number(end, 3, signed=True) for end in self.ends]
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
    # A percentage says little of a prediction near 0.
    is_relative = bool(run.y.min() > 0 and predictions.min() > 0)
    if is_relative:
        distances /= predictions[:, None]

    def slice_of(is_in: Array) -> Slice:
        below, above = np.median(distances[is_in], axis=0)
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
    return (
        f"Expect {level_in_words(coverage.level)} true values of '{coverage.target}' to lie within "
        f"their range. A typical range is {whole.typical_range} {around}."
    )


def check_in_words(coverage: Coverage) -> str:
    rows = counted(len(coverage.whole.rows), "held-out row")
    weighted = f", weighted by '{coverage.weight}'" if coverage.weight else ""
    return f"Of {rows}{weighted}, {coverage.whole.covered:.1%} did lie within theirs."


def ranges_in_words(run: Run, level: float = 0.9) -> str:
    """For a report. Empty for classes, and if there are too few rows for the level."""
    try:
        coverage = coverage_of(run, level)
    except UserError:
        return ""
    return f"{promise_in_words(coverage)} {check_in_words(coverage)}"
