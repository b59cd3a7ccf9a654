"""Ensembles whose members are fitted independently and then combined.

Combining is a step of its own, so that the evaluation can repeat it on cached answers without refitting a member.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import is_classifier
from sklearn.model_selection import check_cv
from sklearn.utils import Bunch

from workbench.engine.core.base import Model
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.members import (
    answer_of,
    as_member,
    fit_member,
    on_rows,
    out_of_fold,
    reseeded,
    to_node,
)
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Combination, Node

HELD_OUT, TRAINING = "held_out", "training"


@dataclass(frozen=True)
class Evidence:
    """Members' answers on the rows of `sample`, from which the combination is learned."""

    sample: Sample
    answers: Sequence[Answer]


class Combiner(Model):
    estimators: Any

    def _needs(self) -> str | None:
        """The evidence that it learns from: HELD_OUT answers, TRAINING answers, or none."""
        return HELD_OUT

    def _reads(self) -> str:
        return "values"

    def _reads_inputs(self) -> bool:
        return False

    def _learn(self, evidence: Evidence | None) -> None:
        raise NotImplementedError

    def _combine(self, answers: Sequence[Answer], X: Any) -> Answer:
        raise NotImplementedError

    def _describe(self) -> Combination:
        """The lowered node, without its members."""
        raise NotImplementedError

    def _named(self) -> list[tuple[str, Any]]:
        pairs = self.estimators if isinstance(self.estimators, list | tuple) else []
        return [tuple(pair) for pair in pairs if isinstance(pair, list | tuple) and len(pair) == 2]

    def _members(self) -> list[Any]:
        return [member for _, member in self._named() if member != "drop"]

    def _checked_members(self) -> list[Any]:
        names, members = [name for name, _ in self._named()], self._members()
        if not members or len(names) != len(self.estimators):
            raise ValueError("estimators must be a non-empty list of (name, estimator) pairs.")
        if len(set(names)) < len(names) or any(
            "__" in name or name in self.get_params(deep=False) for name in names
        ):
            raise ValueError(
                f"Member names must be distinct, free of '__', and not parameter names: {names}."
            )
        for member in members:
            if is_classifier(member) != is_classifier(self):
                raise ValueError(
                    f"{type(member).__name__} does not do the same task as {type(self).__name__}."
                )
        if self.random_state is not None:
            members = [reseeded(member, self._seed(), only_unset=True) for member in members]
        return (
            [with_probabilities(member) for member in members]
            if self._reads() == "values"
            else members
        )

    def _folds(self, sample: Sample) -> list[tuple[Array, Array]]:
        """`cv` is a number of folds, or anything else that scikit-learn takes for one."""
        if isinstance(self.cv, int | np.integer) and self.cv >= 2:
            return inner_folds(sample, int(self.cv), self._seed())
        pairs = check_cv(self.cv, sample.y, classifier=is_classifier(self)).split(
            sample.X, sample.y
        )
        return [(np.sort(train), np.sort(test)) for train, test in pairs]

    def _fit_members(self, jobs: Sequence[tuple[Any, Sample]]) -> None:
        def fit(at: int) -> Any:
            with as_member(at, watched=True):
                return fit_member(*jobs[at])

        self.estimators_ = map_parallel(fit, range(len(jobs)))
        names = [name for name, member in self._named() if member != "drop"]
        self.named_estimators_ = Bunch(**dict(zip(names, self.estimators_, strict=True)))

    def _fit(self, sample: Sample) -> None:
        members = self._checked_members()
        self._fit_members([(member, sample) for member in members])
        if self._needs() == HELD_OUT:
            rows, answers = out_of_fold(
                [(member, sample) for member in members], self._folds(sample), self._reads()
            )
            with on_rows(rows, len(sample)):
                self._learn(Evidence(sample.take(rows), answers))
        else:
            self._learn(
                Evidence(sample, self._ask_members(sample.X, "labels")) if self._needs() else None
            )

    def _ask_members(self, X: Any, reads: str) -> list[Answer]:
        return map_parallel(
            lambda member: answer_of(member, X, self._classes, reads), self.estimators_
        )

    def _answer(self, X: Any) -> Answer:
        return self._combine(self._ask_members(X, self._reads()), X)

    def _to_node(self) -> Node:
        members = [to_node(member, self._classes) for member in self.estimators_]
        return self._describe().with_members(members)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = super().get_params(deep=deep)
        for name, member in self._named() if deep else ():
            params[name] = member
            if hasattr(member, "get_params"):
                params.update(
                    {f"{name}__{key}": value for key, value in member.get_params().items()}
                )
        return params

    def set_params(self, **params: Any) -> Self:
        self.estimators = params.pop("estimators", self.estimators)
        if any(name in params for name, _ in self._named()):
            self.estimators = [(name, params.pop(name, member)) for name, member in self._named()]
        return super().set_params(**params)
