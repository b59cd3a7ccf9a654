"""Cutting a booster's trial back to the round at which all its folds together did best.

A booster's first rounds are the same however many follow, so the shorter block needs no new fit.
Early stopping within each fit would judge by a tenth of the rows, and not learn from them.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from workbench.engine.core.curve import is_milestone
from workbench.engine.trees.layout import first_trees, trees_between
from workbench.engine.trees.walk import answer_compiled, sum_trees
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import Split
from workbench.evaluation.fits import Fit, Trace
from workbench.evaluation.selection import selection_loss
from workbench.evaluation.store import fit_key
from workbench.model.design.design import Block
from workbench.model.search.search import Search, Trial
from workbench.model.training.metric_choice import mixing_metric
from workbench.model.training.recipes import recipe_for
from workbench.runtime.answer import Array, apply_link
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.derived import DerivedNode
from workbench.runtime.nodes.trees import TreesNode

FEWEST_ROUNDS = 10
MOST_ROWS = 4_000  # of each fold


def booster_in(block: Block) -> Block | None:
    """The block itself, or the one that it derives features for."""
    inner = block.members[0] if block.kind == "derived_features" else block
    return inner if inner.kind == "gradient_boosting" else None


def rounds_of(block: Block) -> int:
    booster = booster_in(block)
    assert booster is not None
    return int(booster.params["n_estimators"])


def best_rounds(trial: Trial, search: Search) -> int:
    """Its own number, if a fold's model is no plain booster, as when that lacked a class."""
    total = rounds_of(trial.block)
    counts = [count for count in range(FEWEST_ROUNDS, total) if is_milestone(count)] + [total]
    fits = _fold_fits(trial, search)
    if not all(isinstance(_inner_node(fit), TreesNode) for fit in fits.values()):
        return total
    losses = np.array([_losses_after(counts, fit, split, search) for split, fit in fits.items()])
    scored = losses[np.isfinite(losses).any(axis=1)]  # a small fold may have no score
    return counts[int(scored.sum(axis=0).argmin())] if len(scored) else total


def shortened(trial: Trial, rounds: int, search: Search) -> Block:
    """The block with fewer rounds, whose fits are put into the cache."""
    total = rounds_of(trial.block)
    fits = _fold_fits(trial, search)
    if rounds >= total or not all(isinstance(_inner_node(fit), TreesNode) for fit in fits.values()):
        return trial.block

    def cut(block: Block) -> Block:
        is_booster = block.kind == "gradient_boosting"
        return block.with_params(n_estimators=rounds) if is_booster else block

    block = trial.block.mapped(cut)
    data = search.problem.data
    recipe = recipe_for(block, search.problem)
    for split, fit in fits.items():
        assert fit.model is not None
        model = _with_rounds(fit.model, rounds)
        short_fit = Fit(
            answer=answer_compiled(model, data.for_split(split).X[data.answered_rows(split)]),
            model=model,
            seconds=fit.seconds * rounds / total,
            traces=tuple(_trace_until(trace, rounds) for trace in fit.traces),
        )
        search.cache.put(fit_key(data, recipe, split), short_fit)
    return block


def _fold_fits(trial: Trial, search: Search) -> dict[Split, Fit]:
    data = search.problem.data
    recipe = recipe_for(trial.block, search.problem)
    splits = map(data.outer, trial.folds)
    return {split: trial.fits[fit_key(data, recipe, split)] for split in splits}


def _inner_node(fit: Fit) -> Node | None:
    return fit.model.member if isinstance(fit.model, DerivedNode) else fit.model


def _losses_after(counts: list[int], fit: Fit, split: Split, search: Search) -> list[float]:
    problem = search.problem
    data = problem.data.for_split(split)
    rows = data.answered_rows(split)
    rows = rows[:: 1 + len(rows) // MOST_ROWS]
    X: Array = data.X[rows]
    if isinstance(fit.model, DerivedNode):
        X = fit.model.derivation.extend(X)
    trees = _inner_node(fit)
    assert isinstance(trees, TreesNode)
    sample = data.sample(rows, with_inputs=False)
    metric = "log_loss" if data.n_classes else mixing_metric(problem)
    loss = selection_loss(data, metric, positive=problem.positive)

    per_round = len(trees.base)
    raw = np.tile(trees.base, (len(X), 1))
    losses = []
    for start, end in zip([0, *counts], counts, strict=False):
        raw = raw + sum_trees(trees_between(trees, start * per_round, end * per_round), X)
        losses.append(loss(apply_link(trees.link, raw), sample))
    return losses


def _with_rounds(model: Node, rounds: int) -> Node:
    if isinstance(model, DerivedNode):
        return replace(model, member=_with_rounds(model.member, rounds))
    assert isinstance(model, TreesNode)
    return first_trees(model, rounds * len(model.base))


def _trace_until(trace: Trace, rounds: int) -> Trace:
    lines = trace.rounds[trace.rounds[:, CurveColumn.NUMBER] <= rounds]
    lines[:, CurveColumn.TOTAL] = rounds
    return replace(trace, rounds=lines)
