"""Which fits a design needs for honest scores, and the order in which they are made.

A block that combines independent members is never fitted as a whole. Its members are fitted once
per split and cached. If it learns from them, it does so on inner folds that leave out the scored
fold as well. Leaving out A then B is leaving out B then A, so five folds cost ten more fits, not
twenty. A stack's final model is one more fit per split, made once its members' are there.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median_high
from typing import Protocol

from sklearn.base import BaseEstimator

from workbench.engine.combining.combiners.protocol import Needs
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current
from workbench.evaluation.assembly import Assembly
from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.evaluation.events import Began, Ended, Fitted, Listener, Planned, Reported, ignore
from workbench.evaluation.fits import Cache, Fit, MemberPath, fit_once
from workbench.evaluation.recipe import CombinerRecipe, EstimatorRecipe, Recipe
from workbench.evaluation.store import FitStore

Goal = tuple[Recipe, Split]  # a block whose answers or model are wanted, and on which rows


@dataclass(frozen=True, kw_only=True)
class Request:
    """One fit to be made."""

    recipe: Recipe
    split: Split
    keep_model: bool
    watched: bool  # whether its rounds are reported, for the curves

    @property
    def estimator(self) -> BaseEstimator:
        assert isinstance(self.recipe, EstimatorRecipe)
        return self.recipe.estimator

    @property
    def follows_folds(self) -> bool:
        """Whether it waits for the folds, to take its number of rounds from them."""
        return self.recipe.stops_early and self.split == ALL_ROWS

    @property
    def wave(self) -> tuple[int, bool]:
        """Fits of one wave can run side by side, once the earlier waves are done.

        Inner fits join the later wave, so that no fit that is shown has to wait for them.
        """
        return self.recipe.stage, self.follows_folds or not self.watched


class Executor(Protocol):
    def __call__(self, plan: Plan, requests: Sequence[Request]) -> None:
        """Fit each request's estimator, with `plan.announce` before and `plan.accept` after."""


def _urgency(request: Request) -> tuple[bool, list[int]]:
    """Fits on all rows first, since they fill the weights panel; then fold by fold; then inner."""
    return not request.watched, sorted(request.split.left_out)


