"""A single decision tree."""

from __future__ import annotations

import copy
from typing import Any, ClassVar

import numpy as np

from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.core.validation import count_of
from workbench.engine.trees.cart_grower import CartGrower
from workbench.engine.trees.kernels.cart_workspace import ENTROPY, GINI, SQUARED_ERROR, Limits
from workbench.engine.trees.layout import Tree, importances, join_trees
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node

CRITERIA = {
    "gini": GINI,
    "entropy": ENTROPY,
    "log_loss": ENTROPY,
    "squared_error": SQUARED_ERROR,
}


class DecisionTree(Model):
    def _limits(self, rows: int, columns: int) -> Limits:
        self._check_parameters()
        return Limits(
            CRITERIA[self.criterion],
            int(self.max_depth or 2**30),
            max(2, count_of("min_samples_split", self.min_samples_split, rows, np.inf)),
            count_of("min_samples_leaf", self.min_samples_leaf, rows, np.inf),
            count_of("max_features", self.max_features, columns),
            self.splitter == "random",
            float(self.min_weight_fraction_leaf),
        )

    def _grower(self, sample: Sample, categorical: list[int]) -> CartGrower:
        return CartGrower(sample, self._limits(*sample.X.shape), categorical)

    def _fit(self, sample: Sample) -> None:
        self.tree_ = self._grower(sample, self._categorical()).grow(
            sample.full_weights, self._seed()
        )

    def _holding(self, tree: Tree, sample: Sample) -> DecisionTree:
        """A fitted copy around a tree that an ensemble grew on shared bins."""
        fitted = copy.copy(self)
        fitted.tree_, fitted.n_features_in_, fitted._levels = tree, sample.X.shape[1], {}
        if sample.classes is not None:
            fitted.classes_ = sample.classes
        return fitted

    def _answer(self, X: Any) -> Answer:
        return answer_compiled(self._to_node(), X)

    def _to_node(self) -> Node:
        return join_trees([self.tree_], "probability" if self._n_classes else "number")

    @property
    def feature_importances_(self) -> Array:
        return importances([self.tree_])


def shares_bins(estimator: Any) -> bool:
    """Whether an ensemble can grow this member itself, binning the rows only once."""
    return isinstance(estimator, DecisionTree) and getattr(estimator, "class_weight", None) is None


class DecisionTreeClassifier(DecisionTree, Classifier):
    """A tree on up to 255 bins a column, with gaps and categories handled natively.

    `categorical_features` lists the columns that hold codes from 0 to 254. A DataFrame's text and category columns
    count as categorical without being listed. The other parameters are scikit-learn's.
    """

    _choices: ClassVar = {
        "criterion": ("gini", "entropy", "log_loss"),
        "splitter": ("best", "random"),
    }

    def __init__(
        self,
        *,
        criterion: str = "gini",
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class DecisionTreeRegressor(DecisionTree, Regressor):
    """The regression twin of DecisionTreeClassifier."""

    _choices: ClassVar = {"criterion": ("squared_error",), "splitter": ("best", "random")}

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = None,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())
