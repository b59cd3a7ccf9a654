"""The scores of the ensemble, its members and the baseline, side by side."""

from __future__ import annotations

import math
from dataclasses import dataclass

from workbench.evaluation.metric_listing import shown_metrics
from workbench.evaluation.metric_spec import Metric, is_undefined
from workbench.evaluation.metrics import METRICS, Scores, why_undefined
from workbench.model.insight.target import Target, target_of
from workbench.model.training.run import Run


@dataclass(frozen=True, kw_only=True)
class ScoreLine:
    title: str
    scores: Scores
    depth: int = 0  # within the design
    spread: float | None = None  # of the leading metric over the folds, if there are several
    best_at: frozenset[str] = frozenset()  # the metrics on which no other line beats it
    seconds: float | None = None  # to fit once


@dataclass(frozen=True, kw_only=True)
class ScoreTable:
    lines: list[ScoreLine]
    metrics: dict[str, Metric]  # the columns, the leading one first
    leading: str
    metric_choices: dict[str, str]  # the title of each metric that could lead
    target: Target
    how_checked: str
    has_extras: bool  # metrics that get a column only when they lead, or are asked for
    hides_test: bool  # there is a final test, which is not among the lines
    notices: list[str]


def _held_out_lines(run: Run, metrics: list[str], leading: str) -> list[ScoreLine]:
    rows = run.lines()
    best = {name: max(row.result.merit(name) for row in rows) for name in metrics}
    best = {name: merit for name, merit in best.items() if math.isfinite(merit)}
    lines = []
    for row in rows:
        result = row.result
        spread = result.spread(leading)
        line = ScoreLine(
            title=row.title,
            scores=result.scores,
            depth=row.depth,
            spread=spread if math.isfinite(spread) else None,
            best_at=frozenset(name for name in best if result.merit(name) == best[name]),
            seconds=result.seconds if row.block else None,
        )
        lines.append(line)
    return lines


def undefined_notices(run: Run, metrics: list[str]) -> list[str]:
    """One is enough: the deviances all fail for the same models."""
    for name in metrics:
        if titles := [row.title for row in run.lines() if is_undefined(row.result.scores[name])]:
            return [why_undefined(name, titles)]
    return []


def _never_positive(run: Run, target: Target) -> list[str]:
    """As is usual for a rare class. A recall of 0 then looks like a failure."""
    if len(target.class_names) != 2 or (run.result.answer.predictions == target.positive).any():
        return []
    return [
        f"It answered “{target.positive_name}” for no held-out row, though its chances may still "
        "rank them well. Choose where to draw the line in the Use tab."
    ]


def score_table(
    run: Run, leading: str, *, with_test: bool = False, with_extras: bool = False
) -> ScoreTable:
    problem = run.problem
    target = target_of(run)
    extras = [name for name in run.metric_choices if METRICS[name].is_extra]
    wanted = [leading, *shown_metrics(run.result.scores), *(extras if with_extras else ())]
    names = list(dict.fromkeys(wanted))
    lines = _held_out_lines(run, names, leading)
    test_scores = run.test_scores() if with_test else None
    if test_scores:
        lines.append(ScoreLine(title="Final model on the test set", scores=test_scores))
    return ScoreTable(
        lines=lines,
        metrics={name: METRICS[name] for name in names},
        leading=leading,
        metric_choices={name: METRICS[name].title for name in run.metric_choices},
        target=target,
        how_checked=run.how_checked(),
        has_extras=bool(extras),
        hides_test=run.test_answer is not None and not with_test,
        notices=[
            *undefined_notices(run, names),
            *_never_positive(run, target),
            *problem.notices,
            *run.notices,
        ],
    )
