"""A single decision tree."""

from __future__ import annotations

import copy
from typing import ClassVar, TypeGuard

import numpy as np

from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.directions import checked_directions
from workbench.engine.core.protocols import ClassWeight, Columns, Constraints, Inputs, Member, Seed
from workbench.engine.core.sample import Sample
from workbench.engine.core.validation import count_of
from workbench.engine.trees.cart_grower import CartGrower
from workbench.engine.trees.kernels.cart_workspace import ENTROPY, GINI, SQUARED_ERROR, Limits
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.layout import importances, join_trees, plain_link
from workbench.engine.trees.walk import answer_compiled
from workbench.features.frames import FrameCategories
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node

CRITERIA = {"gini": GINI, "entropy": ENTROPY, "log_loss": ENTROPY, "squared_error": SQUARED_ERROR}
ANY_DEPTH = 2**30


class DecisionTree(Model):
    def _limits(self, n_rows: int, n_columns: int) -> Limits:
        min_split = count_of("min_samples_split", self.min_samples_split, n_rows, most=np.inf)
        return Limits(
            criterion=CRITERIA[self.criterion],
            max_depth=int(self.max_depth or ANY_DEPTH),
            min_split=max(2, min_split),
            min_leaf=count_of("min_samples_leaf", self.min_samples_leaf, n_rows, most=np.inf),
            max_columns=count_of("max_features", self.max_features, n_columns),
            random_cuts=self.splitter == "random",
            min_weight=float(self.min_weight_fraction_leaf),
        )

    def _grower(self, sample: Sample, categorical: list[int]) -> CartGrower:
        self._check_parameters()  # an ensemble comes here without calling `fit`
        n_rows, n_columns = sample.X.shape
        directions = checked_directions(
            self.monotonic_cst,
            n_columns=n_columns,
            names=getattr(self, "feature_names_in_", ()),
            categorical=categorical,
            n_classes=sample.n_classes,
        )
        return CartGrower(sample, self._limits(n_rows, n_columns), categorical, directions)

    def _fit(self, sample: Sample) -> None:
        grower = self._grower(sample, self._categorical())
        self.tree_ = grower.grow(sample.full_weights, self._seed())

    def _holding(self, tree: Tree, sample: Sample) -> DecisionTree:
        """A fitted copy around a tree that an ensemble grew on shared bins."""
        fitted = copy.copy(self)
        fitted.tree_ = tree
        fitted.n_features_in_ = sample.X.shape[1]
        fitted._categories = FrameCategories()
        if sample.classes is not None:
            fitted.classes_ = sample.classes
        return fitted

    def _answer(self, X: Inputs) -> Answer:
        return answer_compiled(self._to_node(), X)

    def _to_node(self) -> Node:
        return join_trees([self.tree_], plain_link(self._n_classes))

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the fall in impurity."""
        return importances([self.tree_])


def shares_bins(estimator: Member | None) -> TypeGuard[DecisionTree]:
    """Whether an ensemble can grow this member itself, binning the rows only once."""
    return isinstance(estimator, DecisionTree) and getattr(estimator, "class_weight", None) is None


class DecisionTreeClassifier(DecisionTree, Classifier):
    """A decision tree for classes.

    Each column is cut into at most 255 bins, so one with fewer distinct values splits exactly. Gaps
    and categories need no preparation.

    Parameters
    ----------
    criterion : {"gini", "entropy", "log_loss"}, default="gini"
        The impurity that splits lower. "log_loss" is another name for "entropy".
    splitter : {"best", "random"}, default="best"
        "best" tries every threshold of a column. "random" draws one, as extra trees do.
    max_depth : int or None, default=None
        The most splits from the root to a leaf. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int or float, default=1
        The fewest rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of all weight in a leaf, from 0 to 0.5.
    max_features : int, float, {"sqrt", "log2"} or None, default=None
        The columns that each split draws: a count, a share, that function of their number, or None
        for all. More are drawn if none of those can be split.
    class_weight : dict, "balanced" or None, default=None
        Weights by class label, which multiply `sample_weight`. A class that is not named has 1.
        "balanced" gives every class the same total.
    categorical_features : array-like of int, str or bool, or None, default=None
        The columns that hold category codes from 0 to 254, by position, name or mask. A DataFrame's
        text and category columns need not be listed.
    monotonic_cst : array-like of int, dict or None, default=None
        For each column, or by a DataFrame's column names: 1 if the second class's chance may only
        rise with it, -1 if it may only fall, or 0. Not for categories, or more than two classes.
    random_state : int, RandomState instance or None, default=None
        Seeds the order in which columns are tried, which decides ties, and random thresholds.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    tree_ : Tree
        The arrays of the splits and leaves. Their layout is internal, and not scikit-learn's.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    DecisionTreeRegressor : The same for numbers.
    RandomForestClassifier : Averages many such trees.

    Examples
    --------
    >>> import pandas as pd
    >>> from workbench.engine import DecisionTreeClassifier
    >>> X = pd.DataFrame({"colour": ["red", "blue", "red", "green"], "size": [1, 2, None, 1]})
    >>> tree = DecisionTreeClassifier().fit(X, ["ripe", "raw", "ripe", "raw"])
    >>> tree.predict(pd.DataFrame({"colour": ["green", "red"], "size": [None, 3.0]})).tolist()
    ['raw', 'ripe']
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
        class_weight: ClassWeight = None,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.splitter = splitter
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs


class DecisionTreeRegressor(DecisionTree, Regressor):
    """A decision tree for numbers.

    Each column is cut into at most 255 bins, so one with fewer distinct values splits exactly. Gaps
    and categories need no preparation.

    Parameters
    ----------
    criterion : {"squared_error"}, default="squared_error"
        The impurity that splits lower.
    splitter : {"best", "random"}, default="best"
        "best" tries every threshold of a column. "random" draws one, as extra trees do.
    max_depth : int or None, default=None
        The most splits from the root to a leaf. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int or float, default=1
        The fewest rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of all weight in a leaf, from 0 to 0.5.
    max_features : int, float, {"sqrt", "log2"} or None, default=None
        The columns that each split draws: a count, a share, that function of their number, or None
        for all. More are drawn if none of those can be split.
    categorical_features : array-like of int, str or bool, or None, default=None
        The columns that hold category codes from 0 to 254, by position, name or mask. A DataFrame's
        text and category columns need not be listed.
    monotonic_cst : array-like of int, dict or None, default=None
        For each column, or by a DataFrame's column names: 1 if the prediction may only rise
        with it, -1 if it may only fall, or 0. Not for categories.
    random_state : int, RandomState instance or None, default=None
        Seeds the order in which columns are tried, which decides ties, and random thresholds.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    tree_ : Tree
        The arrays of the splits and leaves. Their layout is internal, and not scikit-learn's.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    DecisionTreeClassifier : The same for classes.
    RandomForestRegressor : Averages many such trees.

    Examples
    --------
    >>> from workbench.engine import DecisionTreeRegressor
    >>> tree = DecisionTreeRegressor(max_depth=1).fit([[1], [2], [8], [9]], [10, 12, 30, 34])
    >>> tree.predict([[0], [7]])
    array([11., 32.])
    """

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
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.splitter = splitter
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs
