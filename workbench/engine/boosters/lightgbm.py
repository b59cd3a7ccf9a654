"""LightGBM."""

from __future__ import annotations

from typing import Any

import lightgbm
import numpy as np

from workbench.engine.boosters.conversion import Fork, LeafValues, build_tree, with_rows_counted
from workbench.engine.boosters.library import Library, Objective, Schedule
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.trees.layout import join_trees
from workbench.runtime.answer import PlainRecord
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.trees import CATEGORY_CODES

OBJECTIVES = {
    "number": Objective(loss="regression", metric="rmse"),
    "logistic": Objective(loss="binary", metric="binary_error"),
    "softmax": Objective(loss="multiclass", metric="multi_error"),
}
ANY_DEPTH = -1


def _read(place: PlainRecord) -> Fork[PlainRecord] | LeafValues:
    if "leaf_value" in place:
        return [place["leaf_value"]]
    if place["decision_type"] == "==":
        left_codes = {int(code) for code in str(place["threshold"]).split("||")}
        return Fork(
            column=place["split_feature"],
            left=place["left_child"],
            right=place["right_child"],
            gap_right=True,
            right_codes=set(range(CATEGORY_CODES)) - left_codes,
        )
    if place["missing_type"] == "NaN":
        gap_right = not place["default_left"]
    else:  # the column had no gaps in training, so LightGBM reads a gap as 0
        gap_right = place["threshold"] < 0
    return Fork(
        column=place["split_feature"],
        left=place["left_child"],
        right=place["right_child"],
        gap_right=gap_right,
        threshold=place["threshold"],
    )


class LightGBM(Library):
    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_leaf_nodes: int = 31,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        subsample: float = 1.0,
        class_weight: Any = None,
        categorical_features: Any = None,
        monotonic_cst: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_leaf_nodes = max_leaf_nodes
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.subsample = subsample
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state

    def _train(self, sample: Sample, schedule: Schedule) -> TreesNode:
        objective = OBJECTIVES[self._link()]
        n_outputs = sample.n_classes if sample.n_classes > 2 else 1
        params = {
            "learning_rate": self.learning_rate,
            "max_leaf_nodes": self.max_leaf_nodes,
            "max_depth": self.max_depth or ANY_DEPTH,
            "min_samples_leaf": self.min_samples_leaf,
            "subsample": self.subsample,
            "subsample_freq": 1,
            "objective": objective.loss,
            "metric": objective.metric,
            "num_class": n_outputs,
            "seed": self._seed(),
            "num_threads": schedule.threads,
            "verbose": -1,
            "deterministic": True,
            "force_col_wise": True,
        }
        directions = self._directions(sample)
        if directions is not None:
            params["monotone_constraints"] = directions.tolist()
        data = lightgbm.Dataset(
            sample.X,
            sample.y,
            weight=sample.weights,
            categorical_feature=self._categorical(),
            params=params,
        )
        booster = lightgbm.Booster(params, data)
        for position, rows in enumerate(schedule.watched):
            booster.add_valid(data.create_valid(rows.X, rows.y, rows.weights), str(position))
        for number in range(1, schedule.rounds + 1):
            is_exhausted = booster.update()
            errors = [evaluation[2] for evaluation in booster.eval_valid()]
            should_stop = schedule.after_round(number, errors)
            if should_stop or is_exhausted:
                break
        self.booster_ = booster.free_dataset()

        dumped = booster.dump_model()["tree_info"]
        trees = [build_tree(tree["tree_structure"], _read) for tree in dumped]
        outputs = [position % n_outputs for position in range(len(trees))]
        return join_trees(
            with_rows_counted(trees, sample),
            self._link(),
            base=np.zeros(n_outputs),
            outputs=outputs,
        )


class LightGBMClassifier(LightGBM, Classifier):
    """LightGBM on the log loss."""


class LightGBMRegressor(LightGBM, Regressor):
    """LightGBM on the squared error."""
