"""Random forests and extra trees: bagged trees that draw columns anew at every split."""

from __future__ import annotations

from typing import ClassVar

from workbench.engine.bagging.bagging import Bagging
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.protocols import ClassWeight, Columns, Constraints, Member, Seed
from workbench.engine.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor


class Forest(Bagging):
    _splitter: ClassVar[str] = "best"

    def _member(self) -> Member:
        tree_class = (
            DecisionTreeClassifier if isinstance(self, Classifier) else DecisionTreeRegressor
        )
        return tree_class(
            criterion=self.criterion,
            splitter=self._splitter,
            max_depth=self.max_depth,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            min_weight_fraction_leaf=self.min_weight_fraction_leaf,
            max_features=self.max_features,
            categorical_features=self.categorical_features,
            monotonic_cst=self.monotonic_cst,
        )

    def _column_draw(self, n_columns: int) -> None:
        """A forest's `max_features` is for each split, and every tree has all columns."""
        return

    def _rule(self) -> str:
        return "soft" if self._n_classes else "mean"


class RandomForestClassifier(Forest, Classifier):
    """A random forest for classes: bagged trees that draw columns anew at every split.

    Its probabilities are the mean of the trees'. Each column is cut into at most 255 bins, so one
    with fewer distinct values splits exactly. Gaps and categories need no preparation.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : {"gini", "entropy", "log_loss"}, default="gini"
        The impurity that splits lower. "log_loss" is another name for "entropy".
    max_depth : int or None, default=None
        The most splits from the root to a leaf. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest distinct rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int or float, default=1
        The fewest distinct rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of all weight in a leaf, from 0 to 0.5.
    max_features : int, float, {"sqrt", "log2"} or None, default="sqrt"
        The columns that each split draws: a count, a share, that function of their number, or None
        for all. More are drawn if none of those can be split.
    bootstrap : bool, default=True
        Whether rows are drawn with replacement. If so, `sample_weight` sets their chances of being
        drawn.
    max_samples : int, float or None, default=None
        The rows in each bag: a count, a share, or None for as many as there are.
    oob_score : bool, default=False
        Whether to score each training row by the members whose bags left it out.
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
        Seeds the bags and the trees.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
        The fitted trees.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity, averaged over the trees.
    oob_score_ : float
        With `oob_score`: the accuracy on the rows that some bag left out.
    oob_coverage_ : float
        With `oob_score`: the share of the rows that `oob_score_` covers.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    RandomForestRegressor : The same for numbers.
    ExtraTreesClassifier : Draws the thresholds too.

    References
    ----------
    .. [1] L. Breiman, "Random Forests", Machine Learning 45, 2001.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from workbench.engine import RandomForestClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> forest = RandomForestClassifier(oob_score=True, random_state=0).fit(X, y)
    >>> round(forest.oob_score_, 2)
    0.95
    >>> forest.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        class_weight: ClassWeight = None,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs


class RandomForestRegressor(Forest, Regressor):
    """A random forest for numbers: bagged trees that draw columns anew at every split.

    Each column is cut into at most 255 bins, so one with fewer distinct values splits exactly. Gaps
    and categories need no preparation.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : {"squared_error"}, default="squared_error"
        The impurity that splits lower.
    max_depth : int or None, default=None
        The most splits from the root to a leaf. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest distinct rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int or float, default=1
        The fewest distinct rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of all weight in a leaf, from 0 to 0.5.
    max_features : int, float, {"sqrt", "log2"} or None, default=1/3
        The columns that each split draws: a count, a share, that function of their number, or None
        for all. The default is a third, where scikit-learn's is all.
    bootstrap : bool, default=True
        Whether rows are drawn with replacement. If so, `sample_weight` sets their chances of being
        drawn.
    max_samples : int, float or None, default=None
        The rows in each bag: a count, a share, or None for as many as there are.
    oob_score : bool, default=False
        Whether to score each training row by the members whose bags left it out.
    categorical_features : array-like of int, str or bool, or None, default=None
        The columns that hold category codes from 0 to 254, by position, name or mask. A DataFrame's
        text and category columns need not be listed.
    monotonic_cst : array-like of int, dict or None, default=None
        For each column, or by a DataFrame's column names: 1 if the prediction may only rise
        with it, -1 if it may only fall, or 0. Not for categories.
    random_state : int, RandomState instance or None, default=None
        Seeds the bags and the trees.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of DecisionTreeRegressor
        The fitted trees.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity, averaged over the trees.
    oob_score_ : float
        With `oob_score`: the R² on the rows that some bag left out.
    oob_coverage_ : float
        With `oob_score`: the share of the rows that `oob_score_` covers.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    RandomForestClassifier : The same for classes.
    ExtraTreesRegressor : Draws the thresholds too.

    References
    ----------
    .. [1] L. Breiman, "Random Forests", Machine Learning 45, 2001.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from workbench.engine import RandomForestRegressor
    >>> X, y = make_friedman1(1000, random_state=0)
    >>> forest = RandomForestRegressor(random_state=0).fit(X[:800], y[:800])
    >>> round(forest.score(X[800:], y[800:]), 2)
    0.88
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = 1 / 3,
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs


