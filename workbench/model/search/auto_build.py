""" "Build it for me": try a portfolio within a time budget, and combine the best by greedy selection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.core.pool import threads
from workbench.engine.core.scope import Stop, scoped
from workbench.evaluation.events import Listener, Tried
from workbench.evaluation.fits import Cache
from workbench.evaluation.plan import Executor
from workbench.evaluation.results import Result, scored_rows
from workbench.evaluation.selection import cross_selected, select_weights
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.search import portfolio
from workbench.model.search.search import Search, Trial
from workbench.model.training.run import Run
from workbench.model.training.training import SEARCHED, Training
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.trees import TreesNode

MOST_TRIALS = 40
MOST_SKIPS = 25
FINAL_FIT = 1.45  # a fit on all rows against one on a fold, with a margin


class _Builder:
    def __init__(self, search: Search, on_event: Listener, metric: str) -> None:
        self.search, self.on_event, self.metric, self.data = (
            search,
            on_event,
            metric,
            search.problem.data,
        )
        self.trials: list[Trial] = []
        self.weights: Array = np.empty(0)
        self.result: Result | None = None

    def reserve(self, extra: float = 0) -> float:
        """Seconds that the final fits will take."""
        chosen = sum(
            trial.result.seconds
            for trial, weight in zip(self.trials, self.weights, strict=True)
            if weight
        )
        return (
            FINAL_FIT * (chosen / min(threads(), len(self.search.folds)) + extra)
            + 0.01 * self.search.budget
        )

    def consider(self, block: Block) -> Trial | None:
        search, task = self.search, self.search.problem.task
        expected = search.seconds_for(block)
        room = search.left - self.reserve(expected / len(search.folds))
        # A kernel machine cannot be interrupted, so it needs room to overrun its estimate.
        if self.trials and expected * (3 if block.kind == "svm" else 1) > room:
            return None
        try:
            trial = search.attempt(
                replace(block, seed=len(self.trials)),
                min(room, 3 * expected + search.budget / 8) if self.trials else None,
            )
        except UserError:
            if not self.trials:
                raise
            return None
        if trial is not None:
            self.trials.append(trial)
            answers = [trial.result.answer for trial in self.trials]
            self.weights = select_weights(answers, self.data, scored_rows(self.data, search.folds))
            self.result = cross_selected(answers, self.data, search.folds, search.problem.positive)
            scores = trial.result.scores[self.metric], self.result.scores[self.metric]
            self.on_event(
                Tried(block.in_words(task), self.metric, *scores, search.elapsed, block.params)
            )
        return trial

    def best_depth(self) -> int:
        boosted = [trial for trial in self.trials if trial.block.kind == "gradient_boosting"]
        best = max(boosted, key=lambda trial: trial.result.merit(self.metric), default=None)
        return (
            best.block.params.get("max_depth", portfolio.PILOT_DEPTH)
            if best
            else portfolio.PILOT_DEPTH
        )

    def design(self) -> Design:
        order = [at for at in np.argsort(-self.weights, kind="stable") if self.weights[at]]
        members = tuple(
            replace(
                self.trials[at].block,
                weight=(round(float(self.weights[at] / self.weights.max()), 3),),
            )
            for at in order
        )
        return Design(
            Block("voting", {"weights": "manual"}, members) if len(members) > 1 else members[0],
            searched=True,
        )


def _rounds_kept(trial: Trial | None) -> float:
    models = (
        [fit.model for fit in trial.fits.values() if isinstance(fit.model, TreesNode)]
        if trial
        else []
    )
    return (
        float(np.mean([len(model.roots) / len(model.base) for model in models]))
        if models
        else 100.0
    )


def _affordable(block: Block, search: Search, seconds: float, fewest: int) -> Block:
    """Fewer, larger steps where the full number would not fit."""
    share, rounds = seconds / search.seconds_for(block), block.params.get("n_estimators", 0)
    if share >= 1 or not rounds or share * rounds < fewest:
        return block
    faster = (
        {"learning_rate": round(min(0.3, block.params["learning_rate"] / share), 3)}
        if "learning_rate" in block.params
        else {}
    )
    return block.with_params(n_estimators=int(share * rounds), **faster)


def _notices(search: Search, trials: Sequence[Trial]) -> list[str]:
    notices = [
        f"Auto-build tried {len(trials)} models. The ensemble's score allows for that choice: each part of the "
        "held-out rows is scored with members and weights chosen without it. The members' own scores do not."
    ]
    if len(search.folds) < len(search.problem.data.scored_folds):
        notices.append(
            "To fit the time, scores come from one hold-out in place of all folds: a cheaper, rougher estimate."
        )
    return notices


def auto_build(
    problem: Problem,
    budget: float,
    cache: Cache,
    on_event: Listener = lambda _: None,
    executor: Executor | None = None,
    metric: str | None = None,
    started: float | None = None,
) -> Run:
    """`started` is the time.monotonic() from which the budget counts, if not now."""
    search = Search(problem, budget, cache, executor, started)
    builder = _Builder(search, on_event, problem.leading_metric(metric))
    if search.seconds_for(portfolio.pilot().with_params(n_estimators=150)) > budget / 3:
        search.folds = search.folds[-1:]
    for block in portfolio.openers():
        builder.consider(block)
    rounds, skips = (
        _rounds_kept(builder.consider(_affordable(portfolio.pilot(), search, search.left / 2, 10))),
        0,
    )
    for block in portfolio.candidates(
        problem.task, search.size, rounds, problem.setup.seed, builder.best_depth
    ):
        fewest = (
            20 if len(builder.trials) < 5 else 200
        )  # once there is a good model, a stunted one only adds noise
        tried = builder.consider(
            _affordable(block, search, (search.left - builder.reserve()) * 0.6, fewest)
        )
        skips = 0 if tried else skips + 1
        if skips >= MOST_SKIPS or len(builder.trials) >= MOST_TRIALS or search.left <= 0:
            break
    finishing = Stop()  # "Stop and keep" ends the search, not the final fit
    finishing.flag = search.stop.flag
    known = {key: fit for trial in builder.trials for key, fit in trial.fits.items()}
    with scoped(stop=finishing):
        run = Training(
            problem, builder.design(), cache, executor=executor, known=known, folds=search.folds
        ).run()
    assert builder.result is not None
    return replace(
        run,
        results=run.results | {run.root.uid: replace(builder.result, seconds=run.result.seconds)},
        notices=(
            *_notices(search, builder.trials),
            *(notice for notice in run.notices if notice != SEARCHED),
        ),
        fits_made=run.fits_made + len(known),
        seconds=search.elapsed,
    )
