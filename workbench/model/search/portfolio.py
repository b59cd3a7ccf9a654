"""The models that auto-build tries, cheap and promising ones first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.model.design.blocks.spec import Size
from workbench.model.design.design import Block
from workbench.model.problem.problem import Problem
from workbench.model.problem.tasks import CLASSES
from workbench.model.training.metric_choice import scored_quantile

PILOT_RATE = 0.1
PILOT_DEPTH = 6
NOISY_ROUNDS = 80  # if the pilot kept fewer, the target is noisy and leaves should be large

SMALL_ROWS = 3_000
KERNEL_ROWS = 8_000  # the most for a kernel machine or a network
LARGE_ROWS = 10_000

LOSS_BY_METRIC = {
    "poisson_deviance": "poisson",
    "gamma_deviance": "gamma",
    "tweedie_deviance": "tweedie",
}


@dataclass(frozen=True)
class BoosterLoss:
    """The boosters' loss, where the chosen metric has one of its own."""

    loss: str | None = None
    quantile: float | None = None

    def applied_to(self, block: Block) -> Block | None:
        """None for a block that cannot predict the quantile, since it would pull the mix off it."""
        is_booster = block.kind == "gradient_boosting"
        if self.quantile is not None and not is_booster:
            return None
        if self.quantile is not None:
            return block.with_params(loss="quantile", quantile=self.quantile)
        if self.loss is None or not is_booster or "loss" in block.params:
            return block
        return block.with_params(loss=self.loss)


def booster_loss_for(problem: Problem) -> BoosterLoss:
    chosen = problem.setup.metric
    if quantile := scored_quantile(problem):
        return BoosterLoss(quantile=quantile)
    if problem.leading_metric(chosen) != chosen or problem.setup.log_target:
        return BoosterLoss()
    return BoosterLoss(loss=LOSS_BY_METRIC.get(chosen))


def openers(booster_loss: BoosterLoss) -> list[Block]:
    """The first is finished whatever the budget."""
    if booster_loss.quantile is not None:
        return [Block("gradient_boosting", {"n_estimators": 20, "learning_rate": 0.3})]
    return [Block("tree", {"max_depth": 4, "min_samples_leaf": 10}), Block("linear")]


def pilot() -> Block:
    """Its early stopping shows how much boosting the table can take, which sizes all the rest."""
    params = {"n_estimators": 600, "learning_rate": PILOT_RATE, "max_features": 0.5}
    return Block("gradient_boosting", params)


@dataclass(frozen=True, kw_only=True)
class Portfolio:
    """The candidates for one table, once the pilot has been tried on it."""

    task: str
    size: Size
    pilot_rounds: float

    def candidates(self, *, seed: int, best_depth: Callable[[], int]) -> Iterator[Block]:
        """Without end: after a fixed list, random draws near the depth that has boosted best."""
        yield from self._fixed_list()
        random = np.random.default_rng(seed)
        while True:
            params: dict[str, Any] = {
                "max_features": float(random.choice([0.1, 0.25, 0.33, 0.5, 0.75])),
                "subsample": float(random.choice([0.5, 0.7, 0.9])),
                "min_samples_leaf": int(random.choice([2, 5, 10, 20])),
                "l2_regularization": float(random.choice([0.3, 3, 20])),
                "splitter": str(random.choice(["best", "random"])),
            }
            depth = best_depth() + random.integers(-2, 3)
            yield self._boost(depth=int(np.clip(depth, 2, 12)), **params)

    @property
    def _is_noisy(self) -> bool:
        return self.pilot_rounds < NOISY_ROUNDS

    def _fixed_list(self) -> Iterator[Block]:
        noisy = self._is_noisy
        has_classes = self.task == CLASSES
        if noisy:
            yield self._boost(depth=4, max_features=0.5)
        else:
            yield self._boost(depth=9, max_features=0.5, max_leaf_nodes=60)
        yield self._boost(
            depth=3 if noisy else 4, splitter="random", max_features=0.33, min_samples_leaf=3
        )
        yield self._forest("extra_trees", max_features="sqrt" if has_classes and not noisy else 0.5)
        yield Block("linear", {"C": 0.05} if has_classes else {"alpha": 100.0})
        if not has_classes:
            yield self._boost(depth=5 if noisy else 9, loss="huber", max_features=0.5)
        yield self._boost(
            depth=3 if noisy else 5, max_features=0.25, subsample=0.6, min_samples_leaf=5
        )
        yield Block("knn", {"n_neighbors": 40 if noisy else 8, "weights": "distance"})
        yield self._forest("random_forest")
        yield self._boost(depth=6 if noisy else 10, splitter="random", max_features=0.75)
        if self.size.rows <= KERNEL_ROWS:
            yield Block("svm", {"C": 1.0 if noisy else 4.0})
            alpha = 0.3 if noisy else 0.01
            network = {"hidden_layer_sizes": (64, 32), "alpha": alpha, "max_iter": 100}
            yield Block("neural_net", network)

    def _forest(self, kind: str, **params: Any) -> Block:
        rows = self.size.rows
        if rows < SMALL_ROWS:
            n_trees = 200
        elif rows < LARGE_ROWS:
            n_trees = 120
        else:
            n_trees = 60
        leaf_rows = int(np.clip(rows // 300, 2, 20)) if self._is_noisy else 1
        return Block(kind, {"n_estimators": n_trees, "min_samples_leaf": leaf_rows, **params})

    def _boost(self, *, depth: int, **params: Any) -> Block:
        """A fixed number of rounds lets every row train. Shallow or random trees need more."""
        for_depth = (PILOT_DEPTH / depth) ** 1.2
        for_splitter = 2.2 if params.get("splitter") == "random" else 1.3
        rounds_times_rate = self.pilot_rounds * PILOT_RATE * for_depth * for_splitter

        usual_rounds = self._usual_rounds()
        rate = float(np.clip(rounds_times_rate / usual_rounds, 0.02, 0.15))
        rounds = int(np.clip(rounds_times_rate / rate, 50, 2 * usual_rounds))
        fixed = {
            "n_estimators": rounds,
            "learning_rate": round(rate, 3),
            "max_depth": depth,
            "early_stopping": False,
        }
        return Block("gradient_boosting", fixed | params)

    def _usual_rounds(self) -> int:
        if self.size.classes > 2:  # each round grows a tree for every class
            return 150
        return 400 if self.size.rows < LARGE_ROWS else 600