class ExtraTreesClassifier(Forest, Classifier):
    """A forest for classes whose thresholds are random, and whose trees by default see all rows.

    Each column is cut into at most 255 bins, so one with fewer distinct values splits exactly. Gaps
    and categories need no preparation.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : {"gini", "entropy", "log_loss"}, default="gini"
        The impurity that splits lower. "log_loss" is another name for "entropy".
    max_depth : int or None, default=None
        The most splits from the root to a leaf. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest distinct rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int or float, default=1
        The fewest distinct rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of all weight in a leaf, from 0 to 0.5.
    max_features : int, float, {"sqrt", "log2"} or None, default="sqrt"
        The columns that each split draws: a count, a share, that function of their number, or None
        for all. More are drawn if none of those can be split.
    bootstrap : bool, default=False
        Whether rows are drawn with replacement. If so, `sample_weight` sets their chances of being
        drawn.
    max_samples : int, float or None, default=None
        The rows in each bag: a count, a share, or None for as many as there are.
    oob_score : bool, default=False
        Whether to score each training row by the members whose bags left it out.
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
        Seeds the bags and the trees.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of DecisionTreeClassifier
        The fitted trees.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity, averaged over the trees.
    oob_score_ : float
        With `oob_score`: the accuracy on the rows that some bag left out.
    oob_coverage_ : float
        With `oob_score`: the share of the rows that `oob_score_` covers.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    ExtraTreesRegressor : The same for numbers.
    RandomForestClassifier : Searches for the best thresholds.

    References
    ----------
    .. [1] P. Geurts, D. Ernst and L. Wehenkel, "Extremely randomized trees", Machine Learning 63,
           2006.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from workbench.engine import ExtraTreesClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> forest = ExtraTreesClassifier(random_state=0).fit(X, y)
    >>> forest.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """

    _splitter = "random"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = "sqrt",
        bootstrap: bool = False,
        max_samples: float | None = None,
        oob_score: bool = False,
        class_weight: ClassWeight = None,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs


class ExtraTreesRegressor(Forest, Regressor):
    """A forest for numbers whose thresholds are random, and whose trees by default see all rows.

    Each column is cut into at most 255 bins, so one with fewer distinct values splits exactly. Gaps
    and categories need no preparation.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees.
    criterion : {"squared_error"}, default="squared_error"
        The impurity that splits lower.
    max_depth : int or None, default=None
        The most splits from the root to a leaf. None sets no limit.
    min_samples_split : int or float, default=2
        The fewest distinct rows that a node needs to be split. A float is a share of all rows.
    min_samples_leaf : int or float, default=1
        The fewest distinct rows in a leaf. A float is a share of all rows.
    min_weight_fraction_leaf : float, default=0.0
        The least share of all weight in a leaf, from 0 to 0.5.
    max_features : int, float, {"sqrt", "log2"} or None, default=1.0
        The columns that each split draws: a count, a share, that function of their number, or None
        for all. More are drawn if none of those can be split.
    bootstrap : bool, default=False
        Whether rows are drawn with replacement. If so, `sample_weight` sets their chances of being
        drawn.
    max_samples : int, float or None, default=None
        The rows in each bag: a count, a share, or None for as many as there are.
    oob_score : bool, default=False
        Whether to score each training row by the members whose bags left it out.
    categorical_features : array-like of int, str or bool, or None, default=None
        The columns that hold category codes from 0 to 254, by position, name or mask. A DataFrame's
        text and category columns need not be listed.
    monotonic_cst : array-like of int, dict or None, default=None
        For each column, or by a DataFrame's column names: 1 if the prediction may only rise
        with it, -1 if it may only fall, or 0. Not for categories.
    random_state : int, RandomState instance or None, default=None
        Seeds the bags and the trees.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of DecisionTreeRegressor
        The fitted trees.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity, averaged over the trees.
    oob_score_ : float
        With `oob_score`: the R² on the rows that some bag left out.
    oob_coverage_ : float
        With `oob_score`: the share of the rows that `oob_score_` covers.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    ExtraTreesClassifier : The same for classes.
    RandomForestRegressor : Searches for the best thresholds.

    References
    ----------
    .. [1] P. Geurts, D. Ernst and L. Wehenkel, "Extremely randomized trees", Machine Learning 63,
           2006.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from workbench.engine import ExtraTreesRegressor
    >>> X, y = make_friedman1(1000, random_state=0)
    >>> forest = ExtraTreesRegressor(random_state=0).fit(X[:800], y[:800])
    >>> round(forest.score(X[800:], y[800:]), 2)
    0.91
    """

    _splitter = "random"

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_weight_fraction_leaf: float = 0.0,
        max_features: float | str | None = 1.0,
        bootstrap: bool = False,
        max_samples: float | None = None,
        oob_score: bool = False,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs
