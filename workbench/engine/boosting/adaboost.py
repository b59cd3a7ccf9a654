"""AdaBoost: each round's learner is fitted on weights that favour the rows missed so far."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from workbench.engine.boosting.adaboost_progress import (
    AdaBoostProgress,
    notify_perfect,
    notify_too_weak,
    notify_worn_out,
)
from workbench.engine.boosting.reweighting import (
    R2_LOSSES,
    Quality,
    RoundOutcome,
    judge,
)
from workbench.engine.boosting.row_weights import RowWeights
from workbench.engine.boosting.weak_learners import (
    CopyFitter,
    LearnerFitter,
    TreeFitter,
    default_learner,
    leaf_votes,
    what_is_read,
)
from workbench.engine.core.base import SEED_LIMIT, Classifier, Model, Regressor
from workbench.engine.core.members import answer_of, as_member, to_node
from workbench.engine.core.protocols import ClassWeight, Columns, Inputs, Member, Seed
from workbench.engine.core.sample import Sample, take
from workbench.engine.core.scope import rounds
from workbench.engine.trees.decision_tree import shares_bins
from workbench.engine.trees.layout import as_shares, join_trees
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array, apply_link, in_parts
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.boost import BoostNode, boost_term
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import apply_rule

RESAMPLE_TRIES = 5  # a resampled round may fail by bad luck alone
LEAST_VOTE = 1e-12  # a lone learner whose α is 0 must still be heard


class AdaBoost(Model):
    def _variant(self) -> str:
        """As `reweighting` names them."""
        raise NotImplementedError

    def _members(self) -> list[Member]:
        if self.estimator is None or shares_bins(self.estimator):
            return []
        return [self.estimator]

    def _fit(self, sample: Sample) -> None:
        seeds = np.random.default_rng(self._seed())
        fitter = self._fitter(sample)
        weights = RowWeights(sample)
        progress = AdaBoostProgress(sample, self._variant(), self.n_estimators, weights.logs)
        learners = []
        alphas = []
        errors = []

        for number in rounds(self.n_estimators):
            with as_member(0, watched=number == 0):
                learner, outcome = self._fit_learner(fitter, sample, weights, seeds)
            if outcome.quality is Quality.USELESS and not self._keeps_useless_learner(number):
                notify_worn_out(number)
                break

            weights.update(outcome)
            learners.append(learner)
            alphas.append(outcome.alpha)
            errors.append(outcome.error)
            progress.add(learner, outcome, given=weights.previous_shares, log_weights=weights.logs)

            if outcome.quality is Quality.PERFECT:
                notify_perfect(number)
                break
            if outcome.quality is Quality.USELESS and number == 0:
                notify_too_weak()
                break

        self.estimators_ = learners
        self.estimator_weights_ = np.array(alphas)
        self.estimator_errors_ = np.array(errors)
        self._trees = self._as_one_sum()

    def _fitter(self, sample: Sample) -> LearnerFitter:
        learner = self.estimator
        if learner is None:
            learner = default_learner(sample.n_classes, self.categorical_features)
        if not shares_bins(learner):
            return CopyFitter(learner, sample, variant=self._variant(), resample=self.resample)
        return TreeFitter(
            learner,
            sample,
            categorical=sorted({*self._categorical(), *self._categorical(learner)}),
            variant=self._variant(),
            resample=self.resample,
        )

    def _fit_learner(
        self, fitter: LearnerFitter, sample: Sample, weights: RowWeights, seeds: np.random.Generator
    ) -> tuple[Member, RoundOutcome]:
        for _ in range(RESAMPLE_TRIES if self.resample else 1):
            seed = int(seeds.integers(SEED_LIMIT))
            learner, answer = fitter.fit(weights, seed)
            outcome = judge(self._variant(), answer, sample, weights, self.learning_rate)
            if outcome.quality is not Quality.USELESS:
                break
        return learner, outcome

    def _keeps_useless_learner(self, number: int) -> bool:
        """The first is all there is. A real one's probabilities may help where its labels fail."""
        return number == 0 or self._variant() == "real"

    def _as_one_sum(self) -> Node | None:
        """The votes of our own trees are a sum of leaf values, which one pass can add up."""
        if not self._n_classes or self._members():
            return None
        trees = [learner.tree_ for learner in self.estimators_ if shares_bins(learner)]
        voting_trees = []
        for alpha, tree in zip(self.estimator_weights_, trees, strict=True):
            votes = leaf_votes(self._variant(), tree)
            voting_trees.append(tree._replace(values=alpha * votes))
        return join_trees(voting_trees, "softmax")

    def _median_vote(self) -> VoteNode:
        weights = np.maximum(self.estimator_weights_, LEAST_VOTE)
        return VoteNode(rule="median", weights=weights, n_classes=0)

    def _combine(self, answers: list[Answer]) -> Answer:
        if not self._n_classes:
            return apply_rule(self._median_vote(), answers)
        votes = [boost_term(self._variant(), answer) for answer in answers]
        return apply_link("softmax", np.tensordot(self.estimator_weights_, votes, axes=1))

    def _answer(self, X: Inputs) -> Answer:
        if self._trees is not None:
            return answer_compiled(self._trees, X)
        reads = what_is_read(self._variant())

        def ask(rows: slice) -> Answer:
            part = take(X, rows)
            answers = [answer_of(model, part, self._classes, reads) for model in self.estimators_]
            return self._combine(answers)

        return in_parts(ask, len(X), cells_per_row=len(self.estimators_) * max(1, self._n_classes))

    def _to_node(self) -> Node:
        if self._trees is not None:
            return self._trees
        nodes = [to_node(learner, self._classes) for learner in self.estimators_]
        if not self._n_classes:
            return self._median_vote().with_members(nodes)
        alphas = self.estimator_weights_.copy()
        return BoostNode(algorithm=self._variant(), alphas=alphas, members=tuple(nodes))

    @property
    def feature_importances_(self) -> Array:
        """The learners' importances, weighted by their α."""
        by_learner = [getattr(model, "feature_importances_", None) for model in self.estimators_]
        if all(shares is None for shares in by_learner):
            raise AttributeError("feature_importances_ needs a weak learner that has them.")
        zeros = np.zeros(self.n_features_in_)  # for a round whose resample held only one class
        table = np.array([zeros if shares is None else shares for shares in by_learner])
        return as_shares(self.estimator_weights_ @ table)


