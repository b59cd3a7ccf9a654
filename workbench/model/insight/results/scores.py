"""The scores of the ensemble, its members and the baseline, side by side."""

from __future__ import annotations

import math
from dataclasses import dataclass

from workbench.evaluation.metrics import METRICS, Metric, Scores, metrics_for, shown_metrics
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
    hides_test: bool  # there is a final test, which is not among the lines
    notices: list[str]


def _held_out_lines(run: Run, metrics: list[str], leading: str) -> list[ScoreLine]:
    rows = run.lines()
    best = {name: max(row.result.merit(name) for row in rows) for name in metrics}
    lines = []
    for row in rows:
        result = row.result
        spread = result.spread(leading)
        line = ScoreLine(
            title=row.title,
            scores=result.scores,
            depth=row.depth,
            spread=spread if math.isfinite(spread) else None,
            best_at=frozenset(name for name in metrics if result.merit(name) == best[name]),
            seconds=result.seconds if row.block else None,
        )
        lines.append(line)
    return lines


def score_table(run: Run, leading: str, *, with_test: bool = False) -> ScoreTable:
    problem = run.problem
    names = sorted(shown_metrics(run.result.scores), key=lambda name: name != leading)
    lines = _held_out_lines(run, names, leading)
    test_scores = run.test_scores() if with_test else None
    if test_scores:
        lines.append(ScoreLine(title="Final model on the test set", scores=test_scores))
    return ScoreTable(
        lines=lines,
        metrics={name: METRICS[name] for name in names},
        leading=leading,
        metric_choices={name: METRICS[name].title for name in metrics_for(problem.data.n_classes)},
        target=target_of(run),
        how_checked=run.how_checked(),
        hides_test=run.test_answer is not None and not with_test,
        notices=[*problem.notices, *run.notices],
    )
