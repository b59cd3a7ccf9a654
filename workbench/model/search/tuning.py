""" "Tune this block": a random search over the catalogue's ranges, within a time budget."""

from __future__ import annotations

from typing import Any

import numpy as np

from workbench.evaluation.events import Listener, Tried
from workbench.evaluation.fits import Cache
from workbench.evaluation.plan import Executor
from workbench.model.design.blocks.spec import Param
from workbench.model.design.design import Block
from workbench.model.problem.problem import Problem
from workbench.model.search.search import Search, Trial
from workbench.runtime.errors import UserError

MOST_DRAWS = 300
EXPLORING_TRIALS = 8  # after these, each parameter keeps its best value half the time


def _draw(param: Param, draws: np.random.Generator) -> Any:
    if param.kind not in ("int", "float"):
        return param.search[draws.integers(len(param.search))]
    value = float(np.exp(draws.uniform(*np.log(param.search))))
    return round(value) if param.kind == "int" else float(f"{value:.2g}")


def tune(
    problem: Problem,
    block: Block,
    budget: float,
    cache: Cache,
    on_event: Listener,
    executor: Executor | None = None,
    metric: str | None = None,
) -> None:
    """Tells a Tried for each setting, the block's present one first."""
    search, metric, draws = (
        Search(problem, budget, cache, executor),
        problem.leading_metric(metric),
        np.random.default_rng(problem.setup.seed),
    )
    settings = block.settings(problem.task)
    params = [block.spec.param(name) for name in settings if block.spec.param(name).search]
    if not params:
        raise UserError(
            f"{block.title(problem.task)} has no settings to tune. Choose one of its members."
        )
    values, seen = {param.name: settings[param.name] for param in params}, set[str]()
    best: Trial | None = None
    for _ in range(MOST_DRAWS):
        candidate = block.with_params(**values)
        if repr(values) not in seen and (
            best is None or search.seconds_for(candidate) < search.left
        ):
            seen.add(repr(values))
            if trial := search.attempt(candidate, search.left):
                best = (
                    trial
                    if best is None or trial.result.merit(metric) > best.result.merit(metric)
                    else best
                )
                words = ", ".join(
                    f"{param.title.lower()} {block.show_setting(param.name, values[param.name]).lower()}"
                    for param in params
                )
                scores = trial.result.scores[metric], best.result.scores[metric]
                on_event(
                    Tried(
                        ("As it is: " if len(seen) == 1 else "") + words,
                        metric,
                        *scores,
                        search.elapsed,
                        values,
                    )
                )
        if best is None and not search.stop.keeping:
            raise UserError(
                f"{block.title(problem.task)} takes longer than {budget:g} seconds to score once. "
                "Allow more time in Preferences."
            )
        if best is None or search.left <= 0:
            return
        refining = len(seen) >= EXPLORING_TRIALS
        values = {
            p.name: best.block.params[p.name]
            if refining and draws.random() < 0.5
            else _draw(p, draws)
            for p in params
        }
