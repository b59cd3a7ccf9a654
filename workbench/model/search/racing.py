"""Seeing one candidate through its folds, unless its first shows that it has nothing to add."""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from workbench.engine.core.curve import is_milestone
from workbench.evaluation.results import scored_rows
from workbench.model.design.design import Block
from workbench.model.search.search import Search, Trial
from workbench.model.search.shortening import best_rounds, booster_in, rounds_of, shortened
from workbench.model.training.metric_choice import mixing_metric
from workbench.runtime.answer import Answer

RACE_SHARE = 0.02  # of the budget; a quicker trial is not worth interrupting
STANDARD_ERRORS = 1.5  # by which mixing it into the vote must hurt
FEWEST_ROWS = 200
BEYOND_FIRST_BEST = 3  # the other folds get so many times the rounds that the first one wanted


class Finisher(NamedTuple):
    trial: Trial
    was_cut_back: bool = False
    is_abandoned: bool = False  # if so, the trial has only its first fold


def race(block: Block, search: Search, *, vote: Answer | None, seconds: float) -> Finisher | None:
    """None if it ran past `seconds`. `vote` is the best mix so far, on all held-out rows."""
    deadline = time.monotonic() + seconds
    is_slow = search.seconds_for(block) > RACE_SHARE * search.budget
    is_cut_early = False
    if is_slow and vote is not None and len(search.folds) > 1:
        first = search.attempt(block, seconds=seconds, folds=search.folds[:1])
        if first is None:
            return None
        best = _at_its_best(first, search)
        if _only_hurts(best.trial, vote, search):
            return best._replace(is_abandoned=True)
        if best.was_cut_back:
            enough = _milestone_from(BEYOND_FIRST_BEST * rounds_of(best.trial.block))
            block = shortened(first, enough, search)
            is_cut_early = block is not first.block
    trial = search.attempt(block, seconds=deadline - time.monotonic())
    if trial is None:
        return None
    finisher = _at_its_best(trial, search)
    return finisher._replace(was_cut_back=finisher.was_cut_back or is_cut_early)


def _at_its_best(trial: Trial, search: Search) -> Finisher:
    if booster_in(trial.block) is None:
        return Finisher(trial)
    block = shortened(trial, best_rounds(trial, search), search)
    if block is trial.block:
        return Finisher(trial)
    short = search.attempt(block, seconds=None, folds=trial.folds)
    assert short is not None
    return Finisher(short, was_cut_back=True)


def _milestone_from(rounds: int) -> int:
    """A brief curve has a point there to end on."""
    while not is_milestone(rounds):
        rounds += 1
    return rounds


def _only_hurts(trial: Trial, vote: Answer, search: Search) -> bool:
    """Whether even a little of it raises the vote's squared error, beyond what chance explains."""
    data = search.problem.data
    rows = scored_rows(data, trial.folds)
    follows_another_loss = not data.n_classes and mixing_metric(search.problem) is not None
    if len(rows) < FEWEST_ROWS or follows_another_loss:
        return False
    sample = data.sample(rows, with_inputs=False)
    mixed = vote.values[: len(rows)]
    pull = trial.result.as_learned.values - mixed
    slopes = ((mixed - sample.targets()) * pull).sum(axis=1) * sample.full_weights
    return bool(slopes.mean() > STANDARD_ERRORS * slopes.std() / np.sqrt(len(rows)))
