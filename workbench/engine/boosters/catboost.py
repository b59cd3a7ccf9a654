"""CatBoost.

Each category gets a column of its own, because CatBoost's encoding of them rests on hashed tables
that the runtime cannot hold.
"""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import catboost
import numpy as np

from workbench.engine.boosters.conversion import (
    Fork,
    LeafValues,
    build_tree,
    last_double_of,
    with_rows_counted,
)
from workbench.engine.boosters.library import Library, Objective, Schedule
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import learn_steps
from workbench.engine.trees.layout import Tree, join_trees
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.prepared import Preparation
from workbench.runtime.nodes.trees import TreesNode

OBJECTIVES = {
    "number": Objective(loss="RMSE", metric="RMSE"),
    "logistic": Objective(loss="Logloss", metric="Accuracy"),
    "softmax": Objective(loss="MultiClass", metric="Accuracy"),
}
BELOW_ANY_VALUE = -3e38  # nearly the lowest float32


class _Question(NamedTuple):
    column: int
    threshold: float = 0.0
    right_codes: list[int] | None = None


class _Place(NamedTuple):
    depth: int
    answers: int  # one bit per level so far; at the bottom, this is the leaf's number


def _question_of(split: PlainRecord, steps: Preparation) -> _Question:
    """CatBoost saw the columns of numbers, and then a column for each category."""
    position = split["float_feature_index"]
    if position < len(steps.numbers):
        return _Question(steps.numbers[position], threshold=last_double_of(split["border"]))
    category = position - len(steps.numbers)
    return _Question(steps.category_columns[category], right_codes=[steps.category_codes[category]])


def _convert_tree(questions: list[_Question], leaf_values: Array) -> Tree:
    """An oblivious tree asks the same question all along a level."""

    def read(place: _Place) -> Fork[_Place] | LeafValues:
        if place.depth == len(questions):
            return leaf_values[place.answers]
        question = questions[place.depth]
        return Fork(
            column=question.column,
            left=_Place(place.depth + 1, place.answers),
            right=_Place(place.depth + 1, place.answers | (1 << place.depth)),
            gap_right=False,
            threshold=question.threshold,
            right_codes=question.right_codes,
        )

    return build_tree(_Place(depth=0, answers=0), read)


def _has_nothing_to_learn(X: Array, y: Array) -> bool:
    """CatBoost refuses a constant target, and inputs that are all constant."""
    if np.ptp(y) == 0:
        return True
    return not np.ptp(np.nan_to_num(X, nan=BELOW_ANY_VALUE), axis=0).any()


class _RoundCallback:
    def __init__(self, schedule: Schedule, metric: str) -> None:
        self.schedule = schedule
        self.metric = metric

    def after_iteration(self, info: SimpleNamespace) -> bool:
        """Returns whether to go on."""
        watched = sorted(name for name in info.metrics if name.startswith("validation"))
        errors = [info.metrics[name][self.metric][-1] for name in watched]
        if self.metric == "Accuracy":
            errors = [1 - accuracy for accuracy in errors]
        return not self.schedule.after_round(info.iteration, errors)


class CatBoost(Library):
    def __init__(
        self,
        *,
        n_estimators: int = 500,
        learning_rate: float = 0.06,
        max_depth: int = 6,
        class_weight: Any = None,
        categorical_features: Any = None,
        monotonic_cst: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state

    def _data(self, X: Array) -> Array:
        numbers = X[:, self.steps_.numbers]
        categories = X[:, self.steps_.category_columns] == self.steps_.category_codes
        return np.hstack([numbers, categories], dtype=np.float32)

    def _train(self, sample: Sample, schedule: Schedule) -> TreesNode | ConstantNode:
        self.steps_ = learn_steps(sample.X, self._categorical())
        data = self._data(sample.X)
        if _has_nothing_to_learn(data, sample.y):
            return ConstantNode(values=sample.prior(), has_classes=sample.n_classes > 0)

        objective = OBJECTIVES[self._link()]
        params = {
            "iterations": schedule.rounds,
            "learning_rate": self.learning_rate,
            "depth": self.max_depth,
            "random_seed": self._seed(),
            "loss_function": objective.loss,
            "eval_metric": objective.metric,
            "thread_count": schedule.threads,
            "use_best_model": False,
            "allow_writing_files": False,
            "logging_level": "Silent",
        }
        directions = self._directions(sample)
        if directions is not None:  # its columns for categories come last, and have none
            params["monotone_constraints"] = directions[self.steps_.numbers].tolist()
        watched = [
            catboost.Pool(self._data(rows.X), rows.y, weight=rows.weights)
            for rows in schedule.watched
        ]
        self.booster_ = catboost.CatBoost(params)
        self.booster_.fit(
            data,
            sample.y,
            sample_weight=sample.weights,
            eval_set=watched or None,
            callbacks=[_RoundCallback(schedule, objective.metric)],
        )
        return self._convert(sample)

    def _convert(self, sample: Sample) -> TreesNode:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.json")
            self.booster_.save_model(str(path), format="json")
            model = json.loads(path.read_bytes())
        scale, base = model["scale_and_bias"]
        trees = []
        for tree in model["oblivious_trees"]:
            questions = [_question_of(split, self.steps_) for split in tree["splits"] or []]
            leaf_values = np.reshape(tree["leaf_values"], (-1, len(base))) * scale
            trees.append(_convert_tree(questions, leaf_values))
        return join_trees(with_rows_counted(trees, sample), self._link(), base=np.array(base))


class CatBoostClassifier(CatBoost, Classifier):
    """CatBoost on the log loss."""


class CatBoostRegressor(CatBoost, Regressor):
    """CatBoost on the squared error."""
