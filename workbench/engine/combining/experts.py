"""Mixture of experts: a gate decides, row by row, how much each member is believed."""

from __future__ import annotations

from typing import Any

from workbench.engine.combining.combiners.experts import ExpertsCombiner
from workbench.engine.combining.ensemble import CombiningEnsemble, NamedMembers
from workbench.engine.combining.specialising import specialise
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample


class MixtureOfExperts(CombiningEnsemble):
    _combiner: ExpertsCombiner

    def __init__(
        self,
        estimators: NamedMembers,
        *,
        specialise: bool = False,
        alpha: float = 1.0,
        max_iter: int = 10,
        cv: Any = 5,
        categorical_features: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimators = estimators
        self.specialise = specialise
        self.alpha = alpha
        self.max_iter = max_iter
        self.cv = cv
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _make_combiner(self) -> ExpertsCombiner:
        return ExpertsCombiner(alpha=self.alpha, categorical=self._categorical())

    def _fit(self, sample: Sample) -> None:
        if self.specialise:
            self._fit_specialised(sample)
        else:
            super()._fit(sample)
            self.n_iter_ = 1

    def _fit_specialised(self, sample: Sample) -> None:
        self._combiner = self._make_combiner()
        passes = specialise(
            self._prepared_members(),
            self._combiner,
            sample,
            matrix=self._matrix(sample.X),
            most_passes=self.max_iter,
            seed=self._seed(),
        )
        best = min(passes, key=lambda done: done.learned.loss)
        self._fit_members(best.jobs)
        self._learned = best.learned
        self.n_iter_ = len(passes)


class MixtureOfExpertsClassifier(MixtureOfExperts, Classifier):
    """Mix classifiers' probabilities, in shares that depend on the row.

    The shares come from a gate: a softmax of linear functions of the standardised inputs, which
    minimises the mixture's log loss on rows that the experts had not seen.

    Parameters
    ----------
    estimators : list of (str, estimator) pairs
        The experts: any scikit-learn classifiers, under distinct names. Each is cloned before it is
        fitted. "drop" in place of an estimator leaves it out.
        One without `predict_proba` is calibrated, if its probabilities are needed.
    specialise : bool, default=False
        Whether to refit experts and gate in turn, each expert on the rows that it suits best, so
        that even identical experts divide the work. Otherwise each is fitted on all rows alike.
    alpha : float, default=1.0
        The L2 penalty on the gate's weights. Larger values blend the experts more evenly.
    max_iter : int, default=10
        The most passes under `specialise`. They end sooner once the held-out loss stops falling.
    cv : int, cross-validation splitter or iterable, default=5
        The inner folds whose held-out answers the gate learns from.
        `specialise` uses three folds of its own.
    categorical_features : array-like of int, str or bool, default=None
        The columns that the gate treats as categories: positions, names or a mask. A DataFrame's
        text and category columns always are.
    random_state : int, RandomState instance or None, default=None
        Seeds the inner folds, and every estimator inside that has no seed of its own.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of estimators
        The members that were not dropped, fitted on all rows.
    named_estimators_ : Bunch
        The same members, by name.
    n_iter_ : int
        The passes that were made, of which the best is kept. 1 without `specialise`.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    MixtureOfExpertsRegressor : The same for numbers.
    VotingClassifier : Gives a member the same weight on every row.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from workbench.engine import DecisionTreeClassifier, MixtureOfExpertsClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> members = [("bayes", GaussianNB()), ("tree", DecisionTreeClassifier(max_depth=3))]
    >>> mixture = MixtureOfExpertsClassifier(members, random_state=0).fit(X, y)
    >>> mixture.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """


class MixtureOfExpertsRegressor(MixtureOfExperts, Regressor):
    """Mix regressors' predictions, in shares that depend on the row.

    The shares come from a gate: a softmax of linear functions of the standardised inputs, which
    minimises the mixture's squared error on rows that the experts had not seen.

    Parameters
    ----------
    estimators : list of (str, estimator) pairs
        The experts: any scikit-learn regressors, under distinct names. Each is cloned before it is
        fitted. "drop" in place of an estimator leaves it out.
    specialise : bool, default=False
        Whether to refit experts and gate in turn, each expert on the rows that it suits best, so
        that even identical experts divide the work. Otherwise each is fitted on all rows alike.
    alpha : float, default=1.0
        The L2 penalty on the gate's weights. Larger values blend the experts more evenly.
    max_iter : int, default=10
        The most passes under `specialise`. They end sooner once the held-out loss stops falling.
    cv : int, cross-validation splitter or iterable, default=5
        The inner folds whose held-out answers the gate learns from.
        `specialise` uses three folds of its own.
    categorical_features : array-like of int, str or bool, default=None
        The columns that the gate treats as categories: positions, names or a mask. A DataFrame's
        text and category columns always are.
    random_state : int, RandomState instance or None, default=None
        Seeds the inner folds, and every estimator inside that has no seed of its own.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of estimators
        The members that were not dropped, fitted on all rows.
    named_estimators_ : Bunch
        The same members, by name.
    n_iter_ : int
        The passes that were made, of which the best is kept. 1 without `specialise`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    MixtureOfExpertsClassifier : The same for classes.
    VotingRegressor : Gives a member the same weight on every row.

    Examples
    --------
    Two straight lines learn a V, each taking one arm:

    >>> import numpy as np
    >>> from sklearn.linear_model import LinearRegression
    >>> from workbench.engine import MixtureOfExpertsRegressor
    >>> X = np.linspace(-1, 1, 200).reshape(-1, 1)
    >>> y = np.abs(X[:, 0])
    >>> lines = [("one", LinearRegression()), ("other", LinearRegression())]
    >>> mixture = MixtureOfExpertsRegressor(lines, specialise=True, random_state=0).fit(X, y)
    >>> mixture.predict([[-0.5], [0.8]]).round(1)
    array([0.5, 0.8])
    """
