"""Which models of folds a project leaves out: together they are four times the final model."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from workbench.evaluation.fits import Fit
from workbench.evaluation.store import is_of_all_rows
from workbench.model.training.run import Run
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode

LARGE_MODEL_BYTES = 1_500_000  # as stored
# About what these take in the file.
SPLIT_BYTES = 5
VALUE_BYTES = 7  # of a leaf's values, those above its least
PROBED_LEAVES = 1_000


def _stored_bytes(trees: TreesNode) -> int:
    step = 1 + len(trees.values) // PROBED_LEAVES
    probe = trees.values[::step]
    n_values = step * int(np.count_nonzero(probe > probe.min(axis=1, keepdims=True)))
    return SPLIT_BYTES * len(trees.column) + VALUE_BYTES * n_values


def _is_large(model: Node) -> bool:
    """Only trees count, which are quick to fit for their size."""
    trees = [node for node in model.walk() if isinstance(node, TreesNode)]
    return sum(map(_stored_bytes, trees)) > LARGE_MODEL_BYTES


def fold_models_to_store(run: Run) -> tuple[Node, ...]:
    """Fits that were stopped half-way could not be made again, so theirs all stay."""
    if run.complete and any(map(_is_large, run.fold_models)):
        return ()
    return run.fold_models


class FitsToStore:
    """Gives fits without their large models of folds. Runs that shared a fit still do."""

    def __init__(self) -> None:
        self._stored: dict[Fit, Fit] = {}

    def of_run(self, run: Run) -> dict[str, Fit]:
        for key, fit in run.fits.items():
            if fit not in self._stored:
                self._stored[fit] = fit if is_of_all_rows(key) else _without_large_model(fit)
        return {key: self._stored[fit] for key, fit in run.fits.items()}


def _without_large_model(fit: Fit) -> Fit:
    if fit.model is None or not _is_large(fit.model):
        return fit
    return replace(fit, model=None, model_left_out=True)
