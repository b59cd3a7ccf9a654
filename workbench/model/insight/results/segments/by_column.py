"""Held-out scores in each segment of one column."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.data.table import Column
from workbench.engine.core.scope import current
from workbench.evaluation.comparison import Interval, interval_within
from workbench.evaluation.figures import show_amount, show_percentage
from workbench.evaluation.metric_spec import Metric, is_undefined
from workbench.evaluation.metrics import METRICS
from workbench.model.insight.conditions.bands import BLANK, bands_of
from workbench.model.insight.results.segments.flaws import Flaw, Flaws, Gauge
from workbench.model.insight.target import target_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted

MOST_LEVELS = 12  # with the line for all others
FEWEST_OF_A_CLASS = 5
NEED_TWO_CLASSES = frozenset(["auc", "balanced_accuracy", "recall", "precision", "f1"])
NO_SCORE = Interval(mean=math.nan, low=math.nan, high=math.nan)
FLAW_WORDS = {Flaw.HIGH: "Runs high", Flaw.LOW: "Runs low", Flaw.ERRORS: "Larger errors"}
TOO_SURE = "Too sure"
HARDER = "Harder rows"
ONE_CLASS = "Too few of a class"
NO_FLAW = "No clear flaw"
ABOUT_FLAWS = "A red reading is beyond chance, and beyond what similar predictions would explain."
ABOUT_HARDER = (
    f"“{HARDER}” score worse than the whole, but with no sign that the model is at fault: they "
    "are closer calls, more alike, or larger amounts."
)
HOW_TO = "Click a segment to select its rows."
BY_TARGET = "Split by the target itself, any model runs high at one end and low at the other."


@dataclass(frozen=True, eq=False, kw_only=True)
class Segment:
    name: str
    table_rows: Array
    score: Interval
    predicted: float
    actual: float
    reading: str = ""  # in a word or two
    is_flawed: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class SegmentTable:
    column: str
    metric: Metric
    gauge: Gauge
    gauge_titles: tuple[str, str]  # of the predicted and the actual
    whole: Segment
    segments: list[Segment]
    note: str

    @property
    def lines(self) -> list[Segment]:
        return [self.whole, *self.segments]

    def show_gauge(self, value: float) -> str:
        return show_amount(value) if self.gauge is Gauge.NUMBER else show_percentage(value)

    def show_interval(self, segment: Segment) -> str:
        _, low, high = segment.score
        return "" if math.isnan(low) else f"{self.metric.show(low)} to {self.metric.show(high)}"


def segment_columns(run: Run) -> list[str]:
    """Every one of the prepared table: the inputs first, of them those with few categories."""
    problem = run.problem
    inputs = set(problem.input_names)

    def place(column: Column) -> tuple[bool, bool, bool]:
        has_few_levels = 1 < len(column.levels) <= MOST_LEVELS
        return column is problem.target, column.name not in inputs, not has_few_levels

    return [column.name for column in sorted(problem.prepared_table.columns, key=place)]


def segment_table(run: Run, name: str, leading: str) -> SegmentTable:
    problem = run.problem
    table_rows = problem.rows[run.rows]
    column = problem.prepared_table.column(name)
    parts = list(_levels(column, table_rows) if column.is_coded else _ranges(column, table_rows))
    metric, why_another = _metric_within(run, leading, [is_member for _, is_member in parts])
    flaws = Flaws(run)
    is_target = column is problem.target

    def segment(title: str, is_member: Array, whole: Segment | None) -> Segment:
        current().stop.check()
        score = _score(run, metric, is_member)
        means = flaws.means(is_member)
        flaw = None
        reading = ""
        if whole is not None and not is_target:
            flaw = _flaw_of(flaws, is_member, among=len(parts))
            reading = _reading(flaw, flaws.gauge, METRICS[metric], score, whole.score)
        return Segment(
            name=title,
            table_rows=np.sort(table_rows[is_member]),
            score=score,
            predicted=means.predicted,
            actual=means.actual,
            reading=reading,
            is_flawed=flaw is not None,
        )

    whole = segment("All rows", np.ones(len(table_rows), dtype=bool), None)
    weighted = f"Weighted by '{problem.setup.weight}'." if problem.setup.weight else ""
    segments = [segment(title, is_member, whole) for title, is_member in parts]
    notes = [HOW_TO, why_another, weighted, BY_TARGET if is_target else "", *_keys(segments)]
    return SegmentTable(
        column=name,
        metric=METRICS[metric],
        gauge=flaws.gauge,
        gauge_titles=_gauge_titles(run, flaws.gauge),
        whole=whole,
        segments=segments,
        note=" ".join(note for note in notes if note),
    )


def _levels(column: Column, rows: Array) -> Iterator[tuple[str, Array]]:
    codes = column.values[rows]
    counts = np.bincount(codes[codes >= 0])
    present = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    shown = present if len(present) <= MOST_LEVELS else present[: MOST_LEVELS - 1]
    for level in shown:
        yield " ".join(column.levels[level].split()), codes == level
    if len(shown) < len(present):
        others = present[len(shown) :]
        yield f"({counted(len(others), 'other')})", np.isin(codes, others)
    if codes.min() < 0:
        yield BLANK, codes < 0


def _ranges(column: Column, rows: Array) -> Iterator[tuple[str, Array]]:
    bands = bands_of(column, rows)
    for band in np.unique(bands.codes).tolist():
        yield bands.name(band), bands.codes == band


def _can_score(run: Run, metric: str, is_member: Array) -> bool:
    if metric not in NEED_TWO_CLASSES:
        return True
    if metric == "precision":
        called = run.result.answer.predictions[is_member] == run.problem.positive
        return bool(called.sum() >= FEWEST_OF_A_CLASS)
    counts = np.bincount(run.y[is_member])
    return len(counts[counts >= FEWEST_OF_A_CLASS]) > 1


def _metric_within(run: Run, leading: str, masks: list[Array]) -> tuple[str, str]:
    """With the reason, if it is not the leading one."""
    title = METRICS[leading].title_in_sentence
    if leading == "r2":
        return "rmse", "RMSE stands in for R², which any narrow slice of the rows would lower."
    if is_undefined(run.result.scores[leading]):
        return "mae", f"MAE stands in for {title}, which is undefined for this model."
    if 2 * sum(_can_score(run, leading, is_member) for is_member in masks) < len(masks):
        return "accuracy", f"Accuracy stands in for {title}: most segments have too few of a class."
    return leading, ""


def _score(run: Run, metric: str, is_member: Array) -> Interval:
    if not _can_score(run, metric, is_member):
        return NO_SCORE
    return interval_within(
        run.result.answer.take(is_member),
        metric,
        data=run.problem.data,
        rows=run.rows[is_member],
        positive=run.problem.positive,
    )


def _flaw_of(flaws: Flaws, is_member: Array, *, among: int) -> Flaw | None:
    """To run high or low says more than larger errors do, and comes first."""
    for flaw in flaws.excesses:
        if flaws.is_sure(flaw, is_member, among=among) and flaws.matters(flaw, is_member):
            return flaw
    return None


def _reading(
    flaw: Flaw | None, gauge: Gauge, metric: Metric, score: Interval, overall: Interval
) -> str:
    if flaw is not None:
        return TOO_SURE if gauge is Gauge.CONFIDENCE else FLAW_WORDS[flaw]
    if score is NO_SCORE:
        return ONE_CLASS
    is_worse = score.high < overall.low if metric.higher_is_better else score.low > overall.high
    return HARDER if is_worse else NO_FLAW


def _keys(segments: list[Segment]) -> Iterator[str]:
    if any(segment.is_flawed for segment in segments):
        yield ABOUT_FLAWS
    if any(segment.reading == HARDER for segment in segments):
        yield ABOUT_HARDER


def _gauge_titles(run: Run, gauge: Gauge) -> tuple[str, str]:
    return {
        Gauge.NUMBER: ("Mean predicted", "Mean actual"),
        Gauge.CHANCE: (f"Expected “{target_of(run).positive_name}”", "Actual"),
        Gauge.CONFIDENCE: ("How sure", "Right"),
        Gauge.QUANTILE: ("Meant above", "Above"),
    }[gauge]
