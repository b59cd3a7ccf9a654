"""After "Stop and keep": the least work that still gives a model and an honest score for it.

A score must describe a model no larger than the one that is kept, so fits on the folds are held to
the rounds that the fit on all rows had reached.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current, deaf_to_keep, scoped
from workbench.evaluation.dataset import ALL_ROWS, Split
from workbench.evaluation.plan import Goal, Plan, Request
from workbench.evaluation.recipe import Recipe

UNBEGUN_ROUNDS = 10  # for a block that had not started


def folds_to_keep(plan: Plan, top: Recipe) -> tuple[int, ...]:
    """The folds whose fits are all whole, or else just the first."""
    if _is_whole(plan, top, ALL_ROWS):
        folds = tuple(fold for fold in plan.folds if _is_whole(plan, top, plan.data.outer(fold)))
        if folds:
            return folds
    first_fold = plan.data.outer(plan.folds[0])
    for recipe in top.walk():
        if recipe.is_planned and _misrepresents_model(plan, recipe, first_fold):
            plan.store.set_aside(recipe, first_fold)
    return plan.folds[:1]


def finish_briefly(plan: Plan, goals: Iterable[Goal]) -> None:
    def order(request: Request) -> tuple[int, bool]:
        return request.recipe.stage, request.split != ALL_ROWS

    plan.assembly.members_are_whole = False
    requests = plan.missing(goals)
    for step in sorted({order(request) for request in requests}):
        batch = [request for request in requests if order(request) == step]
        map_parallel(partial(_make_briefly, plan), batch)


def _is_whole(plan: Plan, top: Recipe, split: Split) -> bool:
    missing = plan.missing([(top, split)])
    if not all(_is_quickly_made(request.recipe) for request in missing):
        return False
    fits = [
        plan.store.find(recipe, split)
        for recipe in top.walk()
        if recipe.is_planned and not _is_quickly_made(recipe)
    ]
    return all(fit is not None and not fit.cut_short for fit in fits)


def _is_quickly_made(recipe: Recipe) -> bool:
    """A stack's default final model is linear: not worth giving up a fold for."""
    return bool(recipe.members) and recipe.fitted_block == recipe.block


def _misrepresents_model(plan: Plan, recipe: Recipe, fold: Split) -> bool:
    """Whether its fit on `fold` may have other rounds than its fit on all rows will."""
    on_fold = plan.store.find(recipe, fold)
    on_all_rows = plan.store.find(recipe, ALL_ROWS)
    if on_fold is None:
        return False
    if on_all_rows is None:
        return not recipe.stops_early  # or it will take its rounds from this very fit
    return on_fold.cut_short or on_all_rows.cut_short


def _round_limit(plan: Plan, request: Request) -> int | None:
    if request.follows_folds:
        counterpart = next(iter(plan.fold_fits(request.recipe)), None)
    else:
        counterpart = plan.store.find(request.recipe, ALL_ROWS)
    if counterpart is None:
        return UNBEGUN_ROUNDS
    if counterpart.cut_short and counterpart.rounds:
        return counterpart.rounds
    return None


def _make_briefly(plan: Plan, request: Request) -> None:
    limit = _round_limit(plan, request)
    with scoped(stop=deaf_to_keep(current().stop), round_limit=limit):
        fit = plan.fit_here(plan.settled(request))
    # Rounds from fewer folds, or answers from shortened members, also make it unlike a whole fit.
    rests_on_short_fits = request.follows_folds or bool(request.recipe.members)
    plan.accept(request, replace(fit, cut_short=limit is not None or rests_on_short_fits))
