"""Rough estimates of the time and memory that training a block takes."""

from __future__ import annotations

import math

from workbench.evaluation.dataset import FRESH_FOLDS, Dataset
from workbench.evaluation.enough_folds import ENOUGH_ROWS
from workbench.model.design.blocks.spec import Size
from workbench.model.design.design import Block
from workbench.model.problem.tasks import CLASSES

# How often a member is fitted, for each fit of a block that learns from held-out answers.
MEMBER_FITS_IN_OWN_FOLDS = 5
MEMBER_FITS_IN_SHARED_FOLDS = 2.2
MEMBER_FITS_WITH_ONE_INNER_FOLD = 1.4
ROWS_FOR_ONE_INNER_FOLD = 5 * ENOUGH_ROWS
BYTES_PER_CELL = 8.0
BYTES_PER_LEAF = 30
LEAVES_PER_ROW_FOR_CLASSES = 0.15  # in a full tree
LEAVES_PER_ROW_FOR_NUMBERS = 0.6
UNLIMITED_DEPTH = 40


def fit_seconds(block: Block, task: str, size: Size, *, shares_folds: bool = True) -> float:
    """For one fit on one core. Inside a bag or a boost, the plan cannot share inner folds."""
    members_share_folds = shares_folds and block.fits_members_apart
    member_seconds = sum(
        fit_seconds(member, task, size, shares_folds=members_share_folds)
        for member in block.active_members
        if task in member.spec.tasks
    )
    if block.has_automatic_weights and shares_folds:
        is_large = size.rows >= ROWS_FOR_ONE_INNER_FOLD
        member_seconds *= (
            MEMBER_FITS_WITH_ONE_INNER_FOLD if is_large else MEMBER_FITS_IN_SHARED_FOLDS
        )
    elif _learns_from_held_out_answers(block, task):
        member_seconds *= MEMBER_FITS_IN_SHARED_FOLDS if shares_folds else MEMBER_FITS_IN_OWN_FOLDS
    return block.spec.cost(block.settings(task), size, member_seconds)


def _learns_from_held_out_answers(block: Block, task: str) -> bool:
    if block.kind == "voting":
        return block.settings(task)["weights"] in ("held_out", "greedy")
    return block.fits_members_apart


def model_bytes(block: Block, task: str, size: Size) -> float:
    member_bytes = sum(model_bytes(member, task, size) for member in block.active_members)
    copies = block.settings(task).get("n_estimators", 1)
    return copies * (_own_bytes(block, task, size) + member_bytes)


def _own_bytes(block: Block, task: str, size: Size) -> float:
    """Only models that keep their training rows, and deep trees, are large enough to count."""
    settings = block.settings(task)
    if block.kind == "knn" or settings.get("kernel") == "rbf":
        return BYTES_PER_CELL * size.rows * size.columns
    is_bag_of_default_trees = block.kind == "bagging" and not block.members
    if block.kind not in ("tree", "random_forest", "extra_trees") and not is_bag_of_default_trees:
        return 0.0
    leaves_per_row = LEAVES_PER_ROW_FOR_CLASSES if task == CLASSES else LEAVES_PER_ROW_FOR_NUMBERS
    leaves = size.rows * leaves_per_row / settings.get("min_samples_leaf", 1)
    depth = settings.get("max_depth") or UNLIMITED_DEPTH
    return BYTES_PER_LEAF * min(leaves, 2**depth)


def correction_fits(data: Dataset, n_scored_folds: int) -> int:
    """About how many more fits a log target takes, to learn its correction on inner folds."""
    return 0 if data.log_shift is None else inner_fits(data, n_scored_folds)


def inner_fits(data: Dataset, n_scored_folds: int) -> int:
    """About how many more fits it takes to learn something from a design's held-out answers."""
    if data.n_folds <= FRESH_FOLDS:  # too few to share any: each split is divided anew
        return FRESH_FOLDS * (n_scored_folds + 1)
    unscored = data.n_folds - n_scored_folds
    return unscored + math.comb(data.n_folds, 2) - math.comb(unscored, 2)
