"""Which metrics a problem can be judged by, and what in a design follows the one that is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.engine.combining.combiners.threshold import THRESHOLD_METRICS
from workbench.evaluation.enough_folds import FEWEST_ROWS
from workbench.evaluation.metric_listing import metric_choices
from workbench.evaluation.metric_spec import Task
from workbench.evaluation.metrics import METRICS, pinball_name, quantile_of, scored_metrics
from workbench.model.design.design import Block, Decision, Design
from workbench.model.problem.problem import Problem
from workbench.runtime.errors import UserError

SQUARED_ERRORS = ("r2", "rmse", "brier")
WEIGHTS_THAT_FOLLOW = ("held_out", "greedy")  # "training_accuracy" names a metric of its own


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


def mixing_metric(problem: Problem, vote: Block | None = None) -> str | None:
    """What the weights of a vote, or else of auto-build, are learned for. None is squared error.

    So it is until a metric is chosen, unless an exposure or a quantile calls for its own.
    """
    chosen = problem.setup.metric
    quantile = None if vote is None else _block_quantile(vote, problem.task)
    name = problem.leading_metric(chosen, quantile)
    is_called_for = quantile is not None or problem.data.exposure is not None
    if name != chosen and not is_called_for:
        return None
    if name in SQUARED_ERRORS and problem.data.log_shift is None:
        return None
    return name


def vote_metric(block: Block, problem: Problem) -> str | None:
    """None for any block but a vote whose weights are learned for a metric."""
    if block.has_automatic_weights:
        follows = block.averages
    else:
        follows = block.kind == "voting" and block.params.get("weights") in WEIGHTS_THAT_FOLLOW
    return mixing_metric(problem, block) if follows else None


def _vote_metrics(design: Design, problem: Problem) -> list[str | None]:
    if design.root is None:
        return []
    blocks = design.root.as_trained().walk(active_only=True)
    return [vote_metric(block, problem) for block in blocks]


def threshold_metric(decision: Decision, problem: Problem) -> str | None:
    """What a learned threshold makes best. None if its costs decide, as unequal ones always do."""
    if not decision.tuned or problem.data.n_classes != 2:
        return None
    metric = problem.setup.metric
    has_equal_costs = decision.miss_cost == decision.false_alarm_cost
    return metric if has_equal_costs and metric in THRESHOLD_METRICS else None


def trains_alike(design: Design, first: Problem, second: Problem) -> bool:
    """Whether the design gives the same run for two problems that differ only in their metric."""

    def followed(problem: Problem) -> list[object]:
        return [
            *_vote_metrics(design, problem),
            threshold_metric(design.decision, problem),
            scored_quantile(problem, design),
        ]

    return first is second or followed(first) == followed(second)


def learned_for_notices(design: Design, problem: Problem) -> list[str]:
    is_too_small = len(problem.rows) < FEWEST_ROWS
    if is_too_small and design.root is not None:  # so its automatic weights are equal
        design = replace(design, root=design.root.as_one_piece())
    votes = _vote_metrics(design, problem)
    notices = [
        f"The vote's weights were learned for {METRICS[name].title_in_sentence}."
        for name in dict.fromkeys(votes)
        if name is not None
    ]
    if name := threshold_metric(design.decision, problem):
        notices.append(
            f"The threshold was learned for {METRICS[name].title_in_sentence}, "
            "since both mistakes cost the same."
        )
    return notices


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
