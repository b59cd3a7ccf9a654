"""Rough estimates of the time and memory that training a block takes."""

from __future__ import annotations

from workbench.model.design.blocks.spec import Size
from workbench.model.design.design import Block
from workbench.model.problem.tasks import CLASSES


def fit_seconds(block: Block, task: str, size: Size, whole: bool = False) -> float:
    """A rough time for one fit on one core. `whole` counts the inner folds that the plan would otherwise share."""
    settings, separate = block.settings(task), block.fits_members_apart
    members = sum(
        fit_seconds(m, task, size, whole or not separate)
        for m in block.active_members
        if task in m.spec.tasks
    )
    learns = separate and settings.get("weights", "held_out") in ("held_out", "greedy")
    return block.spec.cost(settings, size, members * ((5 if whole else 2.2) if learns else 1))


def model_bytes(block: Block, task: str, size: Size) -> float:
    settings, own = block.settings(task), 0.0
    if block.kind == "knn" or settings.get("kernel") == "rbf":
        own = 8.0 * size.rows * size.columns
    elif block.kind in ("tree", "random_forest", "extra_trees") or (
        block.kind == "bagging" and not block.members
    ):
        leaves = (
            size.rows * (0.15 if task == CLASSES else 0.6) / settings.get("min_samples_leaf", 1)
        )
        own = 30 * min(leaves, 2 ** (settings.get("max_depth") or 40))
    return (own + sum(model_bytes(m, task, size) for m in block.active_members)) * settings.get(
        "n_estimators", 1
    )
