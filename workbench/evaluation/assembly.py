"""Putting members' cached fits together into the answers and models of combining blocks."""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence, Learned, Needs
from workbench.engine.core.divergence import probed_rows, require_converged
from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import Dataset, Split
from workbench.evaluation.enough_folds import InnerFold
from workbench.evaluation.events import Listener, Reported
from workbench.evaluation.fits import Fit, MemberPath, Recorder, fitting
from workbench.evaluation.recipe import CombinerRecipe, Recipe
from workbench.evaluation.store import FitStore
from workbench.runtime.answer import Answer, Array, join_answers
from workbench.runtime.nodes import Combination, Node


class Assembly:
    """Answers for any recipe whose planned fits are in the store."""

    def __init__(self, store: FitStore, on_event: Listener) -> None:
        self.store = store
        self.data = store.data
        self.on_event = on_event
        # After "Stop and keep", what is learned from the members holds for this run alone.
        self.members_are_whole = True
        self._combined: dict[str, Fit] = {}

    def fit(self, recipe: Recipe, split: Split) -> Fit:
        """For a combining block, `model` lacks the members."""
        key = self.store.key(recipe, split)
        if recipe.is_planned:
            return self.store.fits[key]
        assert isinstance(recipe, CombinerRecipe)
        if key not in self._combined:
            current().stop.check()
            self._combined[key] = self._recall_or_learn(recipe, split)
        return self._combined[key]

    def answer(self, recipe: Recipe, split: Split) -> Answer:
        answer = self.fit(recipe, split).answer
        assert answer is not None
        return answer

    def has_model(self, recipe: Recipe, split: Split) -> bool:
        """False if a project left out that of any part."""
        return all(self.fit(part, split).model is not None for part in recipe.walk())

    def model(self, recipe: Recipe, split: Split) -> Node:
        node = self.fit(recipe, split).model
        assert node is not None
        if not recipe.members:
            return node
        assert isinstance(node, Combination)
        return node.with_members(self.model(member, split) for member in recipe.members)

    def mean_seconds(self, recipe: Recipe, splits: Sequence[Split]) -> float:
        """To fit it once, members included."""
        seconds = [self.fit(part, split).seconds for split in splits for part in recipe.walk()]
        return sum(seconds) / len(splits)

    def recorder(self, recipe: Recipe, split: Split) -> Recorder:
        """One that passes a fit's reports on under the ids of the blocks that made them."""

        def forward(path: MemberPath, event: object) -> None:
            self.on_event(Reported(recipe.block_at(path), split, event))

        return Recorder(forward)

    def learn(self, recipe: CombinerRecipe, split: Split, *, watched: bool = False) -> Fit:
        """Drive the combiner, without storing the fit."""
        combiner = recipe.combiner
        data = recipe.dataset(self.data, split)
        rows, evidence = self._evidence(recipe, split, data)
        answered = data.answered_rows(split)
        member_answers = []
        if len(answered):
            member_answers = [self.answer(member, split) for member in recipe.members]

        started = time.perf_counter()
        recorder = self.recorder(recipe, split)
        answer = None
        try:
            with fitting(data, rows, split, recorder, watched):
                learned = combiner.learn(evidence)
                cut_short = combiner.trains_model and recorder.may_be_cut_short(watched=watched)
            if evidence is not None:
                _require_sound(learned, evidence)
            if member_answers:
                X = data.X[answered] if combiner.reads_inputs else None
                answer = learned.combine(member_answers, X)
        except Exception as error:
            raise recipe.failure(error) from error
        return Fit(
            answer=answer,
            model=learned.to_node(),
            seconds=time.perf_counter() - started,
            traces=recorder.traces(),
            cut_short=cut_short,
        )

    def _recall_or_learn(self, recipe: CombinerRecipe, split: Split) -> Fit:
        is_worth_storing = self.members_are_whole and recipe.combiner.needs is not Needs.NOTHING
        if not is_worth_storing:
            return self.learn(recipe, split)
        fit = self.store.find(recipe, split, with_model=True) or self.learn(recipe, split)
        self.store.add(recipe, split, fit)
        return fit

    def _evidence(
        self, recipe: CombinerRecipe, split: Split, data: Dataset
    ) -> tuple[Array, Evidence | None]:
        """The dataset rows that the combiner learns from, and what it needs to know of them."""
        combiner = recipe.combiner
        if inner_folds := recipe.inner_folds(self.data, split):
            rows, answers = self._held_out_answers(recipe.members, inner_folds)
            return rows, Evidence(data.sample(rows, combiner.reads_inputs), answers)
        if combiner.needs is Needs.TRAINING_ANSWERS:
            rows = data.training_rows(split)
            X = self.data.for_split(split).sample(rows).X
            models = [self.model(member, split) for member in recipe.members]
            answers = [answer_compiled(model, X) for model in models]
            return rows, Evidence(data.sample(rows, combiner.reads_inputs), answers)
        return np.arange(0), None

    def _held_out_answers(
        self, members: Sequence[Recipe], inner_folds: Sequence[InnerFold]
    ) -> tuple[Array, list[Answer]]:
        """Out-of-fold answers within a split's training rows, in the rows' original order."""
        rows = np.concatenate([held_out for _, held_out in inner_folds])
        order = np.argsort(rows)
        # An inner fit also answers the fold that the split leaves out, which must stay unseen.
        positions = {
            inner: np.searchsorted(self.data.answered_rows(inner), held_out)
            for inner, held_out in inner_folds
        }
        answers = []
        for member in members:
            parts = [self.answer(member, inner).take(own) for inner, own in positions.items()]
            answers.append(join_answers(parts).take(order))
        return rows[order], answers


def _require_sound(learned: Learned, evidence: Evidence) -> None:
    probe = evidence.take(probed_rows(len(evidence.sample)))
    # A combination may be as wild as its members are on rows that they had not seen.
    member_predictions = [answer.predictions for answer in probe.answers]
    plausible = np.concatenate([evidence.sample.y, *member_predictions])
    require_converged(learned.combine(probe.answers, probe.sample.X), plausible)
