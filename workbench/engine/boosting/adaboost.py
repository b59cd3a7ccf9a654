"""AdaBoost: each round's learner is fitted on weights that favour the rows missed so far."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.boosting.reweighting import R2_LOSSES, RoundOutcome, judge, normalised
from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.curve import Curve
from workbench.engine.core.members import (
    answer_of,
    as_member,
    fit_member,
    reseeded,
    to_node,
    weighted_resample,
)
from workbench.engine.core.sample import Sample, take
from workbench.engine.core.scope import current, notify, report, rounds
from workbench.engine.trees.decision_tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    shares_bins,
)
from workbench.engine.trees.layout import join_trees
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array, apply_link, in_parts
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.boost import BoostNode, boost_term
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import apply_rule, weighted_median

RESAMPLE_TRIES = 5  # a resampled round may fail by bad luck alone
MEDIAN_CURVE_POINTS = 40  # the weighted median cannot be updated, only recomputed


def weak_tree(n_classes: int, **params: Any) -> Any:
    """A stump has two leaves, so it cannot beat chance for long among many classes or on a number."""
    if n_classes:
        depth = 1 if n_classes <= 2 else int(np.ceil(np.log2(n_classes))) + 2
        return DecisionTreeClassifier(max_depth=depth, **params)
    return DecisionTreeRegressor(max_depth=10, min_samples_leaf=3, max_features=0.5, **params)


def median_vote(alphas: Sequence[float]) -> VoteNode:
    """How AdaBoost.R2 combines its learners."""
    return VoteNode(rule="median", weights=np.maximum(alphas, 1e-12), n_classes=0)


def boosted_node(variant: str, members: Sequence[Node], alphas: Sequence[float]) -> Node:
    """Lowered learners as one model."""
    if variant in R2_LOSSES:
        return median_vote(alphas).with_members(members)
    return BoostNode(algorithm=variant, alphas=np.array(alphas), members=tuple(members))


class BoostCurve(Curve):
    def __init__(self, sample: Sample, total: int, variant: str) -> None:
        super().__init__(sample, total)
        self.variant, self.classes = variant, sample.classes
        self.said: list[Array] = []
        self.alphas: list[float] = []
        self.scores: Any = 0

    def add(self, learner: Any, outcome: RoundOutcome) -> None:
        answer = answer_of(learner, self.X, self.classes)
        self.alphas.append(outcome.alpha)
        number = len(self.alphas)
        if self.classes is not None:
            self.scores += outcome.alpha * boost_term(self.variant, answer)
        else:
            self.said.append(answer.values)
            if (
                number < 10
                or number == self.total
                or number % max(1, self.total // MEDIAN_CURVE_POINTS) == 0
            ):
                said = np.array(self.said)
                self.scores = weighted_median(
                    said, np.broadcast_to(np.reshape(self.alphas, (-1, 1, 1)), said.shape)
                )
        self.show(number, self.scores, alpha=outcome.alpha, weighted_error=outcome.error)


class AdaBoost(Model):
    def _variant(self) -> str:
        raise NotImplementedError

    def _members(self) -> list[Any]:
        return [] if self.estimator is None or shares_bins(self.estimator) else [self.estimator]

    def _learner_fitter(self, sample: Sample) -> Callable[[Array, int], tuple[Any, Answer]]:
        """A function from weights with mean 1 to a fitted learner and its answer on the training rows."""
        learner, variant = self.estimator, self._variant()
        if learner is None:
            learner = weak_tree(sample.n_classes, categorical_features=self.categorical_features)
        if shares_bins(learner):
            grower = learner._grower(
                sample, sorted({*self._categorical(), *self._categorical(learner)})
            )

            def grow(weights: Array, seed: int) -> tuple[Any, Answer]:
                draws = None
                if self.resample:
                    draws = np.bincount(weighted_resample(weights, seed), minlength=len(weights))
                    weights = draws
                tree, leaf = grower.grow_and_place(weights, seed, draws)
                by_leaf = apply_link("probability" if sample.n_classes else "number", tree.values)
                if (
                    variant == "discrete"
                ):  # reads only labels, so spare it rows × classes of probabilities
                    return learner._holding(tree, sample), by_leaf._replace(
                        labels=by_leaf.predictions.take(leaf)
                    )
                return learner._holding(tree, sample), by_leaf.take(leaf)

            return grow
        learner = with_probabilities(learner) if variant == "real" else learner

        def fit(weights: Array, seed: int) -> tuple[Any, Answer]:
            rows = weighted_resample(weights, seed) if self.resample else None
            weighted = replace(sample, weights=None if self.resample else weights)
            fitted = fit_member(reseeded(learner, seed), weighted, rows, seed)
            return fitted, answer_of(fitted, sample.X, sample.classes, self._reads())

        return fit

    def _reads(self) -> str:
        return "labels" if self._variant() == "discrete" else "values"

    def _begin_history(self, sample: Sample, log_weights: Array) -> History:
        scope, n = current(), len(sample)
        rows = np.arange(n, dtype=np.int32) if scope.rows is None else scope.rows
        start = np.zeros(n), [log_weights.copy()], [np.zeros(n, dtype=np.uint16)]
        history = History(
            self._variant(), sample.X, sample.y, sample.classes, rows, scope.features, *start
        )
        report(history)
        return history

    def _fit(self, sample: Sample) -> None:
        variant, n, seeds = self._variant(), len(sample), np.random.default_rng(self._seed())
        fit, curve = self._learner_fitter(sample), BoostCurve(sample, self.n_estimators, variant)
        counted = sample.full_weights > 0
        log_weights = np.log(sample.full_weights, out=np.full(n, -np.inf), where=counted)
        history = (
            self._begin_history(sample, log_weights)
            if curve.active and current().keeps_history
            else None
        )
        self.estimators_, alphas, errors = [], [], []
        for number in rounds(self.n_estimators):
            weights = normalised(log_weights)
            for _ in range(RESAMPLE_TRIES if self.resample else 1):
                with as_member(0, watched=number == 0):
                    learner, answer = fit(weights * n, int(seeds.integers(2**31 - 1)))
                outcome = judge(
                    variant, answer, sample.y, weights, sample.n_classes, self.learning_rate
                )
                perfect = outcome.error < 1e-300 and not (outcome.missed & counted).any()
                useless = not perfect and outcome.error >= outcome.chance - 1e-12
                if not useless:
                    break
            if useless and number and variant != "real":
                notify(
                    f"Boosting stopped after round {number}: the next learner was no better than chance."
                )
                break
            if useless and not number:
                outcome = outcome._replace(alpha=max(outcome.alpha, 0.0))
            log_weights += outcome.alpha * outcome.penalty
            self.estimators_.append(learner)
            alphas.append(outcome.alpha)
            errors.append(outcome.error)
            if history is not None:
                history.record(to_node(learner, sample.classes), outcome, weights, log_weights)
            if curve.active:
                curve.add(learner, outcome)
            if perfect:
                notify(
                    f"Boosting stopped at round {number + 1}: its learner got every training row right."
                )
                break
            if useless and not number:
                notify(
                    "The first learner was no better than chance. Choose a stronger one, such as a deeper tree."
                )
                break
        self.estimator_weights_, self.estimator_errors_ = np.array(alphas), np.array(errors)
        self._trees = self._joined() if sample.n_classes and not self._members() else None

    def _joined(self) -> Node:
        """Tree learners' votes are a sum of leaf values, which one pass can add up."""
        trees = [
            learner.tree_._replace(
                values=alpha
                * boost_term(self._variant(), apply_link("probability", learner.tree_.values))
            )
            for alpha, learner in zip(self.estimator_weights_, self.estimators_, strict=True)
        ]
        return join_trees(trees, "softmax")

    def _answer(self, X: Any) -> Answer:
        if self._trees is not None:
            return answer_compiled(self._trees, X)
        variant, alphas = self._variant(), self.estimator_weights_

        def ask(rows: slice) -> Answer:
            answers = [
                answer_of(e, take(X, rows), self._classes, self._reads()) for e in self.estimators_
            ]
            if not self._n_classes:
                return apply_rule(median_vote(alphas.tolist()), answers)
            return apply_link(
                "softmax", np.tensordot(alphas, [boost_term(variant, each) for each in answers], 1)
            )

        return in_parts(ask, len(X), len(alphas) * max(1, self._n_classes))

    def _to_node(self) -> Node:
        if self._trees is not None:
            return self._trees
        members = [to_node(learner, self._classes) for learner in self.estimators_]
        return boosted_node(self._variant(), members, self.estimator_weights_.tolist())

    @property
    def feature_importances_(self) -> Array:
        none = np.zeros(self.n_features_in_)
        shares = [getattr(learner, "feature_importances_", None) for learner in self.estimators_]
        if all(share is None for share in shares):
            raise AttributeError("feature_importances_ needs a weak learner that has them.")
        total = self.estimator_weights_ @ np.array(
            [none if share is None else share for share in shares]
        )
        return total / total.sum() if total.sum() > 0 else total


class AdaBoostClassifier(AdaBoost, Classifier):
    """Discrete (SAMME) or real (SAMME.R) AdaBoost. Probabilities are the softmax of the summed votes.

    estimator: by default a stump for two classes, and a deeper tree for more.
    resample: hand learners a weighted resample in place of weights. Those that take no weights always get one.
    categorical_features: for a tree learner, as in DecisionTreeClassifier.
    As in scikit-learn, classes are weighted through `sample_weight`, which sets the starting weights.
    Stopping early raises a UserWarning that says why.
    """

    _choices: ClassVar = {"algorithm": ("discrete", "real", "SAMME", "SAMME.R")}

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 100,
        learning_rate: float = 1.0,
        algorithm: str = "discrete",
        resample: bool = False,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())

    def _variant(self) -> str:
        return "discrete" if self.algorithm in ("discrete", "SAMME") else "real"


class AdaBoostRegressor(AdaBoost, Regressor):
    """AdaBoost.R2: the weighted median of its learners. `loss` is "linear", "square" or "exponential"."""

    _choices: ClassVar = {"loss": tuple(R2_LOSSES)}

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 100,
        learning_rate: float = 1.0,
        loss: str = "linear",
        resample: bool = False,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())

    def _variant(self) -> str:
        return self.loss


class BalancedAdaBoostClassifier(AdaBoostClassifier):
    """The palette's block. Its class weights set only the starting weights, which a long run of deep trees outgrows,
    so the public estimator does not promise them."""

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 100,
        learning_rate: float = 1.0,
        algorithm: str = "discrete",
        resample: bool = False,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())


BalancedAdaBoostRegressor = AdaBoostRegressor
