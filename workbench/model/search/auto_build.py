"""Auto-build: try a portfolio within a time budget, and combine the best by greedy selection."""

from __future__ import annotations

import itertools
import threading
from dataclasses import replace

import numpy as np

from workbench.engine.combining.combiners.vote_weights import squared_loss
from workbench.engine.core.pool import map_parallel, threads
from workbench.engine.core.scope import deaf_to_keep, scoped
from workbench.evaluation.events import Listener, ignore
from workbench.evaluation.fits import Cache
from workbench.evaluation.plan import Executor
from workbench.evaluation.results import scored_rows
from workbench.model.design.cost import correction_fits
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.search.demands import as_demanded
from workbench.model.search.planner import Planner, distance_of
from workbench.model.search.portfolio import BOOSTER, DERIVED_PILOT, PILOT, Idea
from workbench.model.search.racing import Finisher, race
from workbench.model.search.search import Search, Trial
from workbench.model.search.shortlist import Shortlist
from workbench.model.search.sizing import with_features
from workbench.model.training.metric_choice import scored_quantile
from workbench.model.training.run import Run
from workbench.model.training.training import SEARCHED, Training
from workbench.runtime.errors import UserError, counted

MOST_SKIPS = 25  # in a row
WAIT_SECONDS = 0.2
MOST_LANES = 4
MOST_CELLS_SIDE_BY_SIDE = 20_000_000

FINAL_FIT = 1.35  # a fit on all rows against one on a fold, with a margin
INNER_FIT = 0.8  # one on a fold less, as a log target's correction needs
LAST_FIT_ALONE = 0.4  # the share of the longest final fit during which other cores are idle
SPARE_SHARE = 0.01  # of the budget, for putting the run together
OVERRUN = 3  # a trial may take this many times its estimate
GRACE_SHARE = 1 / 8  # of the budget, on top of that
PILOT_SHARE = 0.25  # of the time that is left
DERIVED_PILOT_SHARE = 0.06
CANDIDATE_SHARE = 0.8
ENOUGH_TRIALS = 7  # after which no model is cut down much to fit the time
LATE_SHARE = 0.04  # of the budget: a trial is dropped if its final fit would end later than that

TYPICAL_ROUNDS = 500  # for judging how many folds the budget can afford
ENOUGH_HELD_OUT_ROWS = 8_000
PILOT_ROUNDS = 150
PILOT_RATE = 0.15
FEWEST_PILOT_ROUNDS = 10
FASTEST_PILOT_RATE = 0.3
ASSUMED_DISTANCE = 10.0  # if the pilot did not finish
DERIVED_PILOT_BEFORE = 0.25  # of the budget
CLEAR_GAIN = 0.04  # as a share of the pilot's loss; with it, every model reads derived features

# The first is finished whatever the budget.
OPENERS = (Idea("tree", {"max_depth": 4, "min_samples_leaf": 10}), Idea("linear"))
QUANTILE_OPENER = Idea(BOOSTER, {"n_estimators": 20, "learning_rate": 0.3, "early_stopping": False})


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
    search.folds = _affordable_folds(search)
    builder = _Builder(search, on_event)
    with scoped(brief_curves=True):
        builder.try_openers()
        planner = builder.try_pilots()
        if executor is None and problem.data.X.size <= MOST_CELLS_SIDE_BY_SIDE:
            search.lanes = min(threads(), MOST_LANES)
        map_parallel(builder.try_ideas, [planner] * search.lanes)
        return builder.final_run()


def _affordable_folds(search: Search) -> tuple[int, ...]:
    """On a large table, time does more good in the models than in scoring them on every row."""
    data = search.problem.data
    folds = search.folds
    typical = Block(BOOSTER, {"n_estimators": TYPICAL_ROUNDS})
    share_per_fold = search.seconds_for(typical) / len(folds) / search.budget
    if share_per_fold * len(folds) > 1:
        return folds[-1:]
    while len(folds) > 1 and share_per_fold * len(folds) > 1 / 20:
        if len(scored_rows(data, folds[1:])) < ENOUGH_HELD_OUT_ROWS:
            break
        folds = folds[1:]
    return folds


