"""Auto-build: try a portfolio within a time budget, and combine the best by greedy selection."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from workbench.engine.core.pool import threads
from workbench.engine.core.scope import scoped
from workbench.evaluation.events import Listener, Selection, Tried, ignore
from workbench.evaluation.fits import Cache
from workbench.evaluation.plan import Executor
from workbench.evaluation.results import Result, scored_rows
from workbench.evaluation.selection import (
    cross_picked,
    cross_selected,
    loss_metric,
    merits_by_part,
    select_weights,
    weighted,
)
from workbench.evaluation.stop_and_keep import deaf_to_keep
from workbench.model.design.cost import correction_fits
from workbench.model.design.design import Block, Design
from workbench.model.design.directions import can_keep_directions
from workbench.model.problem.problem import Problem
from workbench.model.search import portfolio
from workbench.model.search.search import Search, Trial
from workbench.model.training.metric_choice import mixing_metric, scored_quantile
from workbench.model.training.run import Run
from workbench.model.training.training import SEARCHED, Training
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.trees import TreesNode

MOST_TRIALS = 40
MOST_SKIPS = 25  # in a row

FINAL_FIT = 1.45  # a fit on all rows against one on a fold, with a margin
INNER_FIT = 0.8  # one on a fold less, as a log target's correction needs
SPARE_SHARE = 0.01  # of the budget, for putting the run together
OVERRUN = 3  # a trial may take this many times its estimate
GRACE_SHARE = 1 / 8  # of the budget, on top of that
PILOT_SHARE = 0.5  # of the time that is left
CANDIDATE_SHARE = 0.6

TYPICAL_ROUNDS = 150  # for judging whether the budget can afford every fold
ASSUMED_PILOT_ROUNDS = 100.0  # if the pilot did not finish
FASTEST_RATE = 0.3
# How far a block's rounds may be cut. Once there is a good model, a stunted one only adds noise.
FEWEST_PILOT_ROUNDS = 10
FEWEST_EARLY_ROUNDS = 20
FEWEST_LATE_ROUNDS = 200
EARLY_TRIALS = 5


def auto_build(
    problem: Problem,
    budget: float,
    cache: Cache,
    on_event: Listener = ignore,
    *,
    executor: Executor | None = None,
    metric: str | None = None,
    started: float | None = None,
) -> Run:
    """`started` is the time.monotonic() from which the budget counts, if not now."""
    problem = problem.with_metric(metric or problem.setup.metric)
    search = Search(
        problem,
        budget,
        cache=cache,
        executor=executor,
        started=started,
        quantile=scored_quantile(problem),
    )
    typical = portfolio.pilot().with_params(n_estimators=TYPICAL_ROUNDS)
    if search.seconds_for(typical) > budget / 3:
        search.folds = search.folds[-1:]

    builder = _Builder(search, on_event, problem.leading_metric(problem.setup.metric))
    for block in portfolio.openers(builder.booster_loss):
        builder.consider(block)
    pilot_rounds = builder.try_pilot()
    builder.try_candidates(pilot_rounds)
    return builder.final_run()


class _Builder:
    def __init__(self, search: Search, on_event: Listener, metric: str) -> None:
        self.search = search
        self.problem = search.problem
        self.on_event = on_event
        self.metric = metric
        self.mixed_for = mixing_metric(self.problem)
        self.booster_loss = portfolio.booster_loss_for(self.problem)
        self.trials: list[Trial] = []
        self.merits: list[Array] = []  # of the trials, on each part of the held-out rows
        self.weights: Array = np.empty(0)  # of the trials, in the best vote so far
        self.result: Result | None = None  # of that vote, allowing for the choice

    def try_pilot(self) -> float:
        """Returns the mean number of rounds that it kept."""
        seconds = self.search.seconds_left * PILOT_SHARE
        trial = self.consider(self._cut_to(portfolio.pilot(), seconds, FEWEST_PILOT_ROUNDS))
        if trial is None:
            return ASSUMED_PILOT_ROUNDS
        models = [fit.model for fit in trial.fits.values() if isinstance(fit.model, TreesNode)]
        rounds = [len(model.roots) / len(model.base) for model in models]
        return float(np.mean(rounds)) if rounds else ASSUMED_PILOT_ROUNDS

    def try_candidates(self, pilot_rounds: float) -> None:
        search = self.search
        choices = portfolio.Portfolio(
            task=self.problem.task, size=search.size, pilot_rounds=pilot_rounds
        )
        skips = 0
        for block in choices.candidates(seed=self.problem.setup.seed, best_depth=self._best_depth):
            is_early = len(self.trials) < EARLY_TRIALS
            fewest_rounds = FEWEST_EARLY_ROUNDS if is_early else FEWEST_LATE_ROUNDS
            seconds = (search.seconds_left - self._seconds_to_finish()) * CANDIDATE_SHARE
            trial = self.consider(self._cut_to(block, seconds, fewest_rounds))
            skips = skips + 1 if trial is None else 0
            if skips >= MOST_SKIPS or len(self.trials) >= MOST_TRIALS or search.seconds_left <= 0:
                return

    def consider(self, block: Block) -> Trial | None:
        """None if it was skipped, failed or ran out of time. The very first must succeed."""
        with_loss = self.booster_loss.applied_to(block)
        if with_loss is None or (self.problem.directions and not can_keep_directions(with_loss)):
            return None
        seeded = replace(with_loss, seed=len(self.trials))
        if self.trials:
            trial = self._attempt_in_time(seeded)
        else:
            trial = self.search.attempt(seeded, seconds=None)
        if trial is not None:
            self._add(trial)
        return trial

    def final_run(self) -> Run:
        search = self.search
        known = {key: fit for trial in self.trials for key, fit in trial.fits.items()}
        training = Training(
            self.problem,
            self._design(),
            search.cache,
            executor=search.executor,
            known=known,
            folds=search.folds,
        )
        with scoped(stop=deaf_to_keep(search.stop)):  # "Stop and keep" ends only the search
            run = training.run()

        assert self.result is not None
        honest_result = replace(self.result, seconds=run.result.seconds)
        other_notices = [notice for notice in run.notices if notice != SEARCHED]
        return replace(
            run,
            results=run.results | {run.root.uid: honest_result},
            notices=(*self._notices(), *other_notices),
            fits_made=run.fits_made + len(known),
            seconds=search.elapsed,
        )

    def _attempt_in_time(self, block: Block) -> Trial | None:
        search = self.search
        expected = search.seconds_for(block)
        room = search.seconds_left - self._seconds_to_finish(expected / len(search.folds))
        # A kernel machine cannot be interrupted, so it needs room to overrun its estimate.
        needed = OVERRUN * expected if block.kind == "svm" else expected
        if needed > room:
            return None
        limit = min(room, OVERRUN * expected + GRACE_SHARE * search.budget)
        try:
            return search.attempt(block, seconds=limit)
        except UserError:
            return None

    def _add(self, trial: Trial) -> None:
        data = self.problem.data
        folds = self.search.folds
        self.trials.append(trial)
        answers = [tried.result.as_learned for tried in self.trials]
        positive = self.problem.positive
        self.merits.append(merits_by_part(trial.result.answer, self.metric, data, folds, positive))
        self.weights = select_weights(
            answers, data, scored_rows(data, folds), positive=positive, mixed_for=self.mixed_for
        )
        self.result = cross_selected(answers, data, folds, positive, mixed_for=self.mixed_for)
        event = Tried(
            title=trial.block.in_words(self.problem.task),
            metric=self.metric,
            score=trial.result.scores[self.metric],
            best=self.result.scores[self.metric],
            elapsed=self.search.elapsed,
            params=trial.block.params,
            selection=self._selection(answers),
        )
        self.on_event(event)

    def _selection(self, answers: list[Answer]) -> Selection:
        data = self.problem.data
        folds = self.search.folds
        positive = self.problem.positive
        loss = loss_metric(data, self.mixed_for)
        vote = weighted(answers, self.weights, data, folds, positive, mixed_for=self.mixed_for)
        single = cross_picked(answers, self.merits, data, folds, positive, mixed_for=self.mixed_for)
        return Selection(
            weights=tuple(self.weights.tolist()),
            loss_metric=loss,
            losses=tuple(trial.result.scores[loss] for trial in self.trials),
            vote_loss=vote.scores[loss],
            vote_score=vote.scores[self.metric],
            single_honest=single.scores[self.metric],
        )

    def _chosen(self) -> list[tuple[Trial, float]]:
        """The trials that have a weight, heaviest first."""
        pairs = zip(self.trials, self.weights.tolist(), strict=True)
        chosen = [(trial, weight) for trial, weight in pairs if weight]
        return sorted(chosen, key=lambda pair: -pair[1])

    def _seconds_to_finish(self, extra_fit: float = 0) -> float:
        """For the final fits of the chosen blocks, and of one more that takes `extra_fit`."""
        side_by_side = min(threads(), len(self.search.folds))
        chosen_fits = sum(trial.result.seconds for trial, _ in self._chosen()) / side_by_side
        inner_fits = correction_fits(self.problem.data, len(self.search.folds))
        fits_each = FINAL_FIT + INNER_FIT * inner_fits
        return fits_each * (chosen_fits + extra_fit) + SPARE_SHARE * self.search.budget

    def _cut_to(self, block: Block, seconds: float, fewest_rounds: int) -> Block:
        """Fewer, larger steps where the full number would not fit."""
        share = seconds / self.search.seconds_for(block)
        rounds = share * block.params.get("n_estimators", 0)
        if share >= 1 or rounds < fewest_rounds:
            return block
        block = block.with_params(n_estimators=int(rounds))
        if "learning_rate" not in block.params:
            return block
        rate = min(FASTEST_RATE, block.params["learning_rate"] / share)
        return block.with_params(learning_rate=round(rate, 3))

    def _best_depth(self) -> int:
        boosted = [trial for trial in self.trials if trial.block.kind == "gradient_boosting"]
        if not boosted:
            return portfolio.PILOT_DEPTH
        best = max(boosted, key=lambda trial: trial.result.merit(self.metric))
        return best.block.params.get("max_depth", portfolio.PILOT_DEPTH)

    def _design(self) -> Design:
        heaviest = float(self.weights.max())
        members = tuple(
            replace(trial.block, weight=(round(weight / heaviest, 3),))
            for trial, weight in self._chosen()
        )
        root = Block("voting", {"weights": "manual"}, members) if len(members) > 1 else members[0]
        return Design(root, searched=True)

    def _notices(self) -> list[str]:
        notices = [
            f"Auto-build tried {len(self.trials)} models. The ensemble's score allows for that "
            "choice: each part of the held-out rows is scored with members and weights chosen "
            "without it. The members' own scores do not."
        ]
        if len(self.search.folds) < len(self.problem.data.scored_folds):
            notices.append(
                "To fit the time, scores come from one hold-out in place of all folds: "
                "a cheaper, rougher estimate."
            )
        return notices
