"""What the problem asks of every model that auto-build tries: a loss, and rising columns."""

from __future__ import annotations

from dataclasses import replace

from workbench.model.design.design import Block
from workbench.model.design.directions import can_keep_directions
from workbench.model.problem.problem import Problem
from workbench.model.search.portfolio import BOOSTER, NETWORK, Idea
from workbench.model.training.metric_choice import scored_quantile

LOSS_BY_METRIC = {
    "poisson_deviance": "poisson",
    "gamma_deviance": "gamma",
    "tweedie_deviance": "tweedie",
}


def as_demanded(idea: Idea, problem: Problem) -> Idea | None:
    """None for an idea that cannot meet them."""
    if problem.directions:
        plain = {name: value for name, value in idea.params.items() if name != "symmetric"}
        idea = replace(idea, params=plain, derived=False)
        if not can_keep_directions(Block(idea.kind)):
            return None
    if quantile := scored_quantile(problem):
        # Any other model would pull the mix off the quantile.
        is_booster = idea.kind == BOOSTER
        return idea.with_params(loss="quantile", quantile=quantile) if is_booster else None
    loss = _loss_of_metric(problem)
    if loss is not None and idea.kind in (BOOSTER, NETWORK):
        return idea.with_params(loss=loss)
    return idea


def _loss_of_metric(problem: Problem) -> str | None:
    chosen = problem.setup.metric
    if problem.leading_metric(chosen) != chosen or problem.setup.log_target:
        return None
    return LOSS_BY_METRIC.get(chosen)
