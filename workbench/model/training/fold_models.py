"""The models of a run's folds. A project leaves large ones out, and they are fitted again."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from workbench.evaluation.dataset import Dataset
from workbench.evaluation.fits import Cache, Fit
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import Node

NOT_REFITTED = (
    "This needs the folds' models, which were too large to save and could not be fitted again."
)


@dataclass
class _Refits:
    fits: dict[str, Fit] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)  # so that two views fit once


# By dataset and not by run, since every move of a slider makes another run of the same fits.
_refits: WeakKeyDictionary[Dataset, _Refits] = WeakKeyDictionary()


def models_by_fold(run: Run, folds: Sequence[int]) -> dict[int, Node]:
    """Of those folds at least, but a large run of format 1 has only its first fold's.

    This may train, so call it in the background. The engine that trained the run gives the very
    same models. Those of another have still not seen their folds.
    """
    if run.fold_models:
        return dict(zip(run.folds, run.fold_models, strict=False))
    try:
        return dict(zip(folds, _refitted(run, folds), strict=True))
    except UserError as error:
        raise UserError(f"{NOT_REFITTED} {error}") from error


def _refitted(run: Run, folds: Sequence[int]) -> list[Node]:
    from workbench.model.training.training import Training  # scikit-learn stays out of start-up

    refits = _refits.setdefault(run.problem.data, _Refits())
    with refits.lock:
        known = run.fits | refits.fits
        training = Training(run.problem, run.design, Cache(), known=known, folds=run.folds)
        try:
            return training.fit_fold_models(folds)
        finally:  # a view that was left half-way has not worked in vain
            fits = training.plan.store.whole_fits()
            refits.fits |= {key: fit for key, fit in fits.items() if not fit.model_left_out}
