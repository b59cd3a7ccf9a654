"""Which fits a design needs for honest scores, and how their answers are put together.

A block that combines independent members is never fitted as a whole. Its members are fitted once per split and
cached. If it learns from them, it does so on inner folds that leave out the scored fold as well, and since leaving out
A then B is leaving out B then A, five folds cost ten more fits, not twenty.
"""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_high
from typing import Any, NamedTuple, Protocol

import numpy as np

from workbench.engine.combining.ensemble import HELD_OUT, TRAINING, Evidence
from workbench.engine.core.divergence import probed_rows, require_converged
from workbench.engine.core.early_stopping import with_fixed_rounds
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import Stop, current, scoped
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.evaluation.events import Began, Ended, Listener, Planned, Reported
from workbench.evaluation.fits import Cache, Fit, MemberPath, Recorder, fit_once, fitting
from workbench.runtime.answer import Answer, join_answers
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import Combination, Node

UNBEGUN_ROUNDS = 10  # what "Stop and keep" allows a block that had not started


@dataclass(frozen=True, eq=False)
class Recipe:
    key: str  # equal keys give equal fits
    name: str
    estimator: Any
    members: tuple[Recipe, ...] = ()  # if any, `estimator` only combines them
    blocks: dict[MemberPath, str] = field(
        default_factory=dict
    )  # the design's id for each block within `estimator`
    stops_early: bool = False  # if so, its fit on all rows takes its rounds from the folds

    def walk(self) -> Iterator[Recipe]:
        yield self
        for member in self.members:
            yield from member.walk()


class Request(NamedTuple):
    recipe: Recipe
    split: Split
    keep_model: bool
    watched: bool

    @property
    def follows_folds(self) -> bool:
        return self.recipe.stops_early and self.split == ALL_ROWS


class Executor(Protocol):
    def __call__(self, plan: Plan, requests: Sequence[Request]) -> None:
        """Make each fit and hand it to `plan.accept`."""


def failure_of(recipe: Recipe, error: Exception) -> Exception:
    if isinstance(error, MemoryError):
        return UserError(
            f"{recipe.name} ran out of memory. Make it smaller, or train on a sample of the rows."
        )
    return UserError(
        f"{recipe.name} could not be trained: {str(error).strip().rstrip('.')}. Change or remove it."
    )


def _require_sound_combination(combiner: Any, evidence: Evidence) -> None:
    probed = probed_rows(len(evidence.sample))
    sample = evidence.sample.take(probed)
    answers = [answer.take(probed) for answer in evidence.answers]
    # A combination may be as wild as its members are on rows that they had not seen.
    plausible = np.concatenate([evidence.sample.y, *(answer.predictions for answer in answers)])
    require_converged(combiner._combine(answers, sample.X), plausible)


