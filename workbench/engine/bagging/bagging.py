"""Bagging: copies of one member, each on its own draw of rows and columns."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import r2_score

from workbench.engine.combining.voting import describe_vote
from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.calibration import with_probabilities
from workbench.engine.core.curve import Curve
from workbench.engine.core.limits import MOST_COPIES, most_rows_per_bag
from workbench.engine.core.members import (
    answer_of,
    as_member,
    fit_member,
    on_columns,
    reseeded,
    to_node,
)
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.sample import Sample, take
from workbench.engine.core.scope import current, notify, scoped
from workbench.engine.core.validation import count_of
from workbench.engine.trees.decision_tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    shares_bins,
)
from workbench.engine.trees.layout import importances, join_trees
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import ABSTAIN, Answer, Array, in_parts
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.wrappers import ColumnsNode
from workbench.runtime.rules import RULES, apply_rule


class Bag(NamedTuple):
    member: Any
    columns: Array | None
    left_out: Array  # one bit per row


class BagCurve:
    """Adds bags to the live curve in their own order, whichever thread finishes first."""

    def __init__(self, sample: Sample, total: int, reads: str) -> None:
        self.curve, self.classes, self.reads = Curve(sample, total), sample.classes, reads
        self.lock, self.shown = threading.Lock(), 0
        self.waiting: dict[int, tuple[Array, Array]] = {}
        self.total: Any = 0
        self.unseen_total: Any = 0
        self.unseen_count: Any = 0

    def add(self, number: int, bag: Bag, counts: Array) -> None:
        if not self.curve.active:
            return
        answer = answer_of(bag.member, take(self.curve.X, None, bag.columns), self.classes)
        said = (
            np.eye(answer.values.shape[1])[answer.predictions]
            if self.reads == "labels"
            else answer.values
        )
        with self.lock:
            self.waiting[number] = said, counts[self.curve.rows] == 0
            while self.shown in self.waiting:
                said, unseen = self.waiting.pop(self.shown)
                self.shown += 1
                self.total += said
                self.unseen_total += said[: len(unseen)] * unseen[:, None]
                self.unseen_count += unseen.astype(int)
                mean = self.unseen_total / np.maximum(self.unseen_count, 1)[:, None]
                out_of_bag = self.curve.error(mean, np.flatnonzero(self.unseen_count))
                self.curve.show(self.shown, self.total / self.shown, out_of_bag=out_of_bag)


class Bagging(Model):
    def _member(self) -> Any:
        default = DecisionTreeClassifier if isinstance(self, Classifier) else DecisionTreeRegressor
        return default() if self.estimator is None else self.estimator

    def _columns_per_bag(self, columns: int) -> int | None:
        """None if every bag has all columns."""
        count = count_of("max_features", self.max_features, columns)
        return count if count < columns or self.bootstrap_features else None

    def _rule(self) -> str:
        return self.rule

    def _members(self) -> list[Any]:
        return [] if shares_bins(self._member()) else [self._member()]

    def _bag_fitter(
        self, sample: Sample
    ) -> Callable[[Array, np.random.Generator], tuple[Any, Array | None]]:
        """A function from how often each row was drawn to a fitted member and its columns."""
        member, width = self._member(), sample.X.shape[1]
        per_bag = self._columns_per_bag(width)
        if shares_bins(member) and per_bag is None:
            grower = member._grower(sample, self._categorical(member))

            def grow(counts: Array, draws: np.random.Generator) -> tuple[Any, None]:
                weights = counts if sample.weights is None else counts * sample.weights
                seed = int(draws.integers(2**31))
                if weights.any():
                    tree = grower.grow(weights, seed, counts)
                else:
                    tree = grower.grow(sample.full_weights, seed)
                return member._holding(tree, sample), None

            return grow
        if shares_bins(member):
            member = on_columns(member, range(width)).set_params(
                categorical_features=self._categorical(member)
            )
        elif RULES[self._rule()].reads == "values":
            member = with_probabilities(member)

        def fit(counts: Array, draws: np.random.Generator) -> tuple[Any, Array | None]:
            seed, rows = int(draws.integers(2**31)), np.repeat(np.arange(len(sample)), counts)
            if per_bag is None:
                return fit_member(reseeded(member, seed), sample, rows, seed), None
            columns = np.sort(draws.choice(width, per_bag, replace=self.bootstrap_features))
            narrow, named = replace(sample, X=take(sample.X, None, columns)), current().features
            with scoped(features=tuple(named[at] for at in columns) if named else ()):
                return fit_member(
                    reseeded(on_columns(member, columns), seed), narrow, rows, seed
                ), columns

        return fit

    def _rows_per_bag(self, rows: int) -> int:
        drawn = count_of("max_samples", self.max_samples, rows, np.inf if self.bootstrap else rows)
        # Looser than a design's check, which counts the whole table where this may see one fold.
        most = most_rows_per_bag(10 * rows, self.n_estimators)
        if drawn > most:
            raise UserError(
                f"max_samples may be at most {most:,} for {self.n_estimators:,} bags "
                f"of {rows:,} rows. Give a smaller count, or a share such as 1.0."
            )
        return drawn

    def _fit(self, sample: Sample) -> None:
        if self.n_estimators > MOST_COPIES:
            raise ValueError(f"n_estimators may be at most {MOST_COPIES:,}.")
        describe_vote(self, self._rule(), np.ones(self.n_estimators))
        scope, rows, seed = current(), len(sample), self._seed()
        drawn = self._rows_per_bag(rows)
        total = min(self.n_estimators, scope.round_limit or self.n_estimators)
        # Drawing heavy rows more often matters even to a full tree, which a weight hardly moves.
        chances = (
            sample.weights / sample.weights.sum()
            if self.bootstrap and sample.weights is not None
            else None
        )
        fit, curve = (
            self._bag_fitter(sample if chances is None else replace(sample, weights=None)),
            BagCurve(sample, total, RULES[self._rule()].reads),
        )

        def fill_bag(number: int) -> Bag | None:
            if number and scope.stop.keeping:
                return None
            row_draws, draws = (
                np.random.default_rng([seed, number, purpose]) for purpose in range(2)
            )
            counts = np.bincount(
                row_draws.choice(rows, drawn, replace=self.bootstrap, p=chances), minlength=rows
            )
            with as_member(0, watched=number == 0):
                bag = Bag(*fit(counts, draws), np.packbits(counts == 0))
            curve.add(number, bag, counts)
            return bag

        bags = [bag for bag in map_parallel(fill_bag, range(total)) if bag is not None]
        self.estimators_ = [bag.member for bag in bags]
        self._columns = [bag.columns for bag in bags]
        vote = describe_vote(self, self._rule(), np.ones(self.n_estimators))
        self._vote = replace(vote, weights=np.ones(len(bags)))
        self._trees = None
        if (
            shares_bins(self._member())
            and bags[0].columns is None
            and self._rule() in ("soft", "mean")
        ):
            trees = [m.tree_._replace(values=m.tree_.values / len(bags)) for m in self.estimators_]
            self._trees = join_trees(trees, "probability" if sample.n_classes else "number")
        if self.oob_score:
            self._score_out_of_bag(sample, np.array([bag.left_out for bag in bags]))

    def _vote_on(self, X: Any, present: Callable[[slice], Array | None] = lambda _: None) -> Answer:
        def vote(rows: slice) -> Answer:
            def ask(at: int) -> Answer:
                inputs = take(X, rows, self._columns[at])
                return answer_of(
                    self.estimators_[at], inputs, self._classes, RULES[self._rule()].reads
                )

            return apply_rule(
                self._vote, map_parallel(ask, range(len(self.estimators_))), present(rows)
            )

        return in_parts(vote, len(X), len(self.estimators_) * max(1, self._n_classes))

    def _score_out_of_bag(self, sample: Sample, left_out: Array) -> None:
        def present(part: slice) -> Array:
            rows = np.arange(*part.indices(len(sample)))
            return (left_out[:, rows >> 3] >> (7 - rows % 8).astype(np.uint8)) & 1 == 1

        predicted = self._vote_on(sample.X, present).predictions
        covered = np.unpackbits(np.bitwise_or.reduce(left_out), count=len(sample)) == 1
        if sample.n_classes:
            covered &= predicted != ABSTAIN
        self.oob_coverage_, self.oob_score_ = float(covered.mean()), np.nan
        if covered.sum() < 2:
            notify(
                "Too few rows were left out of a bag for an out-of-bag score. Draw fewer rows, or with replacement."
            )
            return
        actual, predicted = sample.y[covered], predicted[covered]
        self.oob_score_ = float(
            np.mean(actual == predicted) if sample.n_classes else r2_score(actual, predicted)
        )
        if current().watched:
            name = "accuracy" if sample.n_classes else "R²"
            notify(
                f"The out-of-bag {name} is {self.oob_score_:.3f}, on the {self.oob_coverage_:.0%} of rows it covers."
            )

    def _answer(self, X: Any) -> Answer:
        return self._vote_on(X) if self._trees is None else answer_compiled(self._trees, X)

    def _to_node(self) -> Node:
        if self._trees is not None:
            return self._trees
        members = [to_node(member, self._classes) for member in self.estimators_]
        if self._columns[0] is not None:
            pairs = zip(members, self._columns, strict=True)
            members = [
                ColumnsNode(columns=columns, member=member)
                for member, columns in pairs
                if columns is not None
            ]
        return self._vote.with_members(members)

    @property
    def feature_importances_(self) -> Array:
        if self._columns[0] is not None or not shares_bins(self._member()):
            raise AttributeError("feature_importances_ needs tree members that see every column.")
        return importances([member.tree_ for member in self.estimators_])


class BaggingClassifier(Bagging, Classifier):
    """Fits copies of `estimator` (by default a full tree) on random rows and columns.

    `rule`, `k`, `pos_label` and `fallback` are as in VotingClassifier; the other parameters are scikit-learn's.
    With `oob_score`, `oob_score_` covers the share `oob_coverage_` of rows that were ever left out.
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 50,
        *,
        max_samples: float | None = 1.0,
        max_features: float = 1.0,
        bootstrap: bool = True,
        bootstrap_features: bool = False,
        rule: str = "soft",
        k: int | None = None,
        pos_label: Any = None,
        fallback: bool = False,
        oob_score: bool = False,
        class_weight: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())


class BaggingRegressor(Bagging, Regressor):
    """The regression twin of BaggingClassifier. `rule` is "mean" or "median"."""

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 50,
        *,
        max_samples: float | None = 1.0,
        max_features: float = 1.0,
        bootstrap: bool = True,
        bootstrap_features: bool = False,
        rule: str = "mean",
        oob_score: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self._store(locals())
