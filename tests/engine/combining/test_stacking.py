import numpy as np
from sklearn import ensemble
from sklearn.base import BaseEstimator, RegressorMixin

from tests.engine.combining.members import MEMBERS, X, Y
from workbench.engine import BaggingRegressor, StackingClassifier, StackingRegressor
from workbench.engine.core.scope import scoped

# What a Spy answers for a row. The last two add up.
UNSEEN = 0
SEEN = 1
OLDER = 2

ORDER = np.arange(60.0)
MARKS = np.arange(60) // 3


class Spy(RegressorMixin, BaseEstimator):
    """Tells whether it was trained on a row's mark, and whether it was on any later one."""

    def fit(self, X, y):
        marks, order = X.T
        assert (np.diff(order) >= 0).all(), "rows must keep their order"
        self.marks_ = marks
        return self

    def predict(self, X):
        is_seen = np.isin(X[:, 0], self.marks_)
        is_older = X[:, 0] < self.marks_.max()
        return np.where(is_seen, SEEN, UNSEEN) + np.where(is_older, OLDER, UNSEEN)


class Witness(RegressorMixin, BaseEstimator):
    """A final model that keeps the answers that it was trained on."""

    def fit(self, X, y):
        self.answers_ = set(X.ravel())
        return self

    def predict(self, X):
        return X[:, 0]


def spying_stack():
    return StackingRegressor([("spy", Spy())], Witness())


def inner_answers():
    stack = spying_stack().fit(np.column_stack([MARKS, ORDER]), ORDER)
    return stack.final_estimator_.answers_


def test_a_stack_is_as_good_as_scikit_learns():
    ours = StackingClassifier(MEMBERS, random_state=0).fit(X[:400], Y[:400])
    theirs = ensemble.StackingClassifier(MEMBERS).fit(X[:400], Y[:400])
    assert ours.score(X[400:], Y[400:]) > theirs.score(X[400:], Y[400:]) - 0.03


def test_inner_folds_keep_a_group_together():
    assert inner_answers() & {SEEN, SEEN + OLDER}
    with scoped(groups=MARKS):
        assert inner_answers() <= {UNSEEN, OLDER}


def test_inner_folds_only_look_back_in_time():
    with scoped(times=MARKS):
        assert inner_answers() == {UNSEEN}


def test_inner_folds_keep_the_copies_of_a_row_in_a_bag_together():
    bagging = BaggingRegressor(spying_stack(), n_estimators=5, random_state=0)
    bagging.fit(np.column_stack([ORDER, ORDER]), ORDER)
    for stack in bagging.estimators_:
        assert stack.final_estimator_.answers_ <= {UNSEEN, OLDER}
