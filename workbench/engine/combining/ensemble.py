"""The scikit-learn side of combining: named members, fitted apart and handed to a combiner."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import check_cv
from sklearn.utils import Bunch

from workbench.engine.combining.combiners.protocol import Combiner, Evidence, Learned, Needs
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
from workbench.runtime.nodes import Node

DROP = "drop"  # scikit-learn's stand-in for a member that is switched off
NamedMembers = Sequence[tuple[str, BaseEstimator | str]]


class CombiningEnsemble(Model):
    """A subclass turns its parameters into a combiner, and publishes what that has learned."""

    estimators: NamedMembers
    cv: Any
    random_state: Any

    def _make_combiner(self) -> Combiner:
        raise NotImplementedError

    def _learn(self, evidence: Evidence | None) -> Learned:
        return self._combiner.learn(evidence)

    def _fit(self, sample: Sample) -> None:
        self._combiner = self._make_combiner()
        jobs = [(member, sample) for member in self._prepared_members()]
        self._fit_members(jobs)

        if self._combiner.needs is Needs.HELD_OUT_ANSWERS:
            rows, answers = out_of_fold(jobs, self._folds(sample), self._combiner.reads)
            with on_rows(rows, len(sample)):
                self._learned = self._learn(self._evidence(sample.take(rows), answers))
        elif self._combiner.needs is Needs.TRAINING_ANSWERS:
            answers = self._member_answers(sample.X, reads="labels")
            self._learned = self._learn(self._evidence(sample, answers))
        else:
            self._learned = self._learn(None)

    def _answer(self, X: Any) -> Answer:
        answers = self._member_answers(X, reads=self._combiner.reads)
        return self._learned.combine(answers, self._combiner_inputs(X))

    def _to_node(self) -> Node:
        members = [to_node(member, self._classes) for member in self.estimators_]
        return self._learned.to_node().with_members(members)

    def _fit_members(self, jobs: Sequence[tuple[BaseEstimator, Sample]]) -> None:
        def fit(position: int) -> BaseEstimator:
            member, sample = jobs[position]
            with as_member(position, watched=True):
                return fit_member(member, sample)

        self.estimators_ = map_parallel(fit, range(len(jobs)))
        names = [name for name, member in self._named_members() if member != DROP]
        self.named_estimators_ = Bunch(**dict(zip(names, self.estimators_, strict=True)))

    def _member_answers(self, X: Any, reads: str) -> list[Answer]:
        def ask(member: BaseEstimator) -> Answer:
            return answer_of(member, X, self._classes, reads)

        return map_parallel(ask, self.estimators_)

    def _combiner_inputs(self, X: Any) -> Array | None:
        return self._matrix(X) if self._combiner.reads_inputs else None

    def _evidence(self, sample: Sample, answers: Sequence[Answer]) -> Evidence:
        return Evidence(replace(sample, X=self._combiner_inputs(sample.X)), answers)

    def _folds(self, sample: Sample) -> list[tuple[Array, Array]]:
        """`cv` is a number of folds, or anything else that scikit-learn takes for one."""
        if isinstance(self.cv, int | np.integer) and self.cv >= 2:
            return inner_folds(sample, int(self.cv), self._seed())
        splitter = check_cv(self.cv, sample.y, classifier=is_classifier(self))
        folds = splitter.split(sample.X, sample.y)
        return [(np.sort(train), np.sort(test)) for train, test in folds]

    def _named_members(self) -> list[tuple[str, Any]]:
        """Skips what is malformed, since `get_params` must work on whatever was passed in."""
        if not isinstance(self.estimators, list | tuple):
            return []
        pairs = [pair for pair in self.estimators if isinstance(pair, list | tuple)]
        return [(pair[0], pair[1]) for pair in pairs if len(pair) == 2]

    def _members(self) -> list[BaseEstimator]:
        return [member for _, member in self._named_members() if member != DROP]

    def _prepared_members(self) -> list[BaseEstimator]:
        """Checked, seeded, and able to give what the combiner reads."""
        self._check_members()
        members = self._members()
        if self.random_state is not None:
            members = [reseeded(member, self._seed(), only_unset=True) for member in members]
        if self._combiner.reads == "values":
            members = [with_probabilities(member) for member in members]
        return members

    def _check_members(self) -> None:
        names = [name for name, _ in self._named_members()]
        if not self._members() or len(names) != len(self.estimators):
            raise ValueError("estimators must be a non-empty list of (name, estimator) pairs.")

        parameters = self.get_params(deep=False)
        has_reserved_name = any("__" in name or name in parameters for name in names)
        if has_reserved_name or len(set(names)) < len(names):
            raise ValueError(
                f"Member names must be distinct, free of '__', and not parameter names: {names}."
            )

        for member in self._members():
            if is_classifier(member) != is_classifier(self):
                raise ValueError(
                    f"{type(member).__name__} does not do the same task as {type(self).__name__}."
                )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters of the ensemble.

        Parameters
        ----------
        deep : bool, default=True
            Whether to add each member under its name, and its parameters as `name__parameter`.

        Returns
        -------
        params : dict
            Values by name.
        """
        params = super().get_params(deep=deep)
        if not deep:
            return params
        for name, member in self._named_members():
            params[name] = member
            if hasattr(member, "get_params"):
                for key, value in member.get_params().items():
                    params[f"{name}__{key}"] = value
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters of the ensemble or of its members.

        Parameters
        ----------
        **params : dict
            Any keys of `get_params`. A member's name replaces it, or with "drop" leaves it out.

        Returns
        -------
        self : object
            The same estimator.
        """
        self.estimators = params.pop("estimators", self.estimators)
        named = self._named_members()
        if any(name in params for name, _ in named):
            self.estimators = [(name, params.pop(name, member)) for name, member in named]
        return super().set_params(**params)
