"""XGBoost."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

import numpy as np
import xgboost

from workbench.engine.boosters.conversion import Fork, build_tree, last_double_of
from workbench.engine.boosters.library import AfterRound, Library, Watched
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.trees.layout import Tree, join_trees
from workbench.engine.trees.walk import sum_trees
from workbench.runtime.answer import Array
from workbench.runtime.nodes.trees import TreesNode

OBJECTIVES = {
    "number": ("reg:squarederror", "rmse"),
    "logistic": ("binary:logistic", "error"),
    "softmax": ("multi:softprob", "merror"),
}


def _tree(tree: dict[str, Any]) -> Tree:
    spans = zip(
        tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True
    )
    codes = {node: tree["categories"][start : start + size] for node, start, size in spans}

    def read(at: int) -> Fork | list[float]:
        if tree["left_children"][at] < 0:
            return [tree["split_conditions"][at]]
        # XGBoost sends a value left when, as a float32, it is strictly below the condition.
        below = (
            0.0
            if at in codes
            else last_double_of(
                np.nextafter(np.float32(tree["split_conditions"][at]), np.float32(-np.inf))
            )
        )
        sides = tree["left_children"][at], tree["right_children"][at]
        return Fork(
            tree["split_indices"][at], below, not tree["default_left"][at], *sides, codes.get(at)
        )

    return build_tree(0, read)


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
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _data(self, X: Array, y: Array | None = None, weights: Array | None = None) -> Any:
        types = np.where(np.isin(np.arange(X.shape[1]), self._categorical()), "c", "q").tolist()
        return xgboost.DMatrix(
            X, y, weight=weights, feature_types=types, enable_categorical=True, nthread=1
        )

    def _train(
        self, sample: Sample, rounds: int, threads: int, watched: Watched, after_round: AfterRound
    ) -> TreesNode:
        objective, metric = OBJECTIVES[self._link()]

        class Callback(xgboost.callback.TrainingCallback):
            def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
                return after_round(epoch + 1, [log[metric][-1] for log in evals_log.values()])

        params = {name: getattr(self, name) for name in ("learning_rate", "max_depth", "subsample")}
        params |= {
            "objective": objective,
            "eval_metric": metric,
            "nthread": threads,
            "seed": self._seed(),
            "verbosity": 0,
        }
        params |= {"num_class": sample.n_classes} if sample.n_classes > 2 else {}
        evals = [(self._data(*rows), str(at)) for at, rows in enumerate(watched)]
        data = self._data(sample.X, sample.y, sample.weights)
        self.booster_ = xgboost.train(
            params, data, rounds, evals=evals, verbose_eval=False, callbacks=[Callback()]
        )
        model = json.loads(self.booster_.save_raw("json"))["learner"]["gradient_booster"]["model"]
        start = (
            self.booster_.predict(self._data(sample.X[:1]), output_margin=True)
            .ravel()
            .astype(float)
        )
        node = join_trees(
            [_tree(tree) for tree in model["trees"]],
            self._link(),
            np.zeros(len(start)),
            model["tree_info"],
        )
        # How the starting score is stored differs between releases; one row's margin gives it in all of them.
        return replace(node, base=start - sum_trees(node, sample.X[:1])[0])


class XGBoostClassifier(XGBoost, Classifier):
    pass


class XGBoostRegressor(XGBoost, Regressor):
    pass
