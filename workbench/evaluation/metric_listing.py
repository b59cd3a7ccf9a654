"""Which metrics get a column and which can lead, and in what order."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.evaluation.metric_spec import Task
from workbench.evaluation.metrics import METRICS, Scores


def metrics_for(n_classes: int) -> list[str]:
    """Those that any model of the task can be judged by, the leading one first."""
    return [name for name in _usual_columns(Task.of(n_classes)) if _can_lead(name)]


def metric_choices(scored: Iterable[str]) -> list[str]:
    """Those of the scored metrics that a model can be judged by, in the order of the columns."""
    names = list(scored)
    pinballs = [name for name in names if name not in METRICS]
    listed_names = [name for name in _columns(_task_behind(names)) if name in names]
    return [name for name in listed_names if _can_lead(name)] + pinballs


def shown_metrics(scores: Scores, leading: str | None = None) -> list[str]:
    """Those worth a column for these scores. An extra one that leads comes first."""

    def is_shown(name: str) -> bool:
        limit = METRICS[name].shown_only_below
        return limit is None or scores.get(name, limit) < limit

    names = [name for name in _usual_columns(_task_behind(scores)) if is_shown(name)]
    if leading in scores and leading not in names:
        return [leading, *names]
    return names


def scores_in_words(scores: Scores, leading: str | None = None) -> str:
    return ", ".join(
        f"{METRICS[name].title} {METRICS[name].show(scores[name])}"
        for name in shown_metrics(scores, leading)
    )


def _can_lead(name: str) -> bool:
    return METRICS[name].shown_only_below is None


def _usual_columns(task: Task) -> list[str]:
    return [name for name in _columns(task) if not METRICS[name].is_extra]


def _columns(task: Task) -> list[str]:
    suited = [name for name, metric in METRICS.items() if task in metric.tasks]
    return sorted(suited, key=lambda name: METRICS[name].tasks[task])


def _task_behind(names: Iterable[str]) -> Task:
    """The first with the most of these metrics. Stored scores may lack one that is newer."""
    known = set(names)
    return max(Task, key=lambda task: len(known.intersection(_columns(task))))
