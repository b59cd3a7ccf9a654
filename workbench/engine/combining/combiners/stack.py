"""A stack: a final model that learns from the members' held-out answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sklearn.base import BaseEstimator

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.members import answer_of, as_member, fit_member, on_columns, to_node
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import FINAL, current, scoped
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes.stack import StackNode, stack_inputs


@dataclass(frozen=True, eq=False, kw_only=True)
class LearnedStack:
    final_model: BaseEstimator
    passthrough: bool
    classes: Array | None

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        inputs = stack_inputs(answers, X if self.passthrough else None)
        return answer_of(self.final_model, inputs, self.classes)

    def to_node(self) -> StackNode:
        final = to_node(self.final_model, self.classes)
        return StackNode(final=final, passthrough=self.passthrough)


@dataclass(frozen=True, eq=False, kw_only=True)
class StackCombiner:
    final_estimator: BaseEstimator | None = None  # None for a linear model
    passthrough: bool = False

    needs = Needs.HELD_OUT_ANSWERS
    reads = "values"
    trains_model = True

    @property
    def reads_inputs(self) -> bool:
        return self.passthrough

    def learn(self, evidence: Evidence | None) -> LearnedStack:
        assert evidence is not None
        sample = evidence.sample
        inputs = stack_inputs(evidence.answers, sample.X if self.passthrough else None)
        features = self._features(n_columns=inputs.shape[1])
        with as_member(FINAL, watched=True), scoped(features=features):
            final_model = fit_member(self._final_for(sample), replace(sample, X=inputs))
        return LearnedStack(
            final_model=final_model, passthrough=self.passthrough, classes=sample.classes
        )

    def _final_for(self, sample: Sample) -> BaseEstimator:
        final = self.final_estimator
        if final is None:
            final = LinearClassifier() if sample.n_classes else LinearRegressor()
        if not self.passthrough:
            final = on_columns(final, [])  # it sees none of the table's category columns
        return with_probabilities(final)

    def _features(self, n_columns: int) -> tuple[Feature, ...]:
        """Names for the final model's columns."""
        passed = current().features if self.passthrough else ()
        numbers = range(1, n_columns - len(passed) + 1)
        return (*passed, *(Feature(f"member answer {number}") for number in numbers))