class Plan:
    def __init__(
        self,
        data: Dataset,
        cache: Cache,
        on_event: Listener = lambda _: None,
        executor: Executor | None = None,
        known: dict[str, Fit] | None = None,
        folds: Sequence[int] = (),
    ) -> None:
        self.folds = tuple(folds or data.scored_folds)
        self.known = known or {}  # an earlier run's fits, which the cache may have dropped
        self.data, self.cache, self.on_event, self.executor = data, cache, on_event, executor
        self.fits: dict[str, Fit] = {}  # all that this plan uses, out of the cache's reach
        self.made = 0
        self._watched = {ALL_ROWS, *map(data.outer, data.scored_folds)}
        self._combined: dict[str, Fit] = {}
        self._set_aside: set[str] = set()

    def key(self, recipe: Recipe, split: Split) -> str:
        key = f"{self.data.key}:{recipe.key}:{split.name}"
        return f"{key}after{self.folds}" if recipe.stops_early and split == ALL_ROWS else key

    def _known(self, recipe: Recipe, split: Split, with_model: bool) -> Fit | None:
        key = self.key(recipe, split)
        fit = self.fits.get(key) or (
            None if key in self._set_aside else self.cache.get(key) or self.known.get(key)
        )
        if fit is None or (with_model and fit.model is None):
            return None
        self.fits[key] = fit
        return fit

    def _requests(self, recipe: Recipe, split: Split, keep_model: bool) -> Iterator[Request]:
        if not recipe.members:
            yield Request(
                recipe, split, keep_model or split in self._watched, split in self._watched
            )
            return
        needs = recipe.estimator._needs()
        inner = [inner for inner, _ in self.data.inner(split)] if needs == HELD_OUT else []
        for member in recipe.members:
            yield from self._requests(member, split, keep_model or needs == TRAINING)
            for part in inner:
                yield from self._requests(member, part, False)

    def missing(self, wanted: Iterable[tuple[Recipe, Split]]) -> list[Request]:
        """The fits still to be made: the final ones first, since they fill the weights panel, then fold by fold."""
        found: dict[str, Request] = {}
        for recipe, split in wanted:
            for request in self._requests(recipe, split, False):
                key = self.key(request.recipe, request.split)
                if not self._known(*request[:3]) and (key not in found or request.keep_model):
                    found[key] = request
        return sorted(
            found.values(),
            key=lambda r: (not r.watched, len(r.split.left_out) > 0, sorted(r.split.left_out)),
        )

    def accept(self, request: Request, fit: Fit) -> None:
        key = self.key(request.recipe, request.split)
        self.fits[key] = fit
        self.made += 1
        if not fit.cut_short:
            self.cache.put(key, fit)
        self.on_event(Ended(request.recipe.blocks[()], request.split, fit.seconds))

    def _forward(self, recipe: Recipe, split: Split) -> Callable[[MemberPath, Any], None]:
        return lambda path, event: self.on_event(
            Reported(recipe.blocks.get(path, recipe.blocks[()]), split, event)
        )

    def _fit(self, request: Request) -> Fit:
        recipe, split, keep_model, watched = request
        self.on_event(Began(recipe.blocks[()], split))
        try:
            return fit_once(
                recipe.estimator,
                self.data,
                split,
                keep_model,
                watched,
                self._forward(recipe, split),
            )
        except Exception as error:
            raise failure_of(recipe, error) from error

    def run(self, wanted: Iterable[tuple[Recipe, Split]]) -> None:
        """Make the missing fits. After "Stop and keep", those not yet begun are skipped."""
        requests = self.missing(wanted)
        self.on_event(Planned(tuple(request.recipe.blocks[()] for request in requests)))
        self._make([request for request in requests if not request.follows_folds])
        if not current().stop.keeping:
            self._make([self._settled(request) for request in requests if request.follows_folds])

    def _make(self, requests: Sequence[Request]) -> None:
        stop = current().stop
        if self.executor is not None and requests:
            self.executor(self, requests)
        else:
            map_parallel(
                lambda request: None if stop.keeping else self.accept(request, self._fit(request)),
                requests,
            )

    def _fold_fits(self, recipe: Recipe) -> list[Fit]:
        """One for each scored fold. After "Stop and keep" has left that incomplete, at most the first."""
        splits = [self.data.outer(fold) for fold in self.folds]
        if not self.missing((recipe, split) for split in splits):
            fits = [self.fit(recipe, split) for split in splits]
            if not any(fit.cut_short for fit in fits):
                return fits
        return [] if self.missing([(recipe, splits[0])]) else [self.fit(recipe, splits[0])]

    def kept_rounds(self, recipe: Recipe) -> dict[MemberPath, list[int]]:
        """For each block within `recipe` that may stop early, the rounds that it kept in each fold."""
        kept: dict[MemberPath, list[int]] = {}
        for fit in self._fold_fits(recipe) if recipe.stops_early else ():
            for trace in fit.traces:
                if trace.kept_rounds is not None:
                    kept.setdefault(trace.path, []).append(trace.kept_rounds)
        return kept

    def _final_estimator(self, recipe: Recipe) -> Any:
        rounds = {path: median_high(counts) for path, counts in self.kept_rounds(recipe).items()}
        return with_fixed_rounds(recipe.estimator, rounds) if rounds else recipe.estimator

    def _settled(self, request: Request) -> Request:
        return request._replace(
            recipe=replace(request.recipe, estimator=self._final_estimator(request.recipe))
        )

    def set_aside(self, recipe: Recipe, split: Split) -> None:
        self._set_aside.add(key := self.key(recipe, split))
        del self.fits[key]

    def finish_briefly(self, wanted: Iterable[tuple[Recipe, Split]]) -> None:
        """After "Stop and keep": make what a model and one score still need, no larger than the model that was kept."""
        hurried = Stop()
        hurried.flag = current().stop.flag

        def fit(request: Request) -> None:
            like = self.fits.get(self.key(request.recipe, ALL_ROWS))
            if request.follows_folds:
                like = next(iter(self._fold_fits(request.recipe)), None)
                request = self._settled(request)
            limit = UNBEGUN_ROUNDS if like is None else like.rounds if like.cut_short else 0
            with scoped(stop=hurried, round_limit=limit or None):
                made = self._fit(request)
            self.accept(request, replace(made, cut_short=bool(limit) or request.follows_folds))

        requests = self.missing(wanted)
        map_parallel(fit, [request for request in requests if request.split == ALL_ROWS])
        map_parallel(fit, [request for request in requests if request.split != ALL_ROWS])

    def held_out(self, recipes: Sequence[Recipe], split: Split) -> tuple[np.ndarray, list[Answer]]:
        """Out-of-fold answers within the training rows of `split`, in the rows' original order."""
        inner = self.data.inner(split)
        rows = np.concatenate([test for _, test in inner])
        order = np.argsort(rows)
        places = [np.searchsorted(self.data.answered_rows(part), test) for part, test in inner]
        answers = [
            join_answers(
                [
                    self.answer(recipe, part).take(at)
                    for (part, _), at in zip(inner, places, strict=True)
                ]
            )
            for recipe in recipes
        ]
        return rows[order], [answer.take(order) for answer in answers]

    def _combine(self, recipe: Recipe, split: Split) -> Fit:
        data = self.data.for_split(split)
        combiner = copy.copy(
            self._final_estimator(recipe) if split == ALL_ROWS else recipe.estimator
        )
        needs = combiner._needs()
        if data.n_classes:
            combiner.classes_ = np.arange(data.n_classes)
        rows, evidence, with_inputs = np.arange(0), None, combiner._reads_inputs()
        if needs == HELD_OUT:
            rows, answers = self.held_out(recipe.members, split)
            evidence = Evidence(data.sample(rows, with_inputs), answers)
        elif needs == TRAINING:
            sample = data.sample(rows := data.training_rows(split))
            evidence = Evidence(
                sample, [answer_compiled(self.model(m, split), sample.X) for m in recipe.members]
            )
        answered = data.answered_rows(split)
        said = [self.answer(member, split) for member in recipe.members] if len(answered) else []
        started, recorder = time.perf_counter(), Recorder(self._forward(recipe, split))
        try:
            with fitting(data, rows, split, recorder, split in self._watched):
                combiner._learn(evidence)
            if evidence is not None:
                _require_sound_combination(combiner, evidence)
            answer = (
                combiner._combine(said, data.X[answered] if with_inputs else None) if said else None
            )
        except Exception as error:
            raise failure_of(recipe, error) from error
        return Fit(answer, combiner._describe(), time.perf_counter() - started, recorder.traces())

    def fit(self, recipe: Recipe, split: Split) -> Fit:
        """For a combining block, `model` lacks the members."""
        key = self.key(recipe, split)
        if not recipe.members:
            return self.fits[key]
        if key not in self._combined:
            current().stop.check()
            # Only what was learned is worth keeping, and only if no member was cut short.
            lasting = recipe.estimator._needs() is not None and not current().stop.keeping
            self._combined[key] = (
                self._known(recipe, split, True) if lasting else None
            ) or self._combine(recipe, split)
            if lasting:
                self.fits[key] = self._combined[key]
                self.cache.put(key, self._combined[key])
        return self._combined[key]

    def answer(self, recipe: Recipe, split: Split) -> Answer:
        answer = self.fit(recipe, split).answer
        assert answer is not None
        return answer

    def model(self, recipe: Recipe, split: Split) -> Node:
        node = self.fit(recipe, split).model
        assert node is not None
        if not recipe.members:
            return node
        assert isinstance(node, Combination)
        return node.with_members(self.model(member, split) for member in recipe.members)

    def seconds(self, recipe: Recipe, split: Split) -> float:
        return sum(self.fit(part, split).seconds for part in recipe.walk())
