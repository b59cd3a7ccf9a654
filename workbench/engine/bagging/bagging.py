"""Bagging: copies of one member, each on its own draw of rows and columns."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from sklearn.base import clone

from workbench.engine.bagging.bag_curve import BagCurve
from workbench.engine.bagging.bags import Bag, BagFitter, CopyFitter, TreeFitter
from workbench.engine.bagging.draws import MEMBER_STREAM, BagDraws, Draw
from workbench.engine.bagging.out_of_bag import LeftOut, score_out_of_bag
from workbench.engine.combining.voting import describe_vote
from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.limits import MOST_COPIES, most_rows_per_bag
from workbench.engine.core.members import answer_of, as_member, to_node
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.protocols import ClassWeight, Inputs, Member, Seed
from workbench.engine.core.sample import Sample, take
from workbench.engine.core.scope import current, report
from workbench.engine.core.validation import count_of
from workbench.engine.trees.decision_tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    shares_bins,
)
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.layout import importances, join_trees, plain_link
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array, in_parts
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.wrappers import ColumnsNode
from workbench.runtime.rules import RULES, apply_rule

# A design's check counts the rows of the whole table, where a fit may see only one fold of them.
FOLD_ALLOWANCE = 10


def _report_draws(draw: Draw, seed: int) -> None:
    scope = current()
    if scope.keeps_history and scope.watched and scope.rows is not None:
        report(BagDraws(draw=draw, seed=seed, rows=scope.rows, checksum=draw.checksum(seed)))


class Bagging(Model):
    def _member(self) -> Member:
        if self.estimator is not None:
            return self.estimator
        return DecisionTreeClassifier() if isinstance(self, Classifier) else DecisionTreeRegressor()

    def _members(self) -> list[Member]:
        return [] if shares_bins(self._member()) else [self._member()]

    def _rule(self) -> str:
        return self.rule

    def _reads(self) -> str:
        return RULES[self._rule()].reads

    def _fit(self, sample: Sample) -> None:
        if self.n_estimators > MOST_COPIES:
            raise ValueError(f"n_estimators may be at most {MOST_COPIES:,}.")
        vote = describe_vote(self, self._rule(), np.ones(self.n_estimators))
        bags = self._fit_bags(sample)

        self.estimators_ = [bag.member for bag in bags]
        self._columns = [bag.columns for bag in bags]
        self._vote = replace(vote, weights=np.ones(len(bags)))
        self._trees = self._as_one_sum()
        if self.oob_score:
            left_out = LeftOut(bags, len(sample))
            predictions = self._vote_on(sample.X, left_out).predictions
            self.oob_score_, self.oob_coverage_ = score_out_of_bag(sample, predictions, left_out)

    def _fit_bags(self, sample: Sample) -> list[Bag]:
        """Fewer than `n_estimators`, if asked to finish early."""
        scope = current()
        seed = self._seed()
        n_bags = min(self.n_estimators, scope.round_limit or self.n_estimators)
        row_draw = self._row_draw(sample)
        _report_draws(row_draw, seed)
        curve = BagCurve(sample, n_bags, self._reads())
        if row_draw.chances is not None:  # the weights are spent on the draw
            sample = replace(sample, weights=None)
        fitter = self._fitter(sample)

        def fit_bag(number: int) -> Bag | None:
            if number and scope.stop.keeping:
                return None
            counts = row_draw.counts(seed, number)
            with as_member(0, watched=number == 0):
                bag = fitter.fit(counts, np.random.default_rng([seed, number, MEMBER_STREAM]))
            curve.add(number, bag, counts)
            return bag

        return [bag for bag in map_parallel(fit_bag, range(n_bags)) if bag is not None]

    def _row_draw(self, sample: Sample) -> Draw:
        n_rows = len(sample)
        most = np.inf if self.bootstrap else n_rows
        count = count_of("max_samples", self.max_samples, n_rows, most=most)
        limit = most_rows_per_bag(FOLD_ALLOWANCE * n_rows, self.n_estimators)
        if count > limit:
            raise UserError(
                f"max_samples may be at most {limit:,} for {self.n_estimators:,} bags "
                f"of {n_rows:,} rows. Give a smaller count, or a share such as 1.0."
            )
        chances = None
        if self.bootstrap and sample.weights is not None:
            # Drawing heavy rows more often matters even to a full tree, which weights hardly move.
            chances = sample.weights / sample.weights.sum()
        return Draw(total=n_rows, count=count, with_replacement=self.bootstrap, chances=chances)

    def _column_draw(self, n_columns: int) -> Draw | None:
        """None if every bag has all columns."""
        count = count_of("max_features", self.max_features, n_columns)
        if count == n_columns and not self.bootstrap_features:
            return None
        return Draw(total=n_columns, count=count, with_replacement=self.bootstrap_features)

    def _fitter(self, sample: Sample) -> BagFitter:
        member = self._member()
        n_columns = sample.X.shape[1]
        column_draw = self._column_draw(n_columns)
        if shares_bins(member):
            categorical = self._categorical(member)
            if member.monotonic_cst is not None:  # it never sees a frame's column names
                member = clone(member).set_params(monotonic_cst=self._directions(sample, member))
            if column_draw is None:
                return TreeFitter(member, sample, categorical)
            # The copies get a matrix, and so must be told which of a frame's columns were text.
            member = clone(member).set_params(categorical_features=categorical)
        elif self._reads() == "values":
            member = with_probabilities(member)
        return CopyFitter(member, sample, column_draw)

    def _grown_trees(self) -> list[Tree] | None:
        """The members' trees, if they are our own and each saw every column."""
        trees = [member.tree_ for member in self.estimators_ if shares_bins(member)]
        if self._columns[0] is not None or len(trees) < len(self.estimators_):
            return None
        return trees

    def _as_one_sum(self) -> Node | None:
        """The mean of trees is a sum of leaf values, which one pass can add up."""
        trees = self._grown_trees()
        if trees is None or self._rule() not in ("soft", "mean"):
            return None
        shares = [tree._replace(values=tree.values / len(trees)) for tree in trees]
        return join_trees(shares, plain_link(self._n_classes))

    def _vote_on(self, X: Inputs, left_out: LeftOut | None = None) -> Answer:
        """With `left_out`, X is the training rows, and members vote on those they never saw."""
        n_members = len(self.estimators_)

        def vote(rows: slice) -> Answer:
            def ask(position: int) -> Answer:
                inputs = take(X, rows, self._columns[position])
                return answer_of(self.estimators_[position], inputs, self._classes, self._reads())

            answers = map_parallel(ask, range(n_members))
            voters = None if left_out is None else left_out.by_bag(rows)
            return apply_rule(self._vote, answers, voters)

        return in_parts(vote, len(X), cells_per_row=n_members * max(1, self._n_classes))

    def _answer(self, X: Inputs) -> Answer:
        if self._trees is not None:
            return answer_compiled(self._trees, X)
        return self._vote_on(X)

    def _to_node(self) -> Node:
        if self._trees is not None:
            return self._trees
        nodes = []
        for member, columns in zip(self.estimators_, self._columns, strict=True):
            node = to_node(member, self._classes)
            nodes.append(node if columns is None else ColumnsNode(columns=columns, member=node))
        return self._vote.with_members(nodes)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the fall in impurity, averaged over the trees."""
        trees = self._grown_trees()
        if trees is None:
            raise AttributeError("feature_importances_ needs tree members that see every column.")
        return importances(trees)


class BaggingClassifier(Bagging, Classifier):
    """Fit copies of a classifier on random draws of rows and columns, and let them vote.

    A bag may lack a rare class. Its member's probabilities are still aligned by class.

    Parameters
    ----------
    estimator : estimator or None, default=None
        Any scikit-learn classifier. None is a fully grown tree. One without `predict_proba` is
        calibrated, if the rule needs probabilities.
    n_estimators : int, default=50
        The number of bags, each with its own copy of `estimator`.
    max_samples : int, float or None, default=1.0
        The rows in each bag: a count, a share, or None for as many as there are.
    max_features : int or float, default=1.0
        The columns that each member sees: a count, or as a float a share.
    bootstrap : bool, default=True
        Whether rows are drawn with replacement. If so, `sample_weight` sets their chances of being
        drawn.
    bootstrap_features : bool, default=False
        Whether columns are drawn with replacement.
    rule : str, default="soft"
        How the members' answers become one. Any rule of `VotingClassifier`, such as "soft" for the
        mean probability or "majority" for the commonest label.
    k : int or None, default=None
        The votes that the rule "k_of_n" needs. None is a majority.
    pos_label : label or None, default=None
        The class that "and", "or" and "k_of_n" count. None is the second of `classes_`.
    fallback : bool, default=False
        Whether "unanimous" answers by majority where it would otherwise predict None.
    oob_score : bool, default=False
        Whether to score each training row by the members whose bags left it out.
    class_weight : dict, "balanced" or None, default=None
        Weights by class label, which multiply `sample_weight`. A class that is not named has 1.
        "balanced" gives every class the same total.
    random_state : int, RandomState instance or None, default=None
        Seeds the bags and every member, in place of the member's own seed.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted members.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity. Only if the members are this package's trees
        and see every column.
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
    BaggingRegressor : The same for numbers.
    RandomForestClassifier : Bagged trees that draw columns at every split.
    VotingClassifier : Describes the rules.

    References
    ----------
    .. [1] L. Breiman, "Bagging Predictors", Machine Learning 24, 1996.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from workbench.engine import BaggingClassifier
    >>> X, y = load_iris(return_X_y=True)
    >>> bagging = BaggingClassifier(GaussianNB(), 20, oob_score=True, random_state=0).fit(X, y)
    >>> round(bagging.oob_score_, 2), bagging.oob_coverage_
    (0.95, 1.0)
    """

    def __init__(
        self,
        estimator: Member | None = None,
        n_estimators: int = 50,
        *,
        max_samples: float | None = 1.0,
        max_features: float = 1.0,
        bootstrap: bool = True,
        bootstrap_features: bool = False,
        rule: str = "soft",
        k: int | None = None,
        pos_label: object = None,
        fallback: bool = False,
        oob_score: bool = False,
        class_weight: ClassWeight = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.bootstrap_features = bootstrap_features
        self.rule = rule
        self.k = k
        self.pos_label = pos_label
        self.fallback = fallback
        self.oob_score = oob_score
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs


class BaggingRegressor(Bagging, Regressor):
    """Fit copies of a regressor on random draws of rows and columns, and average them.

    Parameters
    ----------
    estimator : estimator or None, default=None
        Any scikit-learn regressor. None is a fully grown tree.
    n_estimators : int, default=50
        The number of bags, each with its own copy of `estimator`.
    max_samples : int, float or None, default=1.0
        The rows in each bag: a count, a share, or None for as many as there are.
    max_features : int or float, default=1.0
        The columns that each member sees: a count, or as a float a share.
    bootstrap : bool, default=True
        Whether rows are drawn with replacement. If so, `sample_weight` sets their chances of being
        drawn.
    bootstrap_features : bool, default=False
        Whether columns are drawn with replacement.
    rule : {"mean", "median"}, default="mean"
        How the members' answers become one.
    oob_score : bool, default=False
        Whether to score each training row by the members whose bags left it out.
    random_state : int, RandomState instance or None, default=None
        Seeds the bags and every member, in place of the member's own seed.
    n_jobs : int or None, default=None
        The most threads to use. None and -1 use every core.

    Attributes
    ----------
    estimators_ : list of estimators
        The fitted members.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Each column's share of the fall in impurity. Only if the members are this package's trees
        and see every column.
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
    BaggingClassifier : The same for classes.
    RandomForestRegressor : Bagged trees that draw columns at every split.

    References
    ----------
    .. [1] L. Breiman, "Bagging Predictors", Machine Learning 24, 1996.

    Examples
    --------
    >>> from sklearn.datasets import make_friedman1
    >>> from workbench.engine import BaggingRegressor
    >>> X, y = make_friedman1(1000, random_state=0)
    >>> bagging = BaggingRegressor(rule="median", random_state=0).fit(X[:800], y[:800])
    >>> round(bagging.score(X[800:], y[800:]), 2)
    0.88
    """

    def __init__(
        self,
        estimator: Member | None = None,
        n_estimators: int = 50,
        *,
        max_samples: float | None = 1.0,
        max_features: float = 1.0,
        bootstrap: bool = True,
        bootstrap_features: bool = False,
        rule: str = "mean",
        oob_score: bool = False,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.bootstrap_features = bootstrap_features
        self.rule = rule
        self.oob_score = oob_score
        self.random_state = random_state
        self.n_jobs = n_jobs
