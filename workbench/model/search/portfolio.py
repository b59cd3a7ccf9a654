"""The models that auto-build tries, cheap and promising ones first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from workbench.model.design.blocks.spec import Size
from workbench.model.design.design import Block
from workbench.model.problem.tasks import CLASSES

PILOT_RATE, PILOT_DEPTH = 0.1, 6
SMALL, KERNEL_ROWS = 3_000, 8_000


def openers() -> list[Block]:
    """The first is finished whatever the budget."""
    return [Block("tree", {"max_depth": 4, "min_samples_leaf": 10}), Block("linear")]


def pilot() -> Block:
    """Its early stopping shows how much boosting the table can take, which sizes all that follow."""
    return Block(
        "gradient_boosting", {"n_estimators": 600, "learning_rate": PILOT_RATE, "max_features": 0.5}
    )


def _boost(pilot_rounds: float, depth: int, most: int, **params: Any) -> Block:
    """A fixed number of rounds lets every row train. Shallow or random trees need more of them."""
    effort = (
        pilot_rounds
        * PILOT_RATE
        * (PILOT_DEPTH / depth) ** 1.2
        * (2.2 if params.get("splitter") == "random" else 1.3)
    )
    rate = float(np.clip(effort / most, 0.02, 0.15))
    rounds = int(np.clip(effort / rate, 50, 2 * most))
    fixed = {
        "n_estimators": rounds,
        "learning_rate": round(rate, 3),
        "max_depth": depth,
        "early_stopping": False,
    }
    return Block("gradient_boosting", fixed | params)


def candidates(
    task: str, size: Size, pilot_rounds: float, seed: int, best_depth: Callable[[], int]
) -> Iterator[Block]:
    """Without end: after a fixed list come random draws, near the depth that has boosted best so far."""
    smooth = (
        pilot_rounds < 80
    )  # little boosting helped, so the target is noisy and leaves should be large
    leaf = max(2, min(20, size.rows // 300)) if smooth else 1
    trees = {
        "n_estimators": 200 if size.rows < SMALL else 120 if size.rows < 10_000 else 60,
        "min_samples_leaf": leaf,
    }
    boost = partial(
        _boost, pilot_rounds, most=150 if size.classes > 2 else 400 if size.rows < 10_000 else 600
    )
    yield boost(4 if smooth else 9, max_features=0.5, **({} if smooth else {"max_leaf_nodes": 60}))
    yield boost(3 if smooth else 4, splitter="random", max_features=0.33, min_samples_leaf=3)
    yield Block(
        "extra_trees", trees | {"max_features": 0.5 if task != CLASSES or smooth else "sqrt"}
    )
    yield Block("linear", {"C": 0.05} if task == CLASSES else {"alpha": 100.0})
    if task != CLASSES:
        yield boost(5 if smooth else 9, loss="huber", max_features=0.5)
    yield boost(3 if smooth else 5, max_features=0.25, subsample=0.6, min_samples_leaf=5)
    yield Block("knn", {"n_neighbors": 40 if smooth else 8, "weights": "distance"})
    yield Block("random_forest", trees)
    yield boost(6 if smooth else 10, splitter="random", max_features=0.75)
    if size.rows <= KERNEL_ROWS:
        yield Block("svm", {"C": 1.0 if smooth else 4.0})
        yield Block(
            "neural_net",
            {"hidden_layer_sizes": (64, 32), "alpha": 0.3 if smooth else 0.01, "max_iter": 100},
        )
    draws = np.random.default_rng(seed)
    while True:
        params: dict[str, Any] = {
            "max_features": float(draws.choice([0.1, 0.25, 0.33, 0.5, 0.75])),
            "subsample": float(draws.choice([0.5, 0.7, 0.9])),
            "min_samples_leaf": int(draws.choice([2, 5, 10, 20])),
            "l2_regularization": float(draws.choice([0.3, 3, 20])),
            "splitter": str(draws.choice(["best", "random"])),
        }
        yield boost(int(np.clip(best_depth() + draws.integers(-2, 3), 2, 12)), **params)
