"""Stacking: a final model learns from the members' out-of-fold answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.engine.combining.ensemble import Combiner, Evidence
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.members import (
    answer_of,
    as_member,
    fit_member,
    on_columns,
    reseeded,
    to_node,
)
from workbench.engine.core.scope import FINAL, Feature, current, scoped
from workbench.engine.learners.linear import LinearClassifier, LinearRegressor
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.stack import StackNode, stack_inputs


class Stacking(Combiner):
    def __init__(
        self,
        estimators: Any,
        final_estimator: Any = None,
        *,
        cv: Any = 5,
        passthrough: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())

    def _reads_inputs(self) -> bool:
        return bool(self.passthrough)

    def _inputs(self, answers: Sequence[Answer], X: Any) -> Array:
        return stack_inputs(answers, self._matrix(X) if self.passthrough else None)

    def _learn(self, evidence: Evidence | None) -> None:
        assert evidence is not None
        sample, final = evidence.sample, self.final_estimator
        if final is None:
            final = LinearClassifier() if sample.n_classes else LinearRegressor()
        if not self.passthrough:
            final = on_columns(final, [])
        if self.random_state is not None:
            final = reseeded(final, self._seed(), only_unset=True)
        inputs, passed = (
            self._inputs(evidence.answers, sample.X),
            current().features if self.passthrough else (),
        )
        said = tuple(
            Feature(f"member answer {at + 1}") for at in range(inputs.shape[1] - len(passed))
        )
        with as_member(FINAL, watched=True), scoped(features=passed + said):
            self.final_estimator_ = fit_member(with_probabilities(final), replace(sample, X=inputs))

    def _combine(self, answers: Sequence[Answer], X: Any) -> Answer:
        return answer_of(self.final_estimator_, self._inputs(answers, X), self._classes)

    def _describe(self) -> StackNode:
        final = to_node(self.final_estimator_, self._classes)
        return StackNode(final=final, passthrough=bool(self.passthrough))


class StackingClassifier(Stacking, Classifier):
    """Trains `final_estimator` (by default a logistic regression) on the members' out-of-fold probabilities.

    `cv` is the number of inner folds. With `passthrough`, the final model sees the inputs too.
    """


class StackingRegressor(Stacking, Regressor):
    """Trains `final_estimator` (by default a ridge regression) on the members' out-of-fold predictions."""