class Plan:
    """`known` are an earlier run's fits. `folds` are those to score, if not all of the data's."""

    def __init__(
        self,
        data: Dataset,
        cache: Cache,
        *,
        on_event: Listener = ignore,
        executor: Executor | None = None,
        known: Mapping[str, Fit] | None = None,
        folds: Sequence[int] = (),
    ) -> None:
        self.data = data
        self.on_event = on_event
        self.executor = executor
        self.folds = tuple(folds or data.scored_folds)
        self.store = FitStore(data, cache, folds=self.folds, known=known or {})
        self.assembly = Assembly(self.store, on_event)
        self.fits_made = 0
        self._watched_splits = {ALL_ROWS, *map(data.outer, data.scored_folds)}

    def missing(self, goals: Iterable[Goal], *, with_models: bool = False) -> list[Request]:
        """The fits still to be made, each once, the most urgent first.

        One whose model a project left out is missing only `with_models`.
        """
        by_key: dict[str, Request] = {}
        for recipe, split in goals:
            for request in self._missing_for(recipe, split, keep_model=with_models):
                key = self.store.key(request.recipe, request.split)
                if key not in by_key or request.keep_model:
                    by_key[key] = request
        return sorted(by_key.values(), key=_urgency)

    def run(self, goals: Iterable[Goal], *, with_models: bool = False) -> None:
        """Make the missing fits. After "Stop and keep", those not yet begun are skipped."""
        requests = self.missing(goals, with_models=with_models)
        self.on_event(Planned(tuple(request.recipe.fitted_block for request in requests)))
        for request in requests:
            if request.recipe.members:  # a cached final model would not match members cut short
                self.store.set_aside(request.recipe, request.split)

        for wave in sorted({request.wave for request in requests}):
            if current().stop.keeping:
                return
            self._make([self.settled(request) for request in requests if request.wave == wave])

    def announce(self, request: Request) -> None:
        self.on_event(Began(request.recipe.fitted_block, request.split))

    def fit_here(self, request: Request) -> Fit:
        self.announce(request)
        recipe = request.recipe
        if isinstance(recipe, CombinerRecipe):
            fit = self.assembly.learn(recipe, request.split, watched=request.watched)
            return fit if request.keep_model else replace(fit, model=None)
        try:
            return fit_once(
                request.estimator,
                self.data,
                request.split,
                keep_model=request.keep_model,
                watched=request.watched,
                recorder=self.assembly.recorder(recipe, request.split),
            )
        except Exception as error:
            raise recipe.failure(error) from error

    def accept(self, request: Request, fit: Fit) -> None:
        self.store.add(request.recipe, request.split, fit)
        self.fits_made += 1
        self.on_event(Ended(request.recipe.fitted_block, request.split, fit.seconds))
        if request.split == ALL_ROWS and fit.model is not None:
            self.on_event(Fitted(request.recipe.block, fit.model))

    def announce_ready(self, root: Recipe) -> None:
        """Tell of the models of all rows that need no work: cached, or with nothing to learn."""
        for recipe in root.walk():
            fit = self.store.find(recipe, ALL_ROWS, with_model=True)
            if fit is not None and fit.model is not None:
                for trace in fit.traces:
                    if trace.draws is not None:
                        self.on_event(Reported(recipe.block_at(trace.path), ALL_ROWS, trace.draws))
                self.on_event(Fitted(recipe.block, fit.model))
            elif isinstance(recipe, CombinerRecipe) and recipe.combiner.needs is Needs.NOTHING:
                self.on_event(Fitted(recipe.block, recipe.combiner.learn(None).to_node()))

    def settled(self, request: Request) -> Request:
        """If it follows the folds: with the median of the rounds that they kept."""
        kept = self.kept_rounds(request.recipe) if request.follows_folds else {}
        if not kept:
            return request
        medians = {path: median_high(counts) for path, counts in kept.items()}
        return replace(request, recipe=request.recipe.with_rounds(medians))

    def kept_rounds(self, recipe: Recipe) -> dict[MemberPath, list[int]]:
        """For each block within its own fit that may stop early, the rounds kept in each fold."""
        if not recipe.stops_early:
            return {}
        kept: dict[MemberPath, list[int]] = {}
        for fit in self.fold_fits(recipe):
            for trace in fit.traces:
                if trace.kept_rounds is not None:
                    kept.setdefault(trace.path, []).append(trace.kept_rounds)
        return kept

    def fold_fits(self, recipe: Recipe) -> list[Fit]:
        """One for each scored fold. If "Stop and keep" has left that short, at most the first."""
        splits = [self.data.outer(fold) for fold in self.folds]
        fits = [self._watched_fit(recipe, split) for split in splits]
        whole = [fit for fit in fits if fit is not None and not fit.cut_short]
        if len(whole) == len(splits):
            return whole
        return [] if fits[0] is None else [fits[0]]

    def _watched_fit(self, recipe: Recipe, split: Split) -> Fit | None:
        """Not one that was made as an inner fit, without its model and curve."""
        fit = self.store.find(recipe, split)
        return fit if fit is not None and fit.was_made_with_model else None

    def _missing_for(self, recipe: Recipe, split: Split, *, keep_model: bool) -> list[Request]:
        requests = []
        if isinstance(recipe, CombinerRecipe):
            requests = self._missing_for_members(recipe, split, keep_model=keep_model)
        if not recipe.is_planned:
            return requests

        watched = split in self._watched_splits
        if watched and not keep_model:
            found = self._watched_fit(recipe, split)
        else:
            found = self.store.find(recipe, split, with_model=keep_model)
        if requests or found is None:
            keep_model = keep_model or watched
            own = Request(recipe=recipe, split=split, keep_model=keep_model, watched=watched)
            requests.append(own)
        return requests

    def _missing_for_members(
        self, recipe: CombinerRecipe, split: Split, *, keep_model: bool
    ) -> list[Request]:
        needs = recipe.combiner.needs
        keep_model = keep_model or needs is Needs.TRAINING_ANSWERS
        inner_folds = recipe.inner_folds(self.data, split)
        requests = []
        for member in recipe.members:
            requests += self._missing_for(member, split, keep_model=keep_model)
            for inner, _ in inner_folds:
                requests += self._missing_for(member, inner, keep_model=False)
        return requests

    def _make(self, wave: Sequence[Request]) -> None:
        # Final models stay here, where their members' answers are.
        if self.executor is not None and isinstance(wave[0].recipe, EstimatorRecipe):
            self.executor(self, wave)
        else:
            map_parallel(self._make_here, wave)

    def _make_here(self, request: Request) -> None:
        if not current().stop.keeping:
            self.accept(request, self.fit_here(request))
