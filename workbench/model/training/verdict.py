"""Whether a design beats what it should: the constant answer, and its own best member."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from workbench.evaluation.comparison import Difference, compare
from workbench.evaluation.metric_spec import is_undefined
from workbench.evaluation.metrics import METRICS
from workbench.evaluation.results import Result
from workbench.model.training.run import Run


class Standing(Enum):
    BETTER = auto()
    WORSE = auto()
    UNCLEAR = auto()  # the interval holds zero, or there were too few rows for one


@dataclass(frozen=True, kw_only=True)
class Comparison:
    rival: str  # its title
    difference: Difference  # the design's score less the rival's
    standing: Standing
    is_undefined: bool = False  # the rival's score


@dataclass(frozen=True, kw_only=True)
class Verdict:
    metric: str
    against_baseline: Comparison
    against_best_member: Comparison | None  # None for a design of one block
    n_members: int
    is_undefined: bool = False  # the design's own score
    unrewarded_quantile: float | None = None  # the design predicts it; the metric looks for another


def judge(run: Run, metric: str) -> Verdict:
    against_best_member = None
    if run.members:
        best = max(run.members, key=lambda member: run.results[member.uid].merit(metric))
        against_best_member = _compare(run, metric, run.results[best.uid], run.titles[best.uid])
    quantile = run.predicted_quantile
    return Verdict(
        metric=metric,
        against_baseline=_compare(run, metric, run.baseline, f"always {run.baseline_title()}"),
        against_best_member=against_best_member,
        n_members=len(run.members),
        is_undefined=is_undefined(run.result.scores[metric]),
        unrewarded_quantile=quantile if METRICS[metric].quantile is None else None,
    )


def _compare(run: Run, metric: str, rival: Result, title: str) -> Comparison:
    difference = compare(
        run.result,
        rival,
        metric,
        data=run.problem.data,
        folds=run.folds,
        positive=run.problem.positive,
    )
    is_rival_undefined = is_undefined(rival.scores[metric])
    if is_undefined(run.result.scores[metric]):
        standing = Standing.UNCLEAR if is_rival_undefined else Standing.WORSE
    else:
        standing = Standing.BETTER if is_rival_undefined else standing_of(difference, metric)
    return Comparison(
        rival=title, difference=difference, standing=standing, is_undefined=is_rival_undefined
    )


def standing_of(difference: Difference, metric: str) -> Standing:
    higher_is_better = METRICS[metric].higher_is_better
    if difference.low > 0:
        return Standing.BETTER if higher_is_better else Standing.WORSE
    if difference.high < 0:
        return Standing.WORSE if higher_is_better else Standing.BETTER
    return Standing.UNCLEAR
