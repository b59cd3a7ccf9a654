"""Voting: members answer independently, and a rule combines them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from workbench.engine.combining.combiners.vote_weights import LEARNED_WEIGHTS
from workbench.engine.combining.ensemble import HELD_OUT, TRAINING, Combiner, Evidence
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import notify
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import RULES, apply_rule, count_voters, majority_of


def describe_vote(owner: Any, rule: str, weights: Array) -> VoteNode:
    """The "vote" node for an estimator with the parameters `k`, `pos_label` and `fallback`, checked."""
    n_classes = owner._n_classes
    if rule not in RULES or not RULES[rule].suits(n_classes):
        fitting = [name for name, known in RULES.items() if known.suits(n_classes)]
        raise UserError(
            f"The rule {rule!r} does not suit this target. Choose from {', '.join(fitting)}."
        )
    positive = k = None
    if RULES[rule].applies_to == "two classes":
        classes = owner.classes_.tolist()
        if owner.pos_label is not None and owner.pos_label not in classes:
            raise UserError(f"pos_label is {owner.pos_label!r}, but the classes are {classes}.")
        positive = 1 if owner.pos_label is None else classes.index(owner.pos_label)
        k = majority_of(weights) if owner.k is None else int(owner.k)
        if rule == "k_of_n" and not 1 <= k <= len(weights):
            raise UserError(f"k must be from 1 to the number of members, {len(weights)}.")
    fallback = bool(getattr(owner, "fallback", False))
    return VoteNode(
        rule=rule, weights=weights, n_classes=n_classes, positive=positive, k=k, fallback=fallback
    )


class Voting(Combiner):
    def _rule(self) -> str:
        return {"hard": "majority", "soft": "soft"}.get(
            str(getattr(self, "voting", None))
        ) or self.rule

    def _learner(self) -> Any:
        return LEARNED_WEIGHTS.get(self.weights) if isinstance(self.weights, str) else None

    def _needs(self) -> str | None:
        return (
            None
            if self._learner() is None
            else TRAINING
            if self.weights == "training_accuracy"
            else HELD_OUT
        )

    def _reads(self) -> str:
        return RULES[self._rule()].reads if self._rule() in RULES else "values"

    def _given_weights(self) -> Array:
        kept = [member != "drop" for _, member in self._named()]
        if self.weights is None or isinstance(self.weights, str):
            if self.weights not in (None, "equal", *LEARNED_WEIGHTS):
                raise UserError(
                    f"weights must be numbers, 'equal' or one of {list(LEARNED_WEIGHTS)}."
                )
            return np.ones(sum(kept))
        weights = np.array(self.weights, dtype=float)
        if weights.shape not in ((len(kept),), (len(kept), self._n_classes or 1)):
            raise UserError(
                f"weights needs one entry, or one row with an entry per class, for all {len(kept)} members."
            )
        if not (np.isfinite(weights).all() and (weights >= 0).all() and weights[kept].any()):
            raise UserError("Weights must not be negative, and at least one must be above zero.")
        return weights[kept]

    def _fit(self, sample: Sample) -> None:
        describe_vote(self, self._rule(), self._given_weights())
        if self._rule() == "score" and len({type(member) for member in self._members()}) > 1:
            notify(
                "Raw scores of different kinds of model are on different scales. The rule 'borda' is sounder."
            )
        super()._fit(sample)

    def _learn(self, evidence: Evidence | None) -> None:
        def vote_with(weights: Array) -> VoteNode:
            return describe_vote(self, self._rule(), weights)

        self.weights_ = (
            self._given_weights() if evidence is None else self._learner()(evidence, vote_with)
        )
        self._vote = vote_with(self.weights_)
        voters = count_voters(self.weights_)
        if self._rule() == "k_of_n" and (self._vote.k or 0) > voters:
            notify(
                f"K is {self.k}, but only {voters} of the members have a weight, so no row is positive."
            )

    def _combine(self, answers: Sequence[Answer], X: Any) -> Answer:
        return apply_rule(self._vote, answers)

    def _describe(self) -> VoteNode:
        return self._vote


class VotingClassifier(Voting, Classifier):
    """Combines (name, estimator) pairs by a rule.

    rule: soft, median, min, max, product, majority, unanimous, and, or, k_of_n, score or borda.
    voting: scikit-learn's "hard" or "soft"; if given, it overrides `rule`.
    weights: "equal", "training_accuracy", "held_out", "greedy", one number per member, or members × classes.
    k, pos_label: for and, or and k_of_n. By default a majority, and the second class.
    fallback: whether unanimous falls back to the majority, where it would otherwise predict None.
    cv: the inner folds from which held_out and greedy weights are learned.
    """

    _choices: ClassVar = {"voting": (None, "hard", "soft")}

    def __init__(
        self,
        estimators: Any,
        *,
        rule: str = "soft",
        voting: str | None = None,
        weights: Any = None,
        k: int | None = None,
        pos_label: Any = None,
        fallback: bool = False,
        cv: Any = 5,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class VotingRegressor(Voting, Regressor):
    """Combines (name, estimator) pairs by their "mean" or "median". `weights` is as in VotingClassifier."""

    def __init__(
        self,
        estimators: Any,
        *,
        rule: str = "mean",
        weights: Any = None,
        cv: Any = 5,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())
