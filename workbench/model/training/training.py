"""Training a design on a problem: the one route that the window and the command line both take."""

from __future__ import annotations

import time
from collections.abc import Sequence
from statistics import median_high

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import ALL_ROWS, Split
from workbench.evaluation.events import Listener
from workbench.evaluation.fits import Cache, Fit, bytes_in
from workbench.evaluation.plan import Executor, Plan, Recipe
from workbench.evaluation.results import Result, result_of
from workbench.model.design.check import require_sound
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem
from workbench.model.training.recipes import recipe_for, with_decision
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import counted
from workbench.runtime.nodes.constant import answer_constant

FOLD_MODEL_BYTES = 100 * 2**20
SEARCHED = (
    "This design was chosen by trying many on these same rows, so its scores here are a little optimistic. "
    "A final test set gives a clean figure."
)


def _rounds_in_words(counts: Sequence[int]) -> str:
    kept = counted(max(counts), "round")
    if min(counts) == max(counts):
        return (
            f"Early stopping kept {kept}. The final model has as many, and learns from every row."
        )
    return (
        f"Early stopping kept {min(counts):,} to {kept} in the folds. "
        f"The final model has their median, {median_high(counts):,}, and learns from every row."
    )


class Training:
    def __init__(
        self,
        problem: Problem,
        design: Design,
        cache: Cache,
        on_event: Listener = lambda _: None,
        executor: Executor | None = None,
        known: dict[str, Fit] | None = None,
        folds: Sequence[int] = (),
    ) -> None:
        self.findings = require_sound(design, problem)
        assert design.root is not None
        self.problem, self.design, self.data = problem, design, problem.data
        self.plan = Plan(problem.data, cache, on_event, executor, known, folds)
        titles = design.titles(problem.task)
        root = recipe_for(design.root, problem, titles)
        self.top = with_decision(root, design, problem)
        # The members of a bag or a boost are also scored alone, to show what the ensemble adds.
        self.alone = (
            []
            if root.members
            else [recipe_for(m, problem, titles) for m in design.root.active_members]
        )

    def _wanted(
        self, folds: Sequence[int], compared: Sequence[Recipe]
    ) -> list[tuple[Recipe, Split]]:
        return [
            (self.top, ALL_ROWS),
            *((recipe, self.data.outer(f)) for f in folds for recipe in (self.top, *compared)),
        ]

    def fits_needed(self) -> int:
        return len(self.plan.missing(self._wanted(self.plan.folds, self.alone)))

    def result(self, recipe: Recipe, folds: Sequence[int]) -> Result:
        plan, splits = self.plan, [self.data.outer(fold) for fold in folds]
        key = f"{plan.key(recipe, ALL_ROWS)}:scores:{tuple(folds)}:{self.problem.positive}"
        lasting = not current().stop.keeping and (recipe is not self.top or not recipe.members)
        result = plan.cache.get(key) if lasting else None
        if result is None:
            answers = map_parallel(lambda split: plan.answer(recipe, split), splits)
            seconds = sum(plan.seconds(recipe, split) for split in splits) / len(splits)
            result = result_of(answers, self.data, folds, self.problem.positive, seconds)
            if lasting:
                plan.cache.put(key, result)
        return result

    def _constant_answer(self, fold: int) -> Answer:
        data = self.data
        prior = data.sample(data.training_rows(data.outer(fold)), with_inputs=False).prior()
        answer = answer_constant(prior, bool(data.n_classes), len(data.rows_of(fold)))
        if answer.labels is None:
            return answer
        # Among near-equal classes, each fold would have a commonest class of its own.
        return answer._replace(labels=np.full_like(answer.labels, data.commonest_class))

    def baseline(self, folds: Sequence[int]) -> Result:
        data, key = self.data, f"{self.data.key}:baseline:{tuple(folds)}:{self.problem.positive}"
        if (result := self.plan.cache.get(key)) is None:
            answers = [self._constant_answer(fold) for fold in folds]
            self.plan.cache.put(
                key, result := result_of(answers, data, folds, self.problem.positive)
            )
        return result

    def _folds_kept(self) -> tuple[int, ...]:
        """After "Stop and keep": the folds whose fits are all whole, or else just the first."""
        plan, scored = self.plan, self.plan.folds
        leaves = [recipe for recipe in self.top.walk() if not recipe.members]

        def whole(split: Split) -> bool:
            return not plan.missing([(self.top, split)]) and not any(
                plan.fit(r, split).cut_short for r in leaves
            )

        folds = (
            tuple(fold for fold in scored if whole(self.data.outer(fold)))
            if whole(ALL_ROWS)
            else ()
        )
        if not folds:  # a score must describe a model no larger than the one that is kept
            for recipe in leaves:
                final, first = (
                    plan.fits.get(plan.key(recipe, split))
                    for split in (ALL_ROWS, self.data.outer(scored[0]))
                )
                if (
                    recipe.stops_early and not final
                ):  # the final fit will take its rounds from the first
                    continue
                if first and (first.cut_short or not final or final.cut_short):
                    plan.set_aside(recipe, self.data.outer(scored[0]))
        plan.finish_briefly(self._wanted(folds or scored[:1], self.alone))
        return folds or scored[:1]

    def _gather(
        self, folds: Sequence[int], notices: list[str]
    ) -> tuple[dict[str, dict[str, Array]], dict[str, History]]:
        curves: dict[str, dict[str, Array]] = {}
        histories, titles = {}, self.design.titles(self.problem.task)
        for recipe in self.top.walk():
            for split in (ALL_ROWS, *map(self.data.outer, folds)):
                fit = self.plan.fit(recipe, split)
                for trace in fit.traces:
                    uid = recipe.blocks.get(trace.path, recipe.blocks[()])
                    if len(trace.rounds):
                        curves.setdefault(uid, {})[split.name] = trace.rounds
                    if trace.history:
                        histories[uid] = trace.history
                    if split == ALL_ROWS:
                        notices += [f"{titles[uid]}: {notice}" for notice in trace.notices]
                    is_short = (
                        len(trace.rounds) and len(trace.rounds) < trace.rounds[0, CurveColumn.TOTAL]
                    )
                    if split == ALL_ROWS and fit.cut_short and not trace.path and is_short:
                        notices.append(
                            f"{titles[uid]} was stopped at round {fit.rounds} of {trace.rounds[0, CurveColumn.TOTAL]:.0f}."
                        )
            for path, counts in self.plan.kept_rounds(recipe).items():
                notices.append(f"{titles[recipe.blocks[path]]}: {_rounds_in_words(counts)}")
        return curves, histories

    def run(self) -> Run:
        started = time.perf_counter()
        plan = self.plan
        folds = plan.folds
        plan.run(self._wanted(folds, self.alone))
        made, complete = plan.made, not current().stop.keeping
        notices = [finding.text for finding in self.findings] + [SEARCHED] * self.design.searched
        if not complete:
            folds = self._folds_kept()
            notices.append(
                f"Training was stopped early, so scores rest on {counted(len(folds), 'fold')}: a rougher estimate."
            )
        # The outermost recipe comes last, so that a decision threshold's scores replace those of the block it wraps.
        scored = {
            recipe.blocks[()]: recipe for recipe in (*self.alone, *reversed(list(self.top.walk())))
        }
        results = {uid: self.result(recipe, folds) for uid, recipe in scored.items()}
        curves, histories = self._gather(folds, notices)
        models = [plan.model(self.top, self.data.outer(fold)) for fold in folds]
        return Run(
            self.problem,
            self.design,
            tuple(folds),
            results,
            self.baseline(folds),
            plan.model(self.top, ALL_ROWS),
            tuple(models if bytes_in(models[0]) * len(models) <= FOLD_MODEL_BYTES else models[:1]),
            curves,
            histories,
            tuple(dict.fromkeys(notices)),
            plan.fit(self.top, ALL_ROWS).answer,
            {key: fit for key, fit in plan.fits.items() if not fit.cut_short},
            made,
            time.perf_counter() - started,
            complete,
        )
