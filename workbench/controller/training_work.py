"""What the trainer's jobs do, off the GUI thread.

The modules that train are imported inside the functions, which keeps scikit-learn and numba out
of start-up.
"""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.evaluation.events import Listener
from workbench.evaluation.fits import Cache
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError

if TYPE_CHECKING:
    from workbench.evaluation.plan import Executor


@dataclass(frozen=True, kw_only=True)
class TrainingContext:
    """What a training or a search works with, taken when it starts: the user may edit meanwhile."""

    problem: Problem
    cache: Cache
    scheduler: str  # empty for this computer

    def _executor(self) -> AbstractContextManager[Executor | None]:
        from workbench.evaluation.cluster import connect

        return connect(self.scheduler) if self.scheduler else nullcontext()

    def train(self, design: Design, last_run: Run | None, on_event: Listener) -> Run:
        from workbench.model.training.training import Training

        known = last_run.fits if last_run else None
        with self._executor() as executor:
            training = Training(self.problem, design, self.cache, on_event, executor, known=known)
            return training.run()

    def auto_build(self, budget: float, on_event: Listener) -> Run:
        from workbench.model.search.auto_build import auto_build

        with self._executor() as executor:
            return auto_build(
                self.problem,
                budget,
                self.cache,
                on_event=on_event,
                executor=executor,
            )

    def tune(self, block: Block, budget: float, on_event: Listener) -> None:
        """What it finds arrives as events."""
        from workbench.model.search.tuning import tune

        with self._executor() as executor:
            tune(
                self.problem,
                block,
                budget,
                self.cache,
                on_event=on_event,
                executor=executor,
            )


@dataclass(frozen=True)
class Assessment:
    fits_needed: int | None  # None if the design cannot be trained
    recombined: Run | None = None  # its results, if they were asked for and needed no fit


def assess(
    problem: Problem, design: Design, cache: Cache, *, last_run: Run | None, recombine: bool
) -> Assessment:
    from workbench.model.training.training import Training

    try:
        training = Training(problem, design, cache, known=last_run.fits if last_run else None)
        fits_needed = training.fits_needed()
    except UserError:
        return Assessment(fits_needed=None)  # Train reports it; here it would interrupt every edit
    if recombine and fits_needed == 0:
        return Assessment(fits_needed, recombined=training.run())
    return Assessment(fits_needed)
