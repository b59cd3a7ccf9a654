"""Scoring candidate blocks against the clock, for auto-build and tuning."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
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
from workbench.runtime.nodes import Node

WATCH_SECONDS = 0.02
SHORTEST_ESTIMATE = 1e-6  # seconds; it is divided by
OVERRUN_PENALTY = 2  # a kind of block that ran out of time is expected to be this much slower


class Trial(NamedTuple):
    block: Block
    folds: tuple[int, ...]
    result: Result
    fits: dict[str, Fit]  # by their keys in the cache
    model: Node | None  # of the last fold, which under time order has the most rows
    seconds: float  # that one fold kept the whole machine busy


def _families(block: Block) -> tuple[str, str]:
    """A narrow and a wide one. Within each, times are about as far from their estimates."""
    kinds = [part.kind for part in block.walk() if part.kind != "bagging"]
    *_, model = block.walk()
    settings = [model.params.get(name) for name in ("symmetric", "splitter")]
    return repr((kinds, settings)), repr(kinds)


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
        self.lanes = 1  # how many trials run side by side
        self._threads = threads()
        self._pace: dict[str, float] = {}  # by family: measured seconds per estimated second
        self.usual_pace = 1.0  # for a family that has not been timed

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def seconds_left(self) -> float:
        return 0 if self.stop.keeping else self.budget - self.elapsed

    def pace_of(self, block: Block) -> float:
        narrow, wide = _families(block)
        return self._pace.get(narrow) or self._pace.get(wide) or self.usual_pace

    def seconds_for(self, block: Block) -> float:
        """The expected wait for its fits on the folds."""
        return self._estimate(block, len(self.folds)) * self.pace_of(block)

    def attempt(
        self, block: Block, *, seconds: float | None, folds: Sequence[int] = ()
    ) -> Trial | None:
        """None if it ran past `seconds`. Without a limit, "Stop and keep" lets it finish too."""
        folds = tuple(folds or self.folds)
        data = self.problem.data
        recipe = recipe_for(block, self.problem)
        plan = Plan(data, self.cache, executor=self.executor)
        splits = [data.outer(fold) for fold in folds]
        began = time.monotonic()
        try:
            with self._deadline(seconds):
                plan.run((recipe, split) for split in splits)
                answers = [plan.assembly.answer(recipe, split) for split in splits]
        except Cancelled:
            self.stop.check()
            self._set_pace(block, OVERRUN_PENALTY * self.pace_of(block))
            return None
        n_fitted = min(plan.fits_made, len(folds))
        if n_fitted:  # cached fits say nothing of the pace
            took = time.monotonic() - began
            self._set_pace(block, took / self._estimate(block, n_fitted))

        result = quick_result(
            join_answers(answers),
            data,
            folds,
            self.problem.positive,
            is_quantile=aims_at_quantile(block),
            quantile=self.quantile,
        )
        return Trial(
            block=block,
            folds=folds,
            result=replace(result, seconds=plan.assembly.mean_seconds(recipe, splits)),
            fits=plan.store.fits,
            model=plan.assembly.fit(recipe, splits[-1]).model,
            seconds=self.seconds_for(block) / len(self.folds) / self.lanes,
        )

    def _set_pace(self, block: Block, pace: float) -> None:
        self._pace.update(dict.fromkeys(_families(block), pace))

    def _estimate(self, block: Block, n_folds: int) -> float:
        one_fit = fit_seconds(block, self.problem.task, self.size)
        return max(SHORTEST_ESTIMATE, one_fit * max(1, n_folds * self.lanes / self._threads))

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