class AdaBoostClassifier(AdaBoost, Classifier):
    """AdaBoost for classes: each learner is fitted on weights that favour the rows missed so far.

    A discrete round whose weighted error is e gets α = learning_rate · (ln((1 − e) / e) +
    ln(n_classes − 1)), and the weights of the rows that it missed are multiplied by exp(α).
    Probabilities are the softmax of each class's summed votes, and so are sharper than scikit-
    learn's. To weigh classes, pass `sample_weight`, which sets the starting weights.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The weak learner: any scikit-learn classifier. None is a stump for two classes, and a tree
        of depth 2 + log2(n_classes), rounded up, for more.
    n_estimators : int, default=100
        The most rounds. Boosting ends sooner at a perfect learner or at one that is no better than
        chance, with a warning that says why.
    learning_rate : float, default=1.0
        Multiplies each round's α: both its say in the answer and how far it moves the weights.
    algorithm : {"discrete", "real", "SAMME", "SAMME.R"}, default="discrete"
        "discrete", or "SAMME", boosts the learners' labels. "real", or "SAMME.R", boosts their
        probabilities.
    resample : bool, default=False
        Whether learners get rows drawn by weight, in place of the weights. A learner that takes no
        `sample_weight` always does.
    categorical_features : array-like of int, str or bool, or None, default=None
        For a learner that is one of this package's trees: the columns that hold category codes from
        0 to 254, by position, name or mask. A DataFrame's text and category columns need not be
        listed.
    random_state : int, RandomState instance or None, default=None
        Seeds the resamples and every learner, in place of the learner's own seed.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted learner of each round.
    estimator_weights_ : ndarray of shape (n_rounds,)
        Each round's α.
    estimator_errors_ : ndarray of shape (n_rounds,)
        Each round's weighted share of missed rows.
    feature_importances_ : ndarray of shape (n_features_in_,)
        The learners' importances, weighted by their α. Only if the learners have them.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in the order of the columns of `predict_proba`.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    AdaBoostRegressor : The same for numbers.
    GradientBoostingClassifier : Fits each tree to the gradient of a loss.

    References
    ----------
    .. [1] J. Zhu, H. Zou, S. Rosset and T. Hastie, "Multi-class AdaBoost", Statistics and Its
           Interface 2, 2009.

    Examples
    --------
    The first stump misses three rows of ten, and three stumps together miss none.

    >>> from workbench.engine import AdaBoostClassifier
    >>> X = [[row] for row in range(10)]
    >>> y = [1, 1, 1, 0, 0, 0, 0, 1, 1, 1]
    >>> boosted = AdaBoostClassifier(n_estimators=3).fit(X, y)
    >>> print(boosted.estimator_errors_[0].round(4), boosted.estimator_weights_[0].round(4))
    0.3 0.8473
    >>> boosted.score(X, y)
    1.0
    """

    _choices: ClassVar = {"algorithm": ("discrete", "real", "SAMME", "SAMME.R")}

    def __init__(
        self,
        estimator: Member | None = None,
        *,
        n_estimators: int = 100,
        learning_rate: float = 1.0,
        algorithm: str = "discrete",
        resample: bool = False,
        categorical_features: Columns = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.algorithm = algorithm
        self.resample = resample
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _variant(self) -> str:
        return "discrete" if self.algorithm in ("discrete", "SAMME") else "real"


class AdaBoostRegressor(AdaBoost, Regressor):
    """AdaBoost.R2: each learner is fitted on weights that favour the worst errors so far.

    It predicts the median of the learners' answers, weighted by their α.

    Parameters
    ----------
    estimator : estimator or None, default=None
        The weak learner: any scikit-learn regressor. None is a tree of depth 10, with at least 3
        rows a leaf, whose splits each draw half of the columns.
    n_estimators : int, default=100
        The most rounds. Boosting ends sooner at a perfect learner or at one that is no better than
        chance, with a warning that says why.
    learning_rate : float, default=1.0
        Multiplies each round's α: both its say in the answer and how far it moves the weights.
    loss : {"linear", "square", "exponential"}, default="linear"
        How a row's error, as a share of the round's worst, raises its weight.
    resample : bool, default=False
        Whether learners get rows drawn by weight, in place of the weights. A learner that takes no
        `sample_weight` always does.
    categorical_features : array-like of int, str or bool, or None, default=None
        For a learner that is one of this package's trees: the columns that hold category codes from
        0 to 254, by position, name or mask. A DataFrame's text and category columns need not be
        listed.
    random_state : int, RandomState instance or None, default=None
        Seeds the resamples and every learner, in place of the learner's own seed.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted learner of each round.
    estimator_weights_ : ndarray of shape (n_rounds,)
        Each round's α.
    estimator_errors_ : ndarray of shape (n_rounds,)
        Each round's weighted mean loss.
    feature_importances_ : ndarray of shape (n_features_in_,)
        The learners' importances, weighted by their α. Only if the learners have them.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` was a DataFrame whose column names are all strings.

    See Also
    --------
    AdaBoostClassifier : The same for classes.
    GradientBoostingRegressor : Fits each tree to the gradient of a loss.

    References
    ----------
    .. [1] H. Drucker, "Improving Regressors using Boosting Techniques", ICML, 1997.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from workbench.engine import AdaBoostRegressor
    >>> X, y = make_friedman1(1000, random_state=0)
    >>> boosted = AdaBoostRegressor(n_estimators=30, random_state=0).fit(X[:800], y[:800])
    >>> round(boosted.score(X[800:], y[800:]), 2)
    0.9
    """

    _choices: ClassVar = {"loss": tuple(R2_LOSSES)}

    def __init__(
        self,
        estimator: Member | None = None,
        *,
        n_estimators: int = 100,
        learning_rate: float = 1.0,
        loss: str = "linear",
        resample: bool = False,
        categorical_features: Columns = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.loss = loss
        self.resample = resample
        self.categorical_features = categorical_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _variant(self) -> str:
        return self.loss


class BalancedAdaBoostClassifier(AdaBoostClassifier):
    """The palette's block, which adds `class_weight`.

    That sets only the starting weights, which a long run of deep trees outgrows, so the public
    estimator does not promise it.
    """

    def __init__(
        self,
        estimator: Member | None = None,
        *,
        n_estimators: int = 100,
        learning_rate: float = 1.0,
        algorithm: str = "discrete",
        resample: bool = False,
        class_weight: ClassWeight = None,
        categorical_features: Columns = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.algorithm = algorithm
        self.resample = resample
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.random_state = random_state


BalancedAdaBoostRegressor = AdaBoostRegressor
