"""LightGBM."""

from __future__ import annotations

from typing import Any

import lightgbm
import numpy as np

from workbench.engine.boosters.conversion import Fork, build_tree
from workbench.engine.boosters.library import AfterRound, Library, Watched
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.trees.layout import join_trees
from workbench.runtime.nodes.trees import TreesNode

OBJECTIVES = {
    "number": ("regression", "rmse"),
    "logistic": ("binary", "binary_error"),
    "softmax": ("multiclass", "multi_error"),
}


def _read(node: dict[str, Any]) -> Fork | list[float]:
    if "leaf_value" in node:
        return [node["leaf_value"]]
    column, threshold, sides = (
        node["split_feature"],
        node["threshold"],
        (node["left_child"], node["right_child"]),
    )
    if node["decision_type"] == "==":
        return Fork(
            column,
            0,
            True,
            *sides,
            set(range(256)).difference(map(int, str(threshold).split("||"))),
        )
    # In a column that had no gaps in training, LightGBM reads a gap as 0.
    return Fork(
        column,
        threshold,
        not node["default_left"] if node["missing_type"] == "NaN" else threshold < 0,
        *sides,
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
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _train(
        self, sample: Sample, rounds: int, threads: int, watched: Watched, after_round: AfterRound
    ) -> TreesNode:
        objective, metric = OBJECTIVES[self._link()]
        outputs = sample.n_classes if sample.n_classes > 2 else 1
        params = {
            name: getattr(self, name)
            for name in ("learning_rate", "max_leaf_nodes", "min_samples_leaf", "subsample")
        }
        params |= {
            "objective": objective,
            "metric": metric,
            "num_class": outputs,
            "max_depth": self.max_depth or -1,
        }
        params |= {"subsample_freq": 1, "seed": self._seed(), "num_threads": threads, "verbose": -1}
        params |= {"deterministic": True, "force_col_wise": True}
        data = lightgbm.Dataset(
            sample.X,
            sample.y,
            weight=sample.weights,
            categorical_feature=self._categorical(),
            params=params,
        )
        booster = lightgbm.Booster(params, data)
        for at, (X, y) in enumerate(watched):
            booster.add_valid(data.create_valid(X, y), str(at))
        for number in range(1, rounds + 1):
            exhausted = booster.update()
            if after_round(number, [result[2] for result in booster.eval_valid()]) or exhausted:
                break
        self.booster_ = booster.free_dataset()
        trees = [
            build_tree(tree["tree_structure"], _read) for tree in booster.dump_model()["tree_info"]
        ]
        return join_trees(
            trees, self._link(), np.zeros(outputs), [at % outputs for at in range(len(trees))]
        )


class LightGBMClassifier(LightGBM, Classifier):
    pass


class LightGBMRegressor(LightGBM, Regressor):
    pass
