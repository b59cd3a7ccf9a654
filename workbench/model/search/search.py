"""Scoring candidate blocks against the clock, for auto-build and tuning."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from workbench.engine.core.pool import threads
from workbench.engine.core.scope import Cancelled, Stop, current, scoped
from workbench.evaluation.fits import Cache, Fit
from workbench.evaluation.plan import Executor, Plan
from workbench.evaluation.results import Result
from workbench.evaluation.selection import quick_result
from workbench.model.design.blocks.spec import Size
from workbench.model.design.cost import fit_seconds
from workbench.model.design.design import Block
from workbench.model.problem.problem import Problem
from workbench.model.training.recipes import recipe_for
from workbench.model.training.target_units import aims_at_quantile
from workbench.runtime.answer import join_answers

WATCH_SECONDS = 0.02
SHORTEST_ESTIMATE = 1e-6  # seconds; it is divided by
OVERRUN_PENALTY = 2  # a kind of block that ran out of time is expected to be this much slower


class Trial(NamedTuple):
    block: Block
    result: Result
    fits: dict[str, Fit]


class Search:
    """`started` is the time.monotonic() from which the budget counts, if not now.

    With `quantile`, its pinball loss is scored too.
    """

    def __init__(
        self,
        problem: Problem,
        budget: float,
        *,
        cache: Cache,
        executor: Executor | None,
        started: float | None = None,
        quantile: float | None = None,
    ) -> None:
        data = problem.data
        self.problem = problem
        self.budget = budget
        self.cache = cache
        self.executor = executor
        self.quantile = quantile
        self.started = time.monotonic() if started is None else started
        self.stop = current().stop
        self.size = Size(rows=len(data.y), columns=data.X.shape[1], classes=max(1, data.n_classes))
        self.folds = data.scored_folds
        self._pace: dict[str, float] = {}  # by kind of block: measured seconds per estimated second

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float:
        return 0 if self.stop.keeping else self.budget - self.elapsed

    def seconds_for(self, block: Block) -> float:
        """The expected wait for its fits on the folds."""
        one_fit = fit_seconds(block, self.problem.task, self.size) * self._pace.get(block.kind, 1.0)
        return one_fit * max(1, len(self.folds) / threads())

    def attempt(self, block: Block, *, seconds: float | None) -> Trial | None:
        """None if it ran past `seconds`. Without a limit, "Stop and keep" lets it finish too."""
        data = self.problem.data
        recipe = recipe_for(block, self.problem)
        plan = Plan(data, self.cache, executor=self.executor)
        splits = [data.outer(fold) for fold in self.folds]
        expected = max(self.seconds_for(block), SHORTEST_ESTIMATE)
        began = time.monotonic()
        try:
            with self._deadline(seconds):
                plan.run((recipe, split) for split in splits)
                answers = [plan.assembly.answer(recipe, split) for split in splits]
        except Cancelled:
            self.stop.check()
            self._adjust_pace(block, OVERRUN_PENALTY)
            return None
        if plan.fits_made:  # cached fits say nothing of the pace
            self._adjust_pace(block, (time.monotonic() - began) / expected)

        one_fit = plan.assembly.mean_seconds(recipe, splits)
        result = quick_result(
            join_answers(answers),
            data,
            self.folds,
            self.problem.positive,
            is_quantile=aims_at_quantile(block),
            quantile=self.quantile,
        )
        return Trial(block=block, result=replace(result, seconds=one_fit), fits=plan.store.fits)

    def _adjust_pace(self, block: Block, factor: float) -> None:
        self._pace[block.kind] = self._pace.get(block.kind, 1.0) * factor

    @contextmanager
    def _deadline(self, seconds: float | None) -> Iterator[None]:
        """Cancels the work inside, but not the search, when time is up or the user stops."""
        began = time.monotonic()
        inner = Stop()
        finished = threading.Event()

        def is_out_of_time() -> bool:
            if seconds is None:
                return False
            return self.stop.keeping or time.monotonic() - began > seconds

        def watch() -> None:
            while not finished.wait(WATCH_SECONDS):
                if self.stop.flag[0] or is_out_of_time():
                    inner.cancel()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            with scoped(stop=inner):
                yield
        finally:
            finished.set()
            watcher.join()
