"""Stacking: a final model learns from the members' out-of-fold answers."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sklearn.base import BaseEstimator

from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.combining.combiners.stack import LearnedStack, StackCombiner
from workbench.engine.combining.ensemble import CombiningEnsemble, NamedMembers
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.members import reseeded


class Stacking(CombiningEnsemble):
    _combiner: StackCombiner

    def __init__(
        self,
        estimators: NamedMembers,
        final_estimator: BaseEstimator | None = None,
        *,
        cv: Any = 5,
        passthrough: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimators = estimators
        self.final_estimator = final_estimator
        self.cv = cv
        self.passthrough = passthrough
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _make_combiner(self) -> StackCombiner:
        return StackCombiner(
            final_estimator=self.final_estimator, passthrough=bool(self.passthrough)
        )

    def _learn(self, evidence: Evidence | None) -> LearnedStack:
        stack = self._combiner
        if self.final_estimator is not None and self.random_state is not None:
            seeded = reseeded(self.final_estimator, self._seed(), only_unset=True)
            stack = replace(stack, final_estimator=seeded)
        learned = stack.learn(evidence)
        self.final_estimator_ = learned.final_model
        return learned


class StackingClassifier(Stacking, Classifier):
    """Train a final classifier on the probabilities that other classifiers give.

    The final model learns from answers on rows that the members had not seen, so it does not come
    to trust a member that has memorised its rows. It gets a column for each member and class, or
    with two classes one for each member.

    Parameters
    ----------
    estimators : list of (str, estimator) pairs
        The members: any scikit-learn classifiers, under distinct names. Each is cloned before it is
        fitted. "drop" in place of an estimator leaves it out.
        One without `predict_proba` is calibrated, if its probabilities are needed.
    final_estimator : classifier or None, default=None
        The model that learns from the members' answers. None is a logistic regression.
    cv : int, cross-validation splitter or iterable, default=5
        The inner folds whose held-out answers the final model learns from.
    passthrough : bool, default=False
        Whether the final model sees the columns of `X` too, ahead of the members' answers.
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
    final_estimator_ : estimator
        The fitted final model.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    StackingRegressor : The same for numbers.
    VotingClassifier : Combines by a fixed rule, which needs fewer rows and fits.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from workbench.engine import DecisionTreeClassifier, StackingClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> members = [("bayes", GaussianNB()), ("tree", DecisionTreeClassifier(max_depth=3))]
    >>> stack = StackingClassifier(members, random_state=0).fit(X, y)
    >>> stack.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    >>> stack.final_estimator_.n_features_in_
    6
    """


class StackingRegressor(Stacking, Regressor):
    """Train a final regressor on the predictions of other regressors.

    The final model learns from answers on rows that the members had not seen, so it does not come
    to trust a member that has memorised its rows. It gets a column for each member.

    Parameters
    ----------
    estimators : list of (str, estimator) pairs
        The members: any scikit-learn regressors, under distinct names. Each is cloned before it is
        fitted. "drop" in place of an estimator leaves it out.
    final_estimator : regressor or None, default=None
        The model that learns from the members' answers. None is a ridge regression.
    cv : int, cross-validation splitter or iterable, default=5
        The inner folds whose held-out answers the final model learns from.
    passthrough : bool, default=False
        Whether the final model sees the columns of `X` too, ahead of the members' answers.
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
    final_estimator_ : estimator
        The fitted final model.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    StackingClassifier : The same for classes.
    VotingRegressor : Combines by a fixed rule, which needs fewer rows and fits.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import LinearRegression
    >>> from workbench.engine import DecisionTreeRegressor, StackingRegressor
    >>> X, y = load_diabetes(return_X_y=True)
    >>> members = [("line", LinearRegression()), ("tree", DecisionTreeRegressor(max_depth=3))]
    >>> stack = StackingRegressor(members, random_state=0).fit(X, y)
    >>> round(stack.score(X, y), 1)
    0.5
    """
