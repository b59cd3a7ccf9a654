"""One metric for the ensemble, its members and the baseline, each with its interval."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto

from workbench.evaluation.comparison import Interval, score_interval
from workbench.evaluation.metric_spec import Metric, is_undefined
from workbench.evaluation.metrics import METRICS
from workbench.model.training.run import ResultRow, Run

FAR = 0.75  # a score this share of the others' span away from them would crowd them together


class Role(Enum):
    WHOLE = auto()
    MEMBER = auto()
    BASELINE = auto()


@dataclass(frozen=True, kw_only=True)
class ChartLine:
    uid: str | None  # None for the baseline
    title: str
    depth: int  # within the design
    role: Role
    interval: Interval

    @property
    def why_unscored(self) -> str:
        if is_undefined(self.interval.mean):
            return "Undefined: some of its predictions are zero or less"
        return ""

    @property
    def ends(self) -> tuple[float, float]:
        mean, low, high = self.interval
        return (low, high) if math.isfinite(low) else (mean, mean)


@dataclass(frozen=True, kw_only=True)
class ScoreChart:
    metric: Metric
    lines: list[ChartLine]  # each block above its members, and the baseline last
    whole_span: tuple[float, float]  # of every interval
    close_span: tuple[float, float]  # without those that lie far behind the design


def _role(row: ResultRow) -> Role:
    if row.block is None:
        return Role.BASELINE
    return Role.MEMBER if row.depth else Role.WHOLE


def _span(lines: list[ChartLine]) -> tuple[float, float]:
    ends = [end for line in lines for end in line.ends if math.isfinite(end)]
    return min(ends, default=0.0), max(ends, default=1.0)


def _close_lines(lines: list[ChartLine], metric: Metric) -> list[ChartLine]:
    """From the best down, as far as the first wide gap after the design itself and another."""
    scored = [line for line in lines if math.isfinite(line.interval.mean)]
    ranked = sorted(scored, key=lambda line: line.interval.mean, reverse=metric.higher_is_better)
    close: list[ChartLine] = []
    for line in ranked:
        low, high = _span(close)
        gap = max(low - line.interval.mean, line.interval.mean - high)
        has_whole = any(kept.role is Role.WHOLE for kept in close)
        if has_whole and len(close) > 1 and gap > FAR * (high - low) > 0:
            break
        close.append(line)
    return close


def score_chart(run: Run, metric: str) -> ScoreChart:
    problem = run.problem
    lines = [
        ChartLine(
            uid=row.block.uid if row.block else None,
            title=row.title,
            depth=row.depth,
            role=_role(row),
            interval=score_interval(
                row.result, metric, data=problem.data, folds=run.folds, positive=problem.positive
            ),
        )
        for row in run.lines()
    ]
    return ScoreChart(
        metric=METRICS[metric],
        lines=lines,
        whole_span=_span(lines),
        close_span=_span(_close_lines(lines, METRICS[metric])),
    )
