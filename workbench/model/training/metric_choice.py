"""Which metrics a problem can be judged by, and which of them leads."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.evaluation.metrics import (
    METRICS,
    Task,
    metric_choices,
    pinball_name,
    quantile_of,
    scored_metrics,
)
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.runtime.errors import UserError


def design_quantile(design: Design | None, task: str) -> float | None:
    """The quantile that the design predicts, if it is built to predict one."""
    if design is None or design.root is None:
        return None
    return _block_quantile(design.root, task)


def _block_quantile(block: Block, task: str) -> float | None:
    settings = block.settings(task)
    if settings.get("loss") == "quantile":
        return float(settings["quantile"])
    if block.spec.final is not None:  # a stack answers as its final model does
        parts: Sequence[Block] = [block.active_final] if block.active_final else []
    else:
        parts = block.active_members
    quantiles = {_block_quantile(part, task) for part in parts}
    return quantiles.pop() if len(quantiles) == 1 else None


def scored_quantile(problem: Problem, design: Design | None = None) -> float | None:
    """The quantile whose pinball loss is among the scores: the design's, or else the one chosen."""
    if problem.data.n_classes:
        return None
    return design_quantile(design, problem.task) or quantile_of(problem.setup.metric)


def check_metric(key: str, problem: Problem, design: Design | None = None) -> str:
    """The key as `Setup.metric` takes it. Without a design, one is to be searched for."""
    data = problem.data
    name = key.strip().lower().replace("-", "_").replace(" ", "_")
    quantile = None
    if not data.n_classes:
        quantile = design_quantile(design, problem.task) or quantile_of(name)
    if quantile is not None and (name == "pinball" or quantile_of(name) == quantile):
        name = pinball_name(quantile)
    choices = metric_choices(scored_metrics(data.n_classes, data.y, quantile))
    if name in choices:
        return name
    raise UserError(f"{_why_not(key, name, problem)} Choose one of: {', '.join(choices)}.")


def _why_not(key: str, name: str, problem: Problem) -> str:
    target = problem.setup.target
    n_classes = problem.data.n_classes
    if name.startswith("pinball") and not n_classes:
        return (
            f"'{key}' needs the quantile that the design predicts. Give the design the quantile "
            "loss and say pinball, or name one for a design without it, as in pinball_90."
        )
    metric = METRICS.get(name)
    if metric is None or metric.shown_only_below is not None:
        return f"'{key}' is not a metric to judge by."
    if Task.of(n_classes) in metric.tasks:
        return f"{metric.title} is undefined for '{target}', which has {metric.domain.value}."
    kind = f"has {n_classes} classes" if n_classes else "is a number"
    return f"{metric.title} does not suit '{target}', which {kind}."
