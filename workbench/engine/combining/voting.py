"""Voting: members answer independently, and a rule combines them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.combining.combiners.vote import LearnedVote, VoteCombiner, checked_weights
from workbench.engine.combining.combiners.voting_rule import VotingRule
from workbench.engine.combining.combiners.weights_for_loss import WeightsForLoss
from workbench.engine.combining.ensemble import DROP, CombiningEnsemble, NamedMembers
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.scope import notify
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.vote import VoteNode

SCIKIT_LEARN_RULES = {"hard": "majority", "soft": "soft"}


def _rule_of(estimator: Any, name: str) -> VotingRule:
    """The named rule, with a classifier's `k`, `pos_label` and `fallback`."""
    classes = getattr(estimator, "classes_", ())
    fallback = bool(getattr(estimator, "fallback", False))
    rule = VotingRule(name=name, n_classes=len(classes), fallback=fallback)
    rule.require_suitable()
    if not rule.counts_positives:
        return rule

    rule = replace(rule, k=estimator.k)
    if estimator.pos_label is None:
        return rule
    labels = estimator.classes_.tolist()
    if estimator.pos_label not in labels:
        raise UserError(f"pos_label is {estimator.pos_label!r}, but the classes are {labels}.")
    return replace(rule, positive=labels.index(estimator.pos_label))


def describe_vote(estimator: Any, rule: str, weights: Array) -> VoteNode:
    """The checked node, as yet without members, for an estimator that votes by `rule`."""
    return _rule_of(estimator, rule).to_node(weights)


class Voting(CombiningEnsemble):
    rule: str
    weights: ArrayLike | None
    _combiner: VoteCombiner

    def _rule_name(self) -> str:
        return self.rule

    def _kept_weights(self) -> ArrayLike | WeightsForLoss:
        """`weights`, less the entries of dropped members."""
        if self.weights is None:
            return "equal"
        if isinstance(self.weights, str | WeightsForLoss):
            return self.weights
        is_kept = [member != DROP for _, member in self._named_members()]
        table = checked_weights(self.weights, n_members=len(is_kept), n_classes=self._n_classes)
        return table[is_kept]

    def _make_combiner(self) -> VoteCombiner:
        members = self._members()
        vote = VoteCombiner(
            rule=_rule_of(self, self._rule_name()),
            n_members=len(members),
            weights=self._kept_weights(),
        )
        vote.require_valid()
        kinds = {type(member) for member in members}
        if vote.rule.name == "score" and len(kinds) > 1:
            notify(
                "Raw scores of different kinds of model are on different scales. "
                "The rule 'borda' is sounder."
            )
        return vote

    def _learn(self, evidence: Evidence | None) -> LearnedVote:
        learned = self._combiner.learn(evidence)
        self.weights_ = learned.node.weights
        return learned


class VotingClassifier(Voting, Classifier):
    """Fit different classifiers on the same rows, and combine their answers by a rule.

    Parameters
    ----------
    estimators : list of (str, estimator) pairs
        The members: any scikit-learn classifiers, under distinct names. Each is cloned before it is
        fitted. "drop" in place of an estimator leaves it out.
        One without `predict_proba` is calibrated, if its probabilities are needed.
    rule : str, default="soft"
        How the answers become one.

        - "soft", "median", "min", "max", "product": that function of the probabilities.
        - "majority": the label with the most votes.
        - "unanimous": the label that all members give, or else None.
        - "and", "or", "k_of_n": for two classes, `pos_label` if all, any or `k` members say so.
        - "score": the mean of the raw decision scores.
        - "borda": each member ranks the classes, and the ranks are added up.
    voting : {"hard", "soft"} or None, default=None
        scikit-learn's names for "majority" and "soft". If given, it overrides `rule`.
    weights : str, array-like or None, default=None
        How much say each member has: a number for each, an array of members × classes, or

        - None, "equal": the same for all.
        - "held_out": by how far its held-out Brier score beats a constant answer's.
        - "greedy": by forward selection, with replacement, on held-out answers.
        - "training_accuracy": by its accuracy on the training rows, which rewards overfitting.
    k : int or None, default=None
        The votes that "k_of_n" needs. None is a majority of the members that have a weight.
    pos_label : label or None, default=None
        The class that "and", "or" and "k_of_n" count. None is the second of `classes_`.
    fallback : bool, default=False
        Whether "unanimous" answers by majority where it would otherwise predict None.
    cv : int, cross-validation splitter or iterable, default=5
        The inner folds whose held-out answers give "held_out" and "greedy" weights.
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
    weights_ : ndarray of shape (n_members,) or (n_members, n_classes)
        The weights as given, or as learned. Learned ones sum to 1.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    VotingRegressor : The same for numbers.
    StackingClassifier : Trains a model to combine the answers.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from workbench.engine import DecisionTreeClassifier, VotingClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> members = [("bayes", GaussianNB()), ("tree", DecisionTreeClassifier(max_depth=3))]
    >>> vote = VotingClassifier(members, weights="held_out", random_state=0).fit(X, y)
    >>> vote.weights_.round(1)
    array([0.5, 0.5])
    >>> vote.predict(X[[0, 50, 100]])
    array([0, 1, 2])
    """

    _choices: ClassVar = {"voting": (None, "hard", "soft")}

    def __init__(
        self,
        estimators: NamedMembers,
        *,
        rule: str = "soft",
        voting: str | None = None,
        weights: ArrayLike | None = None,
        k: int | None = None,
        pos_label: Any = None,
        fallback: bool = False,
        cv: Any = 5,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimators = estimators
        self.rule = rule
        self.voting = voting
        self.weights = weights
        self.k = k
        self.pos_label = pos_label
        self.fallback = fallback
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _rule_name(self) -> str:
        return self.rule if self.voting is None else SCIKIT_LEARN_RULES[self.voting]


class VotingRegressor(Voting, Regressor):
    """Fit different regressors on the same rows, and take the mean or median of their answers.

    Parameters
    ----------
    estimators : list of (str, estimator) pairs
        The members: any scikit-learn regressors, under distinct names. Each is cloned before it is
        fitted. "drop" in place of an estimator leaves it out.
    rule : {"mean", "median"}, default="mean"
        How the answers become one. Both follow the weights.
    weights : str, array-like or None, default=None
        How much say each member has: a number for each, or

        - None, "equal": the same for all.
        - "held_out": by how far its held-out squared error beats that of the target's mean.
        - "greedy": by forward selection, with replacement, on held-out answers.
        - "training_accuracy": as "held_out" but on the training rows, which rewards overfitting.
    cv : int, cross-validation splitter or iterable, default=5
        The inner folds whose held-out answers give "held_out" and "greedy" weights.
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
    weights_ : ndarray of shape (n_members,)
        The weights as given, or as learned. Learned ones sum to 1.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    VotingClassifier : The same for classes.
    StackingRegressor : Trains a model to combine the answers.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import LinearRegression
    >>> from workbench.engine import DecisionTreeRegressor, VotingRegressor
    >>> X, y = load_diabetes(return_X_y=True)
    >>> members = [("line", LinearRegression()), ("tree", DecisionTreeRegressor(max_depth=3))]
    >>> vote = VotingRegressor(members, weights=[3, 1]).fit(X, y)
    >>> round(vote.score(X, y), 2)
    0.54
    """

    def __init__(
        self,
        estimators: NamedMembers,
        *,
        rule: str = "mean",
        weights: ArrayLike | None = None,
        cv: Any = 5,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimators = estimators
        self.rule = rule
        self.weights = weights
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs
