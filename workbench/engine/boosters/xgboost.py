"""XGBoost."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

import numpy as np
import xgboost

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
from workbench.engine.trees.layout import Tree, join_trees
from workbench.engine.trees.walk import sum_trees
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.nodes.trees import TreesNode

OBJECTIVES = {
    "number": Objective(loss="reg:squarederror", metric="rmse"),
    "logistic": Objective(loss="binary:logistic", metric="error"),
    "softmax": Objective(loss="multi:softprob", metric="merror"),
}


def _threshold_of(condition: float) -> float:
    """XGBoost sends a value left when, as a float32, it is strictly below the condition."""
    last_single = np.nextafter(np.float32(condition), np.float32(-np.inf))
    return last_double_of(float(last_single))


def _convert_tree(tree: PlainRecord) -> Tree:
    spans = zip(
        tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True
    )
    right_codes = {place: tree["categories"][start : start + size] for place, start, size in spans}

    def read(place: int) -> Fork[int] | LeafValues:
        condition = tree["split_conditions"][place]
        if tree["left_children"][place] < 0:
            return [condition]  # a leaf keeps its value there
        return Fork(
            column=tree["split_indices"][place],
            left=tree["left_children"][place],
            right=tree["right_children"][place],
            gap_right=not tree["default_left"][place],
            threshold=0.0 if place in right_codes else _threshold_of(condition),
            right_codes=right_codes.get(place),
        )

    return build_tree(0, read)


class _RoundCallback(xgboost.callback.TrainingCallback):
    def __init__(self, schedule: Schedule, metric: str) -> None:
        super().__init__()
        self.schedule = schedule
        self.metric = metric

    def after_iteration(self, model: xgboost.Booster, epoch: int, evals_log: PlainRecord) -> bool:
        errors = [log[self.metric][-1] for log in evals_log.values()]
        return self.schedule.after_round(epoch + 1, errors)


class XGBoost(Library):
    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int = 6,
        subsample: float = 1.0,
        class_weight: Any = None,
        categorical_features: Any = None,
        monotonic_cst: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.subsample = subsample
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state

    def _data(
        self, X: Array, y: Array | None = None, weights: Array | None = None
    ) -> xgboost.DMatrix:
        is_category = np.isin(np.arange(X.shape[1]), self._categorical())
        types = np.where(is_category, "c", "q").tolist()
        return xgboost.DMatrix(
            X, y, weight=weights, feature_types=types, enable_categorical=True, nthread=1
        )

    def _train(self, sample: Sample, schedule: Schedule) -> TreesNode:
        objective = OBJECTIVES[self._link()]
        params = {
            "learning_rate": self.learning_rate,
            "max_depth": self.max_depth,
            "subsample": self.subsample,
            "objective": objective.loss,
            "eval_metric": objective.metric,
            "nthread": schedule.threads,
            "seed": self._seed(),
            "verbosity": 0,
        }
        if sample.n_classes > 2:
            params["num_class"] = sample.n_classes
        directions = self._directions(sample)
        if directions is not None:
            params["monotone_constraints"] = tuple(directions.tolist())
        watched = [
            (self._data(rows.X, rows.y, rows.weights), str(position))
            for position, rows in enumerate(schedule.watched)
        ]
        self.booster_ = xgboost.train(
            params,
            self._data(sample.X, sample.y, sample.weights),
            num_boost_round=schedule.rounds,
            evals=watched,
            verbose_eval=False,
            callbacks=[_RoundCallback(schedule, objective.metric)],
        )
        return self._convert(sample)

    def _convert(self, sample: Sample) -> TreesNode:
        saved = json.loads(self.booster_.save_raw("json"))
        model = saved["learner"]["gradient_booster"]["model"]
        trees = with_rows_counted([_convert_tree(tree) for tree in model["trees"]], sample)
        # Releases store the starting score differently, but one row's margin gives it in them all.
        first_row = sample.X[:1]
        margin = self.booster_.predict(self._data(first_row), output_margin=True)
        margin = margin.ravel().astype(float)
        node = join_trees(
            trees, self._link(), base=np.zeros(len(margin)), outputs=model["tree_info"]
        )
        return replace(node, base=margin - sum_trees(node, first_row)[0])


class XGBoostClassifier(XGBoost, Classifier):
    """XGBoost on the log loss."""


class XGBoostRegressor(XGBoost, Regressor):
    """XGBoost on the squared error."""
