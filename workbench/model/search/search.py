"""Scoring candidate blocks against the clock, for auto-build and tuning."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from workbench.engine.core.pool import threads
from workbench.engine.core.scope import Cancelled, Stop, current, scoped
from workbench.evaluation.fits import Cache, Fit
from workbench.evaluation.plan import Executor, Plan
from workbench.evaluation.results import Result, result_of
from workbench.model.design.blocks.spec import Size
from workbench.model.design.cost import fit_seconds
from workbench.model.design.design import Block
from workbench.model.problem.problem import Problem
from workbench.model.training.recipes import recipe_for


class Trial(NamedTuple):
    block: Block
    result: Result
    fits: dict[str, Fit]


class Search:
    def __init__(
        self,
        problem: Problem,
        budget: float,
        cache: Cache,
        executor: Executor | None,
        started: float | None = None,
    ) -> None:
        self.problem, self.budget, self.cache, self.executor = problem, budget, cache, executor
        self.started, self.stop = time.monotonic() if started is None else started, current().stop
        data = problem.data
        self.size, self.folds = (
            Size(len(data.y), data.X.shape[1], max(1, data.n_classes)),
            data.scored_folds,
        )
        self._pace: dict[str, float] = {}  # by kind of block: measured seconds per estimated second

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def left(self) -> float:
        return 0 if self.stop.keeping else self.budget - self.elapsed

    def seconds_for(self, block: Block) -> float:
        """The expected wait for its fits on the folds."""
        one = fit_seconds(block, self.problem.task, self.size) * self._pace.get(block.kind, 1.0)
        return one * max(1, len(self.folds) / threads())

    @contextmanager
    def _deadline(self, seconds: float | None) -> Iterator[None]:
        """Cancels the work inside when time is up or the user stops, without cancelling the search."""
        inner, over, end = Stop(), threading.Event(), time.monotonic() + (seconds or 0)

        def watch() -> None:
            while not over.wait(0.02):
                if self.stop.flag[0] or (
                    seconds is not None and (self.stop.keeping or time.monotonic() > end)
                ):
                    inner.cancel()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            with scoped(stop=inner):
                yield
        finally:
            over.set()
            watcher.join()

    def attempt(self, block: Block, seconds: float | None) -> Trial | None:
        """None if it did not finish within `seconds`."""
        data, recipe = self.problem.data, recipe_for(block, self.problem)
        plan, splits = (
            Plan(data, self.cache, executor=self.executor),
            [data.outer(fold) for fold in self.folds],
        )
        estimate, began = self.seconds_for(block), time.monotonic()
        try:
            with self._deadline(seconds):
                plan.run((recipe, split) for split in splits)
                answers = [plan.assembly.answer(recipe, split) for split in splits]
        except Cancelled:
            self.stop.check()
            self._pace[block.kind] = 2 * self._pace.get(block.kind, 1.0)
            return None
        if plan.fits_made:
            self._pace[block.kind] = (
                self._pace.get(block.kind, 1.0) * (time.monotonic() - began) / max(estimate, 1e-6)
            )
        once = plan.assembly.mean_seconds(recipe, splits)
        return Trial(
            block,
            result_of(answers, data, self.folds, self.problem.positive, once),
            plan.store.fits,
        )
