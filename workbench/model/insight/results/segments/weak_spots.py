"""The worst segments, in words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.evaluation.figures import show_amount, show_percentage
from workbench.model.insight.results.segments.flaws import Flaw, Flaws, Gauge, Means
from workbench.model.insight.results.segments.search import (
    FEWEST_TABLE_ROWS,
    Spot,
    find_spots,
    searched_columns,
)
from workbench.model.insight.target import target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted

NONE_FOUND = (
    "None found: no segment of one or two conditions does clearly worse than its predictions "
    "would lead you to expect."
)
TOO_FEW = f"Finding them takes at least {FEWEST_TABLE_ROWS} held-out rows."
NO_COLUMNS = "There are no numbers, dates or categories to search by."


@dataclass(frozen=True, eq=False, kw_only=True)
class WeakSpot:
    name: str
    flaw: Flaw
    sentence: str
    table_rows: Array


@dataclass(frozen=True, kw_only=True)
class WeakSpots:
    spots: list[WeakSpot]  # the worst first
    why_none: str
    has_other_columns: bool  # than those that are searched unasked


def weak_spots(run: Run, *, with_others: bool = False) -> WeakSpots:
    """`with_others` searches the columns that are no inputs too."""
    flaws = Flaws(run)
    table_rows = run.problem.rows[run.rows]
    names = searched_columns(run, with_others=with_others)
    spots = [
        WeakSpot(
            name=spot.name,
            flaw=spot.flaw,
            sentence=_sentence(run, flaws, spot),
            table_rows=np.sort(table_rows[spot.is_member]),
        )
        for spot in find_spots(run, flaws, names)
    ]
    why_none = NONE_FOUND if names else NO_COLUMNS
    return WeakSpots(
        spots=spots,
        why_none=TOO_FEW if len(table_rows) < FEWEST_TABLE_ROWS else why_none,
        has_other_columns=names != searched_columns(run, with_others=not with_others),
    )


def segment_warnings(run: Run) -> list[str]:
    """A sentence for each weak spot, for a report."""
    return [spot.sentence for spot in weak_spots(run).spots]


def _sentence(run: Run, flaws: Flaws, spot: Spot) -> str:
    means = flaws.means(spot.is_member)
    where = f"Where {spot.name} ({counted(int(spot.is_member.sum()), 'row')})"
    if spot.flaw is not Flaw.ERRORS:
        return f"{where}, {_lean(run, flaws.gauge, spot.flaw, means)}."
    errors = f"{where}, {_errors(run, means)}."
    for flaw in (Flaw.HIGH, Flaw.LOW):
        if flaws.is_sure(flaw, spot.is_member, among=1) and flaws.matters(flaw, spot.is_member):
            return f"{errors} There {_lean(run, flaws.gauge, flaw, means)}."
    if flaws.gauge is Gauge.NUMBER and not _is_beaten_by_mean(run, flaws, spot.is_member):
        return f"{errors} It does not clearly run high or low, so these rows may just vary more."
    return errors


def _lean(run: Run, gauge: Gauge, flaw: Flaw, means: Means) -> str:
    runs = f"the model runs {'high' if flaw is Flaw.HIGH else 'low'}"
    if gauge is Gauge.NUMBER:
        predicted = show_amount(means.predicted)
        actual = show_amount(means.actual)
        return f"{runs}: it predicts {predicted} on average, and the actual mean is {actual}"
    predicted = show_percentage(means.predicted)
    actual = show_percentage(means.actual)
    if gauge is Gauge.CONFIDENCE:
        return f"the model is too sure: {predicted} on average, but right on {actual}"
    if gauge is Gauge.QUANTILE:
        return f"{runs}: {actual} of values lie above their prediction, where {predicted} should"
    positive = target_of(run).positive_name
    return f"{runs}: it expects “{positive}” for {predicted}, and the actual share is {actual}"


def _errors(run: Run, means: Means) -> str:
    if run.problem.data.n_classes:
        error = f"is wrong on {show_percentage(means.error)}"
        usual = show_percentage(means.usual_error)
    else:
        error = f"is off by {show_amount(means.error)} on average"
        usual = show_amount(means.usual_error)
    return f"the model {error}, against {usual} for rows with similar predictions"


def _is_beaten_by_mean(run: Run, flaws: Flaws, is_member: Array) -> bool:
    """Whether the segment's own mean would have been the better answer."""
    y = run.y[is_member]
    weights = flaws.weights[is_member]
    misses = run.result.answer.predictions[is_member] - y
    deviations = y - np.average(y, weights=weights)
    return bool(weights @ deviations**2 < weights @ misses**2)