class _Builder:
    """The lanes share it. All but the trials themselves happens under its lock."""

    def __init__(self, search: Search, on_event: Listener) -> None:
        self.search = search
        self.problem = search.problem
        metric = self.problem.leading_metric(self.problem.setup.metric)
        self.shortlist = Shortlist(search, on_event, metric)
        self._lock = threading.Lock()
        self._trial_ended = threading.Condition(self._lock)
        self._seeds = itertools.count()
        self._under_way: dict[str, float] = {}  # by uid: its expected Trial.seconds
        self._n_abandoned = 0
        self._fits_made = 0

    def try_openers(self) -> None:
        ideas = [QUANTILE_OPENER] if scored_quantile(self.problem) else OPENERS
        for idea in filter(None, (as_demanded(idea, self.problem) for idea in ideas)):
            block = Block(idea.kind, idea.params)
            if self.shortlist.n_tried:
                self._consider(block)
            else:
                trial = self.search.attempt(block, seconds=None)
                assert trial is not None
                self._add(trial)

    def try_pilots(self) -> Planner:
        """How far they gain shows how noisy the target is, which sizes all the rest."""
        search = self.search
        plain = self._try_pilot(PILOT, PILOT_SHARE)
        if plain is None:
            return Planner(search, distance=ASSUMED_DISTANCE)
        search.usual_pace = search.pace_of(plain.trial.block)
        derived = None
        if not self.problem.directions and search.elapsed < DERIVED_PILOT_BEFORE * search.budget:
            derived = self._try_pilot(DERIVED_PILOT, DERIVED_PILOT_SHARE)
        best = plain
        bar = (1 - CLEAR_GAIN) * self._squared_loss(plain.trial)
        if derived is not None and self._squared_loss(derived.trial) < bar:
            best = derived
        distance = distance_of(best.trial, was_cut_back=best.was_cut_back)
        return Planner(search, distance=distance, always_derives=best is derived)

    def _try_pilot(self, pilot: Idea, share_of_time: float) -> Finisher | None:
        search = self.search
        idea = as_demanded(pilot, self.problem)
        assert idea is not None
        whole = Block(
            BOOSTER, {"n_estimators": PILOT_ROUNDS, "early_stopping": False} | idea.params
        )
        share = min(1, share_of_time * search.seconds_left / search.seconds_for(whole))
        rounds = max(FEWEST_PILOT_ROUNDS, int(share * PILOT_ROUNDS))
        rate = min(FASTEST_PILOT_RATE, round(PILOT_RATE * PILOT_ROUNDS / rounds, 2))
        booster = whole.with_params(n_estimators=rounds, learning_rate=rate)
        return self._consider(with_features(booster, idea))

    def try_ideas(self, planner: Planner) -> None:
        """One lane's work. It ends when nothing fits the time, and no other lane is busy."""
        skips = 0
        while self.search.seconds_left > 0:
            self.search.stop.check()
            skips = 0 if self._try_next(planner) else skips + 1
            if skips < MOST_SKIPS:
                continue
            with self._lock:
                if not self._under_way:
                    return
                self._trial_ended.wait(WAIT_SECONDS)
                planner.resume_postponed()
            skips = 0

    def final_run(self) -> Run:
        search = self.search
        self.shortlist.choose()
        known = {key: fit for trial, _ in self.shortlist.chosen for key, fit in trial.fits.items()}
        training = Training(
            self.problem,
            self._design(),
            search.cache,
            executor=search.executor,
            known=known,
            folds=search.folds,
            scores_lone_member=False,  # the budget has no time for it
        )
        with scoped(stop=deaf_to_keep(search.stop)):  # "Stop and keep" ends only the search
            run = training.run()

        assert self.shortlist.result is not None
        honest_result = replace(self.shortlist.result, seconds=run.result.seconds)
        other_notices = [notice for notice in run.notices if notice != SEARCHED]
        return replace(
            run,
            results=run.results | {run.root.uid: honest_result},
            notices=(*self._notices(), *other_notices),
            fits_made=run.fits_made + self._fits_made,
            seconds=search.elapsed,
        )

    def _try_next(self, planner: Planner) -> bool:
        """Whether there was an idea that fitted the time."""
        with self._lock:
            idea = as_demanded(planner.next_idea(self.shortlist.chosen), self.problem)
            if idea is None:
                return False
            block = planner.sizing.block_for(
                idea,
                most_seconds=CANDIDATE_SHARE * self._room(),
                is_optional=self.shortlist.n_tried >= ENOUGH_TRIALS,
            )
            if block is None:
                planner.postpone_latest()
                return False
        n_abandoned = self._n_abandoned
        finisher = self._consider(block)
        if finisher is None:
            return self._n_abandoned > n_abandoned
        loss = self._squared_loss(finisher.trial)
        with self._lock:
            planner.resume_postponed()
            planner.learn(idea, finisher.trial, loss=loss, was_cut_back=finisher.was_cut_back)
        return True

    def _consider(self, block: Block) -> Finisher | None:
        """None if it was skipped, failed, was abandoned or ran out of time."""
        search = self.search
        with self._lock:
            seed = next(self._seeds)
            block = block.mapped(lambda part: replace(part, seed=seed))
            expected = search.seconds_for(block)
            per_fold = expected / len(search.folds) / search.lanes
            room = search.seconds_left - self._seconds_to_finish(per_fold)
            if expected > room:
                return None
            self._under_way[block.uid] = per_fold
            vote = self.shortlist.vote
        limit = min(room, OVERRUN * expected + GRACE_SHARE * search.budget)
        try:
            finisher = race(block, search, vote=vote, seconds=limit)
        except UserError:
            finisher = None
        except BaseException:
            with self._lock:  # or the other lanes would wait for it
                del self._under_way[block.uid]
            raise
        with self._lock:
            del self._under_way[block.uid]
            self._trial_ended.notify_all()
            if finisher is None or search.stop.keeping:
                return None
            if finisher.is_abandoned:
                self._n_abandoned += 1
                self._fits_made += 1
                return None
            lateness = self._seconds_to_finish(finisher.trial.seconds) - search.seconds_left
            if lateness > LATE_SHARE * search.budget:
                return None
            self._add(finisher.trial)
        return finisher

    def _add(self, trial: Trial) -> None:
        self._fits_made += len(trial.folds)
        self.shortlist.add(trial)

    def _squared_loss(self, trial: Trial) -> float:
        data = self.problem.data
        sample = data.sample(scored_rows(data, trial.folds), with_inputs=False)
        return squared_loss(trial.result.as_learned.values, sample)

    def _room(self) -> float:
        """The longest that a new trial may take, with time left for its own final fit."""
        search = self.search
        own_final_fit = self._fits_each() / len(search.folds)
        return (search.seconds_left - self._seconds_to_finish()) / (1 + own_final_fit)

    def _fits_each(self) -> float:
        """What each member of the final vote still needs, in fits on a fold."""
        return FINAL_FIT + INNER_FIT * correction_fits(self.problem.data, len(self.search.folds))

    def _seconds_to_finish(self, one_more: float = 0) -> float:
        """For the final fits of all that may be in the vote, and of one more such trial."""
        search = self.search
        seconds = [trial.seconds for trial in self.shortlist.possible_members]
        seconds += [*self._under_way.values(), one_more]
        idle = LAST_FIT_ALONE * (search.lanes - 1) * np.max(seconds)
        spare = SPARE_SHARE * search.budget + self.shortlist.seconds_to_choose
        return self._fits_each() * sum(seconds) + FINAL_FIT * idle + spare

    def _design(self) -> Design:
        chosen = self.shortlist.chosen
        _, heaviest = chosen[0]
        members = tuple(
            replace(trial.block, weight=(round(weight / heaviest, 3),)) for trial, weight in chosen
        )
        root = Block("voting", {"weights": "manual"}, members) if len(members) > 1 else members[0]
        return Design(root, searched=True)

    def _notices(self) -> list[str]:
        tried = counted(self.shortlist.n_tried, "model")
        if self._n_abandoned:
            tried += f", and gave up {self._n_abandoned} more after one fold"
        notices = [
            f"Auto-build tried {tried}. The ensemble's score allows for that choice: each part of "
            "the held-out rows is scored with members and weights chosen without it. "
            "The members' own scores do not."
        ]
        n_folds = len(self.search.folds)
        n_wanted = len(self.problem.data.scored_folds)
        if n_folds < n_wanted:
            source = f"{n_folds} of the {n_wanted} folds"
            if n_folds == 1:
                source = "one hold-out in place of all folds"
            notices.append(
                f"To fit the time, scores come from {source}: a cheaper, rougher estimate."
            )
        return notices
