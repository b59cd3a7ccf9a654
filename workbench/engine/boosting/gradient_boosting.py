"""Gradient boosting: each round fits a tree to the negative gradient of the loss so far."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from workbench.engine.boosting.gradient_descent import Descent
from workbench.engine.boosting.gradient_progress import (
    EarlyStopping,
    GradientCurve,
)
from workbench.engine.boosting.losses import (
    AbsoluteError,
    BinaryLogLoss,
    Huber,
    Loss,
    MultinomialLogLoss,
    Quantile,
    SquaredError,
)
from workbench.engine.boosting.tweedie import GAMMA_POWER, POISSON_POWER, Tweedie
from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.curve import Curve
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.protocols import ClassWeight, Columns, Constraints, Inputs, Seed
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import report, rounds
from workbench.engine.core.validation import RANGES, count_of
from workbench.engine.trees.kernels.newton_workspace import Settings
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.layout import importances, join_trees
from workbench.engine.trees.newton_grower import NewtonGrower
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer
from workbench.runtime.nodes import Node

MOST_LEAVES = 4_096
DEEP = 20  # from here on, the depth is not what limits the number of leaves
DEEPEST_SYMMETRIC = 10
FEWEST_TO_HOLD_OUT = 100
# By default a leaf has 1% of the rows, up to this many.
USUAL_LEAF_ROWS = 20


class GradientBoosting(Model):
    rounds_parameter: ClassVar = "n_estimators"

    def _make_loss(self) -> Loss:
        raise NotImplementedError

    def _fit(self, sample: Sample) -> None:
        loss = self._make_loss()
        loss.check(sample)
        directions = self._directions(sample)
        if self.symmetric and directions is not None:
            raise ValueError("Symmetric trees take no monotonic_cst.")
        training, held_out = self._hold_out(sample)
        grower = NewtonGrower(training.X, self._settings(training), self._categorical(), directions)
        descent = Descent(
            training, loss, grower, learning_rate=self.learning_rate, seed=self._seed()
        )
        curve = GradientCurve(Curve(sample, self.n_estimators), loss.link, descent.start)
        stopping = None
        if held_out is not None:
            stopping = EarlyStopping(held_out, loss, descent.start, patience=self.n_iter_no_change)

        with grower.keeping_team():
            by_round = self._boost(descent, curve, stopping)
        if self.early_stopping:
            report(KeptRounds(len(by_round)))

        trees = [tree for one_round in by_round for tree in one_round]
        outputs = [output for one_round in by_round for output in range(len(one_round))]
        total_gains = np.array([tree.gains.sum() for tree in trees])
        self.n_estimators_ = len(by_round)
        self.feature_importances_ = importances(trees, weights=total_gains)
        self._trees = join_trees(trees, loss.link, base=descent.start, outputs=outputs)

    def _boost(
        self, descent: Descent, curve: GradientCurve, stopping: EarlyStopping | None
    ) -> list[list[Tree]]:
        """The trees of each round that is kept."""
        by_round = []
        for number in rounds(self.n_estimators):
            trees = descent.next_round()
            by_round.append(trees)
            curve.add(number + 1, trees)
            if stopping is not None:
                stopping.add(trees)
                if stopping.is_due:
                    break
        return by_round if stopping is None else by_round[: stopping.best_rounds]

    def _hold_out(self, sample: Sample) -> tuple[Sample, Sample | None]:
        """The rows to learn from, and those for early stopping, if it is wanted and can be had."""
        is_large = len(sample) >= FEWEST_TO_HOLD_OUT
        is_wanted = is_large if self.early_stopping == "auto" else self.early_stopping is True
        if not is_wanted:
            return sample, None
        n_folds = round(1 / self.validation_fraction)
        folds = inner_folds(sample, n_folds, self._seed(), required=False)
        if not folds:
            return sample, None
        training_rows, held_out_rows = folds[-1]  # in time order, it holds out the latest rows
        weights = sample.full_weights
        if not weights[training_rows].any() or not weights[held_out_rows].any():
            return sample, None
        return sample.take(training_rows), sample.take(held_out_rows)

    def _usual_leaf_rows(self, sample: Sample) -> int:
        """Rare counts need more: a leaf's rate rests on its rows that have any."""
        if self.loss != "poisson":
            return USUAL_LEAF_ROWS
        return USUAL_LEAF_ROWS * len(sample) // max(1, int(np.count_nonzero(sample.y)))

    def _settings(self, sample: Sample) -> Settings:
        n_rows, n_columns = sample.X.shape
        max_depth = int(self.max_depth or MOST_LEAVES)
        most_leaves = min(self.max_leaf_nodes or MOST_LEAVES, MOST_LEAVES)
        if self.symmetric:
            max_depth = min(max_depth, DEEPEST_SYMMETRIC)
            most_leaves = MOST_LEAVES
        if self.min_samples_leaf is None:
            min_leaf = min(self._usual_leaf_rows(sample), 1 + n_rows // 100)
        else:
            min_leaf = count_of("min_samples_leaf", self.min_samples_leaf, n_rows)
        leaves_by_depth = 2 ** min(max_depth, DEEP)
        possible_leaves = max(2, min(leaves_by_depth, n_rows // min_leaf))
        max_leaves = int(min(possible_leaves, most_leaves))
        return Settings(
            max_depth=max_depth,
            max_leaves=max_leaves,
            best_first=max_leaves < possible_leaves,
            min_leaf=min_leaf,
            l2=float(self.l2_regularization),
            subsample=float(self.subsample),
            columns_per_split=count_of("max_features", self.max_features, n_columns),
            random_cuts=self.splitter == "random",
            count_bits=n_rows.bit_length(),
            symmetric=bool(self.symmetric),
        )

    def _answer(self, X: Inputs) -> Answer:
        return answer_compiled(self._trees, X)

    def _to_node(self) -> Node:
        return self._trees


class GradientBoostingClassifier(GradientBoosting, Classifier):
    """Gradient boosting for classes: each round fits trees to the gradient of the log loss.

    It starts from the shares of the classes, and each leaf takes a Newton step. Each column is cut
    into at most 255 bins, so one with fewer distinct values splits exactly. Gaps and categories
    need no preparation. The trees are the same on any number of threads.

    Parameters
    ----------
    loss : {"log_loss"}, default="log_loss"
        The loss to lower.
    n_estimators : int, default=100
        The most rounds. Each adds one tree, or one per class if there are more than two.
    learning_rate : float, default=0.1
        Multiplies each tree's values. A lower rate needs more rounds.
    max_depth : int or None, default=6
        The most splits from the root to a leaf. None sets no limit.
    max_leaf_nodes : int or None, default=None
        The most leaves in a tree, which is then grown best split first. It never has more than
        4,096.
    min_samples_leaf : int, float or None, default=None
        The fewest rows in a leaf. A float is a share of all rows. None is 1% of them, up to 20.
    l2_regularization : float, default=1.0
        Added to the sum of a leaf's hessians, which shrinks the values of small leaves.
    subsample : float, default=1.0
        Each row's chance of taking part in a tree.
    max_features : int, float, {"sqrt", "log2"} or None, default=1.0
        The columns that each split draws: a count, a share, that function of their number, or None
        for all.
    splitter : {"best", "random"}, default="best"
        "best" tries every threshold of a column. "random" draws one, as extra trees do.
    symmetric : bool, default=False
        Whether all the splits of one level ask the same question, as in CatBoost. Such trees
        resist noise. They are at most 10 levels deep, ignore `max_leaf_nodes`, and take no
        `monotonic_cst`.
    early_stopping : bool or "auto", default=False
        Whether to hold out some rows, and keep only the rounds up to their lowest loss. "auto" does
        so from 100 rows up.
    validation_fraction : float, default=0.1
        About what share of the rows early stopping holds out, up to 0.5.
    n_iter_no_change : int, default=30
        How many rounds without a lower held-out loss end the fit.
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
        Seeds the draws of rows, columns and thresholds, and the rows that are held out.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    n_estimators_ : int
        The rounds that were kept.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the gain of all splits.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    GradientBoostingRegressor : The same for numbers.
    AdaBoostClassifier : Boosts any learner, by reweighting rows.

    References
    ----------
    .. [1] J. Friedman, "Greedy Function Approximation: A Gradient Boosting Machine", Annals of
           Statistics 29, 2001.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from workbench.engine import GradientBoostingClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> boosted = GradientBoostingClassifier(n_estimators=50, max_depth=2).fit(X, y)
    >>> boosted.predict_proba(X[:1]).round(1)
    array([[1., 0., 0.]])
    """

    _choices: ClassVar = {
        "loss": ("log_loss",),
        "splitter": ("best", "random"),
        "symmetric": (True, False),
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
        symmetric: bool = False,
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 30,
        class_weight: ClassWeight = None,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.loss = loss
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_leaf = min_samples_leaf
        self.l2_regularization = l2_regularization
        self.subsample = subsample
        self.max_features = max_features
        self.splitter = splitter
        self.symmetric = symmetric
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _make_loss(self) -> Loss:
        return BinaryLogLoss() if self._n_classes == 2 else MultinomialLogLoss()


class GradientBoostingRegressor(GradientBoosting, Regressor):
    """Gradient boosting for numbers: each round fits a tree to the negative gradient of the loss.

    For squared error, that is the residual. Each column is cut into at most 255 bins, so one with
    fewer distinct values splits exactly. Gaps and categories need no preparation. The trees are the
    same on any number of threads.

    Parameters
    ----------
    loss : {"squared_error", "absolute_error", "huber", "poisson", "gamma", "tweedie", \
            "quantile"}, default="squared_error"
        The loss to lower. "absolute_error" and "huber" resist outliers in the target. "poisson" is
        for counts, "gamma" for amounts above 0, and "tweedie" for amounts that may be 0; their
        trees add up to the logarithm of the prediction. "quantile" predicts a quantile. For a rate,
        fit on the count divided by the exposure, with the exposure as `sample_weight`.
    alpha : float, default=0.9
        For "huber": the quantile of the absolute residuals beyond which the loss is linear. For
        "quantile": the quantile to predict, unless `quantile` is given.
    quantile : float or None, default=None
        For "quantile": the share of targets that should lie below the prediction. None takes
        `alpha`, so both of scikit-learn's spellings work.
    power : float, default=1.5
        For "tweedie": from 1, which is "poisson", to 2, which is "gamma".
    n_estimators : int, default=100
        The most rounds. Each adds one tree.
    learning_rate : float, default=0.1
        Multiplies each tree's values. A lower rate needs more rounds.
    max_depth : int or None, default=6
        The most splits from the root to a leaf. None sets no limit.
    max_leaf_nodes : int or None, default=None
        The most leaves in a tree, which is then grown best split first. It never has more than
        4,096.
    min_samples_leaf : int, float or None, default=None
        The fewest rows in a leaf. A float is a share of all rows. None is 1% of them, up to 20.
        For "poisson" it is up to as many as hold 20 targets above 0 on average.
    l2_regularization : float, default=1.0
        Added to the sum of a leaf's hessians, which shrinks the values of small leaves.
    subsample : float, default=1.0
        Each row's chance of taking part in a tree.
    max_features : int, float, {"sqrt", "log2"} or None, default=1.0
        The columns that each split draws: a count, a share, that function of their number, or None
        for all.
    splitter : {"best", "random"}, default="best"
        "best" tries every threshold of a column. "random" draws one, as extra trees do.
    symmetric : bool, default=False
        Whether all the splits of one level ask the same question, as in CatBoost. Such trees
        resist noise. They are at most 10 levels deep, ignore `max_leaf_nodes`, and take no
        `monotonic_cst`.
    early_stopping : bool or "auto", default=False
        Whether to hold out some rows, and keep only the rounds up to their lowest loss. "auto" does
        so from 100 rows up.
    validation_fraction : float, default=0.1
        About what share of the rows early stopping holds out, up to 0.5.
    n_iter_no_change : int, default=30
        How many rounds without a lower held-out loss end the fit.
    categorical_features : array-like of int, str or bool, or None, default=None
        The columns that hold category codes from 0 to 254, by position, name or mask. A DataFrame's
        text and category columns need not be listed.
    monotonic_cst : array-like of int, dict or None, default=None
        For each column, or by a DataFrame's column names: 1 if the prediction may only rise
        with it, -1 if it may only fall, or 0. Not for categories.
    random_state : int, RandomState instance or None, default=None
        Seeds the draws of rows, columns and thresholds, and the rows that are held out.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    n_estimators_ : int
        The rounds that were kept.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the gain of all splits.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    GradientBoostingClassifier : The same for classes.
    AdaBoostRegressor : Boosts any learner, by reweighting rows.

    References
    ----------
    .. [1] J. Friedman, "Greedy Function Approximation: A Gradient Boosting Machine", Annals of
           Statistics 29, 2001.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from workbench.engine import GradientBoostingRegressor
    >>> X, y = make_friedman1(1000, random_state=0)
    >>> boosted = GradientBoostingRegressor(loss="huber", max_depth=3).fit(X[:800], y[:800])
    >>> round(boosted.score(X[800:], y[800:]), 2)
    0.95
    """

    _choices: ClassVar = {
        **GradientBoostingClassifier._choices,
        "loss": (
            "squared_error",
            "absolute_error",
            "huber",
            "poisson",
            "gamma",
            "tweedie",
            "quantile",
        ),
    }

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        alpha: float = 0.9,
        quantile: float | None = None,
        power: float = 1.5,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int | None = 6,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: float | None = None,
        l2_regularization: float = 1.0,
        subsample: float = 1.0,
        max_features: float | str | None = 1.0,
        splitter: str = "best",
        symmetric: bool = False,
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 30,
        categorical_features: Columns = None,
        monotonic_cst: Constraints = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.loss = loss
        self.alpha = alpha
        self.quantile = quantile
        self.power = power
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_leaf = min_samples_leaf
        self.l2_regularization = l2_regularization
        self.subsample = subsample
        self.max_features = max_features
        self.splitter = splitter
        self.symmetric = symmetric
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _make_loss(self) -> Loss:
        powers = {"poisson": POISSON_POWER, "gamma": GAMMA_POWER, "tweedie": self.power}
        if self.loss in powers:
            return Tweedie(powers[self.loss])
        if self.loss == "quantile":
            return Quantile(self._quantile_level())
        if self.loss == "huber":
            return Huber(self.alpha)
        return AbsoluteError() if self.loss == "absolute_error" else SquaredError()

    def _quantile_level(self) -> float:
        name = "alpha" if self.quantile is None else "quantile"
        level = getattr(self, name)
        if not RANGES["quantile"].allows(level) or level is None:
            raise ValueError(f"{name} must be a number between 0 and 1, not {level!r}.")
        return float(level)
