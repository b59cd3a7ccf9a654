"""Gradient boosting: each round fits a tree to the negative gradient of the loss so far."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np

from workbench.engine.boosting.losses import SquaredError, loss_for
from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.curve import Curve
from workbench.engine.core.divergence import largest_step, require_within
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, report, rounds
from workbench.engine.core.validation import count_of
from workbench.engine.trees.kernels.newton_workspace import Settings
from workbench.engine.trees.layout import Tree, importances, join_trees
from workbench.engine.trees.newton_grower import NewtonGrower
from workbench.engine.trees.walk import answer_compiled, leaves
from workbench.runtime.answer import Answer, Array, apply_link
from workbench.runtime.nodes import Node

MOST_LEAVES = 4_096
LARGEST_STEP = 10.0  # in log odds: a leaf of near-certain rows has almost no hessian to divide by
FEWEST_TO_HOLD_OUT = 100


class GradientBoosting(Model):
    rounds_parameter: ClassVar = "n_estimators"

    def _settings(self, rows: int, columns: int) -> Settings:
        depth = int(self.max_depth or MOST_LEAVES)
        leaf_rows = self.min_samples_leaf
        leaf_rows = (
            min(20, 1 + rows // 100)
            if leaf_rows is None
            else count_of("min_samples_leaf", leaf_rows, rows)
        )
        possible = max(2, min(2 ** min(depth, 20), rows // leaf_rows))
        most = int(min(possible, self.max_leaf_nodes or MOST_LEAVES, MOST_LEAVES))
        return Settings(
            max_depth=depth,
            max_leaves=most,
            best_first=most < possible,
            min_leaf=leaf_rows,
            l2=float(self.l2_regularization),
            subsample=float(self.subsample),
            columns_per_split=count_of("max_features", self.max_features, columns),
            random_cuts=self.splitter == "random",
            count_bits=rows.bit_length(),
        )

    def _leaf_values(
        self, tree: Tree, grower: NewtonGrower, loss: SquaredError, sample: Sample, raw: Array
    ) -> None:
        if not loss.has_newton_step:
            tree.values[:, 0] = loss.leaf_values(
                sample.y - raw, sample.full_weights, grower.leaves()
            )
        elif sample.n_classes:
            np.clip(tree.values, -LARGEST_STEP, LARGEST_STEP, out=tree.values)
        np.multiply(tree.values, self.learning_rate, out=tree.values)

    def _boost(
        self, sample: Sample, total: int, check: Sample | None, curve: Curve | None
    ) -> list[list[Tree]]:
        """Up to `total` rounds of one tree per output. With `check`, only those up to its lowest loss."""
        loss = loss_for(self.loss, sample.n_classes, getattr(self, "alpha", 0.9))
        grower = NewtonGrower(sample.X, self._settings(*sample.X.shape), self._categorical())
        self._start, self._link, seed, stop = (
            loss.start(sample),
            loss.link,
            self._seed(),
            current().stop,
        )
        followed = [part.X for part in (check, curve) if part is not None]
        raw, *scores = (
            np.repeat(self._start[:, None], len(X), axis=1) for X in (sample.X, *followed)
        )
        grown: list[list[Tree]] = []
        best, lowest = 0, np.inf
        step_limit = np.inf if sample.n_classes else largest_step(sample.y)
        for number in rounds(total):
            gradients, hessians = loss.derivatives(raw, sample)
            if sample.weights is not None:
                gradients, hessians = gradients * sample.weights, hessians * sample.weights
            grown.append([])
            for k in range(len(raw)):
                stop.check()
                tree = grower.grow(gradients[k], hessians[k], seed + 7919 * (number * len(raw) + k))
                self._leaf_values(tree, grower, loss, sample, raw[k])
                require_within(tree.values, step_limit)
                grower.add_to(raw[k], tree)
                for X, score in zip(followed, scores, strict=True):
                    score[k] += tree.values[:, 0].take(leaves(tree, X))
                grown[-1].append(tree)
            if curve is not None:
                _show(curve, number + 1, apply_link(loss.link, scores[-1].T))
            if check is None:
                best = number
            elif (
                held := np.average(loss.losses(scores[0], check.y), weights=check.weights)
            ) < lowest:
                best, lowest = number, held
            elif number - best >= self.n_iter_no_change:
                break
        return grown[: best + 1]

    def _fit(self, sample: Sample) -> None:
        total, folds = self.n_estimators, []
        if self.early_stopping is True or (
            self.early_stopping == "auto" and len(sample) >= FEWEST_TO_HOLD_OUT
        ):
            folds = inner_folds(
                sample, round(1 / self.validation_fraction), self._seed(), required=False
            )
        curve = Curve(sample, total)
        shown = curve if curve.active else None
        if folds and all(sample.full_weights[rows].any() for rows in folds[-1]):
            grown = self._boost(sample.take(folds[-1][0]), total, sample.take(folds[-1][1]), shown)
        else:
            grown = self._boost(sample, total, None, shown)
        if self.early_stopping:
            report(KeptRounds(len(grown)))
        trees = [tree for one_round in grown for tree in one_round]
        self.n_estimators_, self.feature_importances_ = (
            len(grown),
            importances(trees, _gains(trees)),
        )
        self._trees = join_trees(
            trees, self._link, self._start, list(range(len(self._start))) * len(grown)
        )

    def _answer(self, X: Any) -> Answer:
        return answer_compiled(self._trees, X)

    def _to_node(self) -> Node:
        return self._trees


def _gains(trees: list[Tree]) -> Array:
    return np.array([tree.gains.sum() for tree in trees])


def _show(curve: Curve, number: int, answer: Answer) -> None:
    y, values = curve.y[: len(curve.rows)], answer.values[: len(curve.rows)]
    residuals = np.sort(
        y - values[:, 0] if answer.labels is None else 1 - values[np.arange(len(y)), y]
    )
    at = (np.array([0.05, 0.25, 0.5, 0.75, 0.95]) * len(y)).astype(int)
    curve.show(number, answer.values, residuals=tuple(residuals[at].tolist()))


class GradientBoostingClassifier(GradientBoosting, Classifier):
    """Histogram gradient boosting on the log loss, with gaps and categories handled natively.

    subsample, max_features: the share of rows that each tree sees, and of columns that each split draws.
    min_samples_leaf: by default 1% of the rows, up to 20.
    splitter: "random" draws one threshold per column, as extra trees do.
    early_stopping: hold out `validation_fraction` of the rows and keep the rounds up to their lowest loss.
        "auto" does so from 100 rows up.
    """

    _choices: ClassVar = {
        "loss": ("log_loss",),
        "splitter": ("best", "random"),
        "early_stopping": ("auto", True, False),
    }

    def __init__(
        self,
        *,
        loss: str = "log_loss",
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int | None = 6,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: float | None = None,
        l2_regularization: float = 1.0,
        subsample: float = 1.0,
        max_features: float | str | None = 1.0,
        splitter: str = "best",
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 30,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class GradientBoostingRegressor(GradientBoosting, Regressor):
    """As GradientBoostingClassifier, with "squared_error", "absolute_error" or "huber" (bending at `alpha`)."""

    _choices: ClassVar = {
        **GradientBoostingClassifier._choices,
        "loss": ("squared_error", "absolute_error", "huber"),
    }

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        alpha: float = 0.9,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int | None = 6,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: float | None = None,
        l2_regularization: float = 1.0,
        subsample: float = 1.0,
        max_features: float | str | None = 1.0,
        splitter: str = "best",
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 30,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())
