"""CatBoost. Categories go in one column each: its own encoding rests on hashed tables that the runtime cannot hold."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any

import catboost
import numpy as np

from workbench.engine.boosters.conversion import Fork, build_tree, last_double_of
from workbench.engine.boosters.library import AfterRound, Library, Watched
from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.sample import Sample
from workbench.engine.learners.prepared import learn_steps
from workbench.engine.trees.layout import Tree, join_trees
from workbench.runtime.answer import Array
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.trees import TreesNode

OBJECTIVES = {
    "number": ("RMSE", "RMSE"),
    "logistic": ("Logloss", "Accuracy"),
    "softmax": ("MultiClass", "Accuracy"),
}


class CatBoost(Library):
    def __init__(
        self,
        *,
        n_estimators: int = 500,
        learning_rate: float = 0.06,
        max_depth: int = 6,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _data(self, X: Array) -> Array:
        steps = self.steps_
        return np.hstack(
            [X[:, steps.numbers], X[:, steps.category_columns] == steps.category_codes],
            dtype=np.float32,
        )

    def _tree(self, tree: dict[str, Any], outputs: int, scale: float) -> Tree:
        """An oblivious tree asks the same question all along a level; the answers are the bits of its leaf's number."""
        splits, values, numbers = (
            tree["splits"] or [],
            np.reshape(tree["leaf_values"], (-1, outputs)) * scale,
            self.steps_.numbers,
        )
        questions: list[tuple[int, float, list[int] | None]] = []
        for split in splits:
            at = split["float_feature_index"] - len(numbers)
            if at < 0:
                questions.append((numbers[at], last_double_of(split["border"]), None))
            else:
                questions.append(
                    (self.steps_.category_columns[at], 0.0, [self.steps_.category_codes[at]])
                )

        def read(node: tuple[int, int]) -> Any:
            depth, leaf = node
            if depth == len(splits):
                return values[leaf]
            column, threshold, codes = questions[depth]
            return Fork(
                column, threshold, False, (depth + 1, leaf), (depth + 1, leaf | 1 << depth), codes
            )

        return build_tree((0, 0), read)

    def _train(
        self, sample: Sample, rounds: int, threads: int, watched: Watched, after_round: AfterRound
    ) -> TreesNode | ConstantNode:
        objective, metric = OBJECTIVES[self._link()]
        self.steps_ = learn_steps(sample.X, self._categorical())
        data = self._data(sample.X)
        if (
            np.ptp(sample.y) == 0 or not np.ptp(np.nan_to_num(data, nan=-3e38), axis=0).any()
        ):  # CatBoost refuses both
            return ConstantNode(values=sample.prior(), has_classes=sample.classes is not None)

        class Callback:
            def after_iteration(self, info: Any) -> bool:
                found = [
                    log[metric][-1]
                    for name, log in sorted(info.metrics.items())
                    if name.startswith("validation")
                ]
                return not after_round(
                    info.iteration, [1 - value if sample.n_classes else value for value in found]
                )

        params = {
            "iterations": rounds,
            "learning_rate": self.learning_rate,
            "depth": self.max_depth,
            "random_seed": self._seed(),
        }
        params |= {
            "loss_function": objective,
            "eval_metric": metric,
            "thread_count": threads,
            "use_best_model": False,
        }
        self.booster_ = catboost.CatBoost(
            params | {"allow_writing_files": False, "logging_level": "Silent"}
        )
        evals = [(self._data(X), y) for X, y in watched] or None
        self.booster_.fit(
            data, sample.y, sample_weight=sample.weights, eval_set=evals, callbacks=[Callback()]
        )
        with tempfile.TemporaryDirectory() as folder:
            self.booster_.save_model(str(path := Path(folder, "model.json")), format="json")
            model = json.loads(path.read_bytes())
        scale, start = model["scale_and_bias"]
        return join_trees(
            [self._tree(tree, len(start), scale) for tree in model["oblivious_trees"]],
            self._link(),
            np.array(start),
        )


class CatBoostClassifier(CatBoost, Classifier):
    pass


class CatBoostRegressor(CatBoost, Regressor):
    pass
