"""Training a design on a problem: the one route that the window and the command line both take."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.events import Listener, ignore
from workbench.evaluation.fits import Cache, Fit
from workbench.evaluation.plan import Executor, Goal, Plan, Request
from workbench.evaluation.recipe import Recipe, TargetUnitsRecipe
from workbench.evaluation.results import Result, result_of
from workbench.evaluation.stop_and_keep import finish_briefly, folds_to_keep
from workbench.model.design.check import require_sound
from workbench.model.design.design import Design
from workbench.model.design.losses import automatic_loss_notices
from workbench.model.problem.problem import Problem
from workbench.model.training.baseline import baseline_result
from workbench.model.training.metric_choice import learned_for_notices, scored_quantile
from workbench.model.training.recipes import recipe_for, with_decision
from workbench.model.training.run import Run
from workbench.model.training.target_units import correction_notices, in_target_units
from workbench.model.training.traces import gather_traces
from workbench.runtime.answer import join_answers
from workbench.runtime.errors import counted
from workbench.runtime.nodes import Node

SEARCHED = (
    "This design was chosen by trying many on these same rows, so its scores here are a little "
    "optimistic. A final test set gives a clean figure."
)


class Training:
    """`known` are an earlier run's fits. `folds` are those to score, if not all of the data's.

    `quantile` is the one whose pinball loss to score, if not the design's own.
    """

    def __init__(
        self,
        problem: Problem,
        design: Design,
        cache: Cache,
        on_event: Listener = ignore,
        executor: Executor | None = None,
        *,
        known: Mapping[str, Fit] | None = None,
        folds: Sequence[int] = (),
        quantile: float | None = None,
        scores_lone_member: bool = True,
    ) -> None:
        self.findings = require_sound(design, problem)
        assert design.root is not None
        self.problem = problem
        self.design = design
        self.data = problem.data
        self.cache = cache
        self.quantile = quantile or scored_quantile(problem, design)
        self.titles = design.titles(problem.task)
        self.plan = Plan(
            self.data, cache, on_event=on_event, executor=executor, known=known, folds=folds
        )
        self.root = recipe_for(design.root, problem, self.titles)
        self.top = self._in_target_units(with_decision(self.root, design, problem))
        # The member of a bag or a boost is also scored alone, to show what the ensemble adds.
        has_lone_member = scores_lone_member and not self.root.members
        lone_blocks = design.root.active_members if has_lone_member else []
        self.lone_members = [recipe_for(block, problem, self.titles) for block in lone_blocks]

    def fits_needed(self) -> int:
        return len(self.plan.missing(self._goals(self.plan.folds)))

    def missing_for_score(self) -> list[Request]:
        return self.plan.missing(self._score_goals())

    def score(self) -> Result:
        """The design's held-out result alone, which needs no model of all rows."""
        self.plan.run(self._score_goals())
        return self._result(self.top, self.plan.folds)

    def run(self) -> Run:
        started = time.perf_counter()
        plan = self.plan
        folds = plan.folds
        plan.announce_ready(self.root)
        plan.run(self._goals(folds))
        complete = not current().stop.keeping
        if not complete:
            folds = folds_to_keep(plan, self.top)
            finish_briefly(plan, self._goals(folds))

        results = self._results(folds)
        traces = gather_traces(plan, self.top, folds, self.titles)
        notices = self._own_notices(folds, complete=complete) + traces.notices
        model = plan.assembly.model(self.top, ALL_ROWS)
        notices += correction_notices(model)
        return Run(
            problem=self.problem,
            design=self.design,
            folds=folds,
            results=results,
            baseline=baseline_result(self.problem, folds, self.cache, self.quantile),
            model=model,
            fold_models=self._fold_models(folds),
            curves=traces.curves,
            histories=traces.histories,
            draws=traces.draws,
            kept_rounds=traces.kept_rounds,
            notices=tuple(dict.fromkeys(notices)),
            test_answer=plan.assembly.fit(self.top, ALL_ROWS).answer,
            fits=plan.store.whole_fits(),
            fits_made=plan.fits_made,
            seconds=time.perf_counter() - started,
            complete=complete,
        )

    def fit_fold_models(self, folds: Sequence[int]) -> list[Node]:
        """Of the known fits, only those that lack their models are made again."""
        goals = [(self.top, self.data.outer(fold)) for fold in folds]
        self.plan.run(goals, with_models=True)
        return [self.plan.assembly.model(recipe, split) for recipe, split in goals]

    def _in_target_units(self, recipe: Recipe) -> Recipe:
        block = self.design.find(recipe.block)
        assert block is not None
        return in_target_units(recipe, block, self.problem)

    def _scored_recipes(self) -> list[Recipe]:
        """One for each block that has scores. The outermost's includes any threshold."""
        inner = [recipe for recipe in self.root.walk() if recipe is not self.root]
        return [self.top, *map(self._in_target_units, (*inner, *self.lone_members))]

    def _goals(self, folds: Sequence[int]) -> list[Goal]:
        goals = [(self.top, ALL_ROWS)]
        recipes = self._scored_recipes()
        for fold in folds:
            split = self.data.outer(fold)
            goals += [(recipe, split) for recipe in recipes]
        return goals

    def _score_goals(self) -> list[Goal]:
        return [(self.top, self.data.outer(fold)) for fold in self.plan.folds]

    def _results(self, folds: Sequence[int]) -> dict[str, Result]:
        inside_out = reversed(self._scored_recipes())
        return {recipe.block: self._result(recipe, folds) for recipe in inside_out}

    def _result(self, recipe: Recipe, folds: Sequence[int]) -> Result:
        # A slider gives the outermost combination a new key at every step.
        is_fleeting = recipe is self.top and bool(recipe.members)
        if is_fleeting or current().stop.keeping:
            return self._scored(recipe, folds)
        fit_key = self.plan.store.key(recipe, ALL_ROWS)
        key = f"{fit_key}:scores:{tuple(folds)}:{self.problem.positive}:{self.quantile}"
        result = self.cache.get(key)
        if result is None:
            result = self._scored(recipe, folds)
            self.cache.put(key, result)
        return result

    def _scored(self, recipe: Recipe, folds: Sequence[int]) -> Result:
        assembly = self.plan.assembly
        splits = [self.data.outer(fold) for fold in folds]
        answers = map_parallel(partial(assembly.answer, recipe), splits)
        seconds = assembly.mean_seconds(recipe, splits)
        result = result_of(
            answers, self.data, folds, self.problem.positive, seconds, quantile=self.quantile
        )
        if isinstance(recipe, TargetUnitsRecipe):
            learner = recipe.members[0]
        elif recipe is self.top and self.design.decision.calibrated and self.data.n_classes:
            learner = self.root
        else:
            return result
        learned = [assembly.answer(learner, split) for split in splits]
        return replace(result, learned=join_answers(learned))

    def _fold_models(self, folds: Sequence[int]) -> tuple[Node, ...]:
        """None at all if a project left out any."""
        assembly = self.plan.assembly
        splits = [self.data.outer(fold) for fold in folds]
        if not all(assembly.has_model(self.top, split) for split in splits):
            return ()
        return tuple(assembly.model(self.top, split) for split in splits)

    def _own_notices(self, folds: Sequence[int], *, complete: bool) -> list[str]:
        notices = [finding.text for finding in self.findings]
        notices += automatic_loss_notices(self.design, self.problem)
        notices += learned_for_notices(self.design, self.problem)
        if self.design.searched:
            notices.append(SEARCHED)
        if not complete:
            notices.append(
                f"Training was stopped early, so scores rest on {counted(len(folds), 'fold')}: "
                "a rougher estimate."
            )
        return notices
