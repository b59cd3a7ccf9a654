"""A small gradient boosting model that learns a design's answers, and what that costs.

It is scored as the design was. Each fold's model teaches an imitation on that fold's training
rows, so neither has seen the rows on which the imitation is scored.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.engine.boosting.gradient_boosting import (
    GradientBoosting,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from workbench.engine.core.members import to_node
from workbench.engine.core.pool import map_parallel
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS, Dataset, Split
from workbench.evaluation.metrics import METRICS, Scores
from workbench.evaluation.results import by_folds, result_of
from workbench.model.design.directions import by_feature
from workbench.model.export.sql.dialects import Dialect
from workbench.model.export.sql.query import Query, SqlRefusal
from workbench.model.export.sql.scoring import matrix_inputs
from workbench.model.problem.problem import Problem
from workbench.model.training.fold_models import models_by_fold
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Answer, Array, in_parts
from workbench.runtime.errors import listed
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.target_units import TargetUnitsNode
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.nodes.wrappers import ColumnsNode
from workbench.runtime.pipeline import feature_spans, features_of

MOST_ROWS = 50_000
FEWEST_ROWS = 8_000  # a smaller table is filled up with mixtures of its rows
MIXED_SHARE = 0.2  # of a mixture's columns come from a second row
MOST_CELLS = 10_000_000
MOST_FEATURES = 200
LIKELIEST_CLASSES = 3  # each row is learned once for each, weighted by its probability
OVERRULED_SHARE = 0.01  # of the rows; beyond it, a vote's rule says more than its probabilities
ROUNDS = 250
LEAVES = 31
FEWEST_LEAVES = 4
FEWEST_ROUNDS = 30
TOTAL_RATE = 20.0  # the learning rate times the rounds
FASTEST_RATE = 0.4
LEAF_BYTES = 75
TREES_SHARE = 0.4  # of the longest query, as is the next
COLUMNS_SHARE = 0.4


@dataclass(frozen=True, kw_only=True)
class Imitation:
    model: Node
    metric: str
    score: float
    original_score: float  # on the same rows
    original_coverage: float  # the share of those that the design answered
    left_out: list[str]  # the inputs that it does without

    @property
    def cost(self) -> str:
        metric = METRICS[self.metric]
        better = "higher" if metric.higher_is_better else "lower"
        words = (
            f"Its held-out {metric.title_in_sentence} is {metric.show(self.score)}, against "
            f"{metric.show(self.original_score)} for the design itself ({better} is better)."
        )
        if self.original_coverage < 1:
            words += f" It answers every row, and the design only {self.original_coverage:.1%}."
        return f"{words} It does without {listed(self.left_out)}." if self.left_out else words


def imitate(run: Run, dialect: Dialect, *, without: str = "") -> Imitation:
    """`without` is an input to leave out, besides those that SQL is known not to carry."""
    problem = run.problem
    data = problem.data
    features = _carried_features(problem, dialect, without)
    learn = partial(_learn, problem=problem, features=features, dialect=dialect)
    teachers = models_by_fold(run, run.folds)
    folds = list(teachers)

    def held_out_answer(fold: int) -> Answer:
        split = data.outer(fold)
        seen = data.for_split(split)
        model = learn(teachers[fold], seen, split)
        rows = data.rows_of(fold)
        return answer_compiled(model, seen.with_exposure(seen.X[rows], rows))

    def scores(answers: list[Answer]) -> Scores:
        result = result_of(answers, data, folds, problem.positive, quantile=run.scored_quantile)
        return result.scores

    original = scores(by_folds(run.result.answer, data, folds))
    all_features = features_of(problem.inputs)
    kept = {all_features[at].column for at in features}
    return Imitation(
        model=learn(run.model, data, ALL_ROWS),
        metric=run.metric,
        score=scores(map_parallel(held_out_answer, folds))[run.metric],
        original_score=original[run.metric],
        original_coverage=original.get("coverage", 1.0),
        left_out=[name for name in problem.input_names if name not in kept],
    )


def _carried_features(problem: Problem, dialect: Dialect, without: str) -> Array:
    """Those that SQL can carry. If their look-ups are too long, the shortest of them."""
    query = Query(dialect)
    inputs = matrix_inputs(query, problem)
    sizes: dict[int, dict[str, int]] = {}
    for at, feature in enumerate(features_of(problem.inputs)):
        query.forget_size()
        try:
            needed = query.needed_for([inputs[at].sql])
        except SqlRefusal:
            continue
        if feature.column != without:
            sizes[at] = {name: len(query.definitions[name].sql) for name in needed}

    kept = []
    written: dict[str, int] = {}
    room = COLUMNS_SHARE * dialect.most_bytes
    usual_size = room / MOST_FEATURES  # a wide table's columns are chosen later, by their use
    for at in sorted(sizes, key=lambda at: sum(sizes[at].values())):
        size = sum(size for name, size in sizes[at].items() if name not in written)
        if size <= max(room, usual_size):
            kept.append(at)
            written |= sizes[at]
            room -= size
    if not kept:
        raise SqlRefusal("No input is left for an imitation to learn from.")
    return np.sort(kept)


def _learn(
    model: Node, data: Dataset, split: Split, *, problem: Problem, features: Array, dialect: Dialect
) -> Node:
    """A threshold, an exposure or a logarithm is kept, around an imitation of what is inside."""
    wrapper = model if isinstance(model, ThresholdNode | TargetUnitsNode) else None
    teacher = wrapper.members[0] if wrapper else model
    X, weights = _lesson_rows(data, data.training_rows(split), problem)
    answer = in_parts(lambda rows: answer_compiled(teacher, X[rows]), len(X), X.shape[1])
    if data.n_classes:
        rows, y, shares = _class_lessons(answer, follows_labels=wrapper is None)
        X = X[rows]
        weights = weights[rows] * shares
    else:
        y = answer.predictions

    def fitted(columns: Array) -> GradientBoosting:
        booster = _booster(problem, columns, dialect, is_positive=bool(y.min() > 0))
        return booster.fit(X[:, columns], y, sample_weight=weights)

    booster = fitted(features)
    if len(features) > MOST_FEATURES:
        features = np.sort(features[np.argsort(-booster.feature_importances_)[:MOST_FEATURES]])
        booster = fitted(features)
    classes = np.arange(data.n_classes) if data.n_classes else None
    student = ColumnsNode(columns=features, member=to_node(booster, classes))
    return wrapper.with_members([student]) if wrapper else student


def _lesson_rows(data: Dataset, rows: Array, problem: Problem) -> tuple[Array, Array]:
    """The rows that the teacher is asked about, and their weights."""
    random = np.random.default_rng(data.seed)
    most = min(MOST_ROWS, MOST_CELLS // data.X.shape[1])
    if len(rows) > most:
        rows = np.sort(random.choice(rows, most, replace=False))
    n_mixed = max(0, min(FEWEST_ROWS, most, 10 * len(rows)) - len(rows))
    firsts = random.choice(rows, n_mixed)
    seconds = random.choice(rows, n_mixed)
    mixed = data.X[firsts]
    for span in feature_spans(problem.inputs).values():
        is_swapped = random.random(n_mixed) < MIXED_SHARE
        mixed[is_swapped, span] = data.X[seconds[is_swapped], span]
    weights = np.ones(len(data.y)) if data.fit_weights is None else data.fit_weights
    return np.vstack([data.X[rows], mixed]), weights[np.concatenate([rows, firsts])]


def _class_lessons(answer: Answer, *, follows_labels: bool) -> tuple[Array, Array, Array]:
    """Rows, with a class and a weight for each. The log loss is then that against the teacher."""
    shares = answer.values
    labels = answer.predictions
    is_answered = labels != ABSTAIN
    is_overruled = is_answered & (labels != shares.argmax(axis=1))
    if follows_labels and is_overruled.mean() > OVERRULED_SHARE:
        shares = np.where(is_answered[:, None], np.eye(shares.shape[1])[labels], shares)
    classes = np.argsort(-shares, axis=1, kind="stable")[:, :LIKELIEST_CLASSES]
    rows = np.repeat(np.arange(len(shares)), classes.shape[1])
    return rows, classes.ravel(), shares[rows, classes.ravel()]


def _booster(
    problem: Problem, columns: Array, dialect: Dialect, *, is_positive: bool
) -> GradientBoosting:
    data = problem.data
    trees_per_round = data.n_classes if data.n_classes > 2 else 1
    all_leaves = int(TREES_SHARE * dialect.most_bytes) // (LEAF_BYTES * trees_per_round)
    rounds = int(np.clip(all_leaves // LEAVES, FEWEST_ROUNDS, ROUNDS))
    directions = by_feature(problem.directions, problem)
    booster: GradientBoosting = GradientBoostingClassifier()
    if not data.n_classes:
        is_rate = data.exposure is not None and is_positive
        booster = GradientBoostingRegressor(loss="poisson" if is_rate else "squared_error")
    return booster.set_params(
        n_estimators=rounds,
        learning_rate=min(FASTEST_RATE, TOTAL_RATE / rounds),
        max_depth=8,
        max_leaf_nodes=int(np.clip(all_leaves // rounds, FEWEST_LEAVES, LEAVES)),
        min_samples_leaf=10,
        max_features=0.5,
        categorical_features=np.flatnonzero(np.isin(columns, data.categorical)).tolist(),
        monotonic_cst=[directions[at] for at in columns] if directions else None,
        random_state=0,
    )
