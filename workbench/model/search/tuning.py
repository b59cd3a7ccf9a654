"""Tuning one block: a random search over the catalogue's ranges, within a time budget."""

from __future__ import annotations

from typing import Any

import numpy as np

from workbench.evaluation.events import Listener, Tried
from workbench.evaluation.fits import Cache
from workbench.evaluation.plan import Executor
from workbench.model.design.blocks.spec import Param
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.search.search import Search, Trial
from workbench.model.training.metric_choice import scored_quantile
from workbench.runtime.errors import UserError
from workbench.runtime.figures import show_number

MOST_DRAWS = 300
EXPLORING_TRIALS = 8  # after these, a parameter may keep its best value
KEEP_CHANCE = 0.5

Values = dict[str, Any]  # of the tuned parameters, by name


def tune(
    problem: Problem,
    block: Block,
    budget: float,
    cache: Cache,
    on_event: Listener,
    *,
    executor: Executor | None = None,
    metric: str | None = None,
) -> None:
    """Sends a Tried for each setting, the block's present one first."""
    problem = problem.with_metric(metric or problem.setup.metric)
    quantile = scored_quantile(problem, Design(block))
    search = Search(problem, budget, cache=cache, executor=executor, quantile=quantile)
    title = block.title(problem.task)
    settings = block.settings(problem.task)
    present = {name: value for name, value in settings.items() if block.spec.param(name).search}
    if not present:
        raise UserError(f"{title} has no settings to tune. Choose one of its members.")

    first = search.attempt(block.with_params(**present), seconds=search.seconds_left)
    if first is None:
        if search.stop.keeping:
            return
        raise UserError(
            f"{title} takes longer than {show_number(budget)} seconds to score once. "
            "Allow more time in Preferences."
        )

    leading = problem.leading_metric(problem.setup.metric, quantile)
    tuner = _Tuner(search, first, present, metric=leading)
    on_event(tuner.tried(first, present))
    for _ in range(MOST_DRAWS - 1):
        if search.seconds_left <= 0:
            return
        values = tuner.draw()
        trial = tuner.consider(values)
        if trial is not None:
            on_event(tuner.tried(trial, values))


class _Tuner:
    def __init__(self, search: Search, first: Trial, present: Values, *, metric: str) -> None:
        self.search = search
        self.metric = metric
        self.block = first.block
        self.best = first
        self.params = [self.block.spec.param(name) for name in present]
        self.seen = {repr(present)}
        self.random = np.random.default_rng(search.problem.setup.seed)

    def draw(self) -> Values:
        is_refining = len(self.seen) >= EXPLORING_TRIALS
        values = {}
        for param in self.params:
            if is_refining and self.random.random() < KEEP_CHANCE:
                values[param.name] = self.best.block.params[param.name]
            else:
                values[param.name] = _draw_value(param, self.random)
        return values

    def consider(self, values: Values) -> Trial | None:
        """None for values that were tried before, or that take too long."""
        search = self.search
        candidate = self.block.with_params(**values)
        if repr(values) in self.seen or search.seconds_for(candidate) >= search.seconds_left:
            return None
        self.seen.add(repr(values))
        trial = search.attempt(candidate, seconds=search.seconds_left)
        if trial and trial.result.merit(self.metric) > self.best.result.merit(self.metric):
            self.best = trial
        return trial

    def tried(self, trial: Trial, values: Values) -> Tried:
        words = ", ".join(
            f"{param.title} {self.block.show_setting(param.name, values[param.name])}".lower()
            for param in self.params
        )
        return Tried(
            title=f"As it is: {words}" if trial.block is self.block else words,
            metric=self.metric,
            score=trial.result.scores[self.metric],
            best=self.best.result.scores[self.metric],
            elapsed=self.search.elapsed,
            params=values,
        )


def _draw_value(param: Param, random: np.random.Generator) -> Any:
    """One of its choices, or a number whose logarithm is uniform over its range."""
    if param.kind not in ("int", "float"):
        return param.search[random.integers(len(param.search))]
    low, high = np.log(param.search)
    value = float(np.exp(random.uniform(low, high)))
    if param.kind == "int":
        return round(value)
    return float(f"{value:.2g}")  # two digits read well in the inspector
