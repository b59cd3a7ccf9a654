"""The kinds of model that auto-build tries, and in which order.

The two lists were chosen by what each entry added to a vote, in cross-validation on 23 tables.
`sizing` fits an idea to the table and the time.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

BOOSTER = "gradient_boosting"
NETWORK = "tabular_net"


@dataclass(frozen=True)
class Idea:
    kind: str
    params: dict[str, Any] = field(default_factory=dict)
    derived: bool = False  # whether it reads derived features too
    # A booster's rounds × learning rate against the pilot's, or a network's steps against the best.
    reach: float = 1.0

    def with_params(self, **changes: Any) -> Idea:
        return replace(self, params=self.params | changes)


def _booster(reach: float, *, derived: bool = False, **params: Any) -> Idea:
    return Idea(BOOSTER, params, derived=derived, reach=reach)


def _symmetric(reach: float, *, derived: bool = False, **params: Any) -> Idea:
    usual = {"symmetric": True, "min_samples_leaf": 1, "l2_regularization": 3.0}
    return Idea(BOOSTER, usual | params, derived=derived, reach=reach)


PILOT = _booster(1.0)
DERIVED_PILOT = replace(PILOT, derived=True)
USUAL_NETWORK = Idea(NETWORK)
_DERIVED = _booster(1.0, derived=True, max_features=0.33)
_EXTRA_TREES = Idea("extra_trees", {"max_features": 0.5})
_FOREST = Idea("random_forest", {"max_features": 0.33})
_LEAFY = _booster(0.8, max_depth=12, max_leaf_nodes=100, min_samples_leaf=5, max_features=0.33)
_STURDY_NETWORK = Idea(NETWORK, {"layers": 3, "pieces": 16, "dropout": 0.35, "weight_decay": 1.0})
_SMOOTH_NETWORK = Idea(
    NETWORK,
    {"layers": 1, "pieces": 8, "dropout": 0.35, "weight_decay": 0.1, "learning_rate": 0.024},
)
_GENTLE_NETWORK = Idea(
    NETWORK,
    {"layers": 1, "pieces": 12, "dropout": 0.3, "weight_decay": 0.1, "learning_rate": 0.006},
    reach=2.0,
)
_KEEN_NETWORK = Idea(NETWORK, {"pieces": 64, "dropout": 0.1})

# For a target that the pilot soon overfits.
FOR_NOISY = (
    _symmetric(2.5, derived=True, splitter="random"),
    USUAL_NETWORK,
    _EXTRA_TREES,
    _DERIVED,
    _GENTLE_NETWORK,
    _symmetric(3.0, splitter="random", max_features=1.0),
    _booster(6.0, max_depth=2, max_features=0.25, splitter="random"),
    _FOREST,
    _symmetric(2.0, max_depth=8, max_features=0.25),
    _STURDY_NETWORK,
    _LEAFY,
    _symmetric(5.0, max_depth=4, splitter="random", l2_regularization=10.0),
    replace(USUAL_NETWORK, derived=True),
    _booster(2.0, max_depth=3, min_samples_leaf=5),
)
FOR_CLEAN = (
    _symmetric(2.0),
    USUAL_NETWORK,
    _DERIVED,
    _KEEN_NETWORK,
    _LEAFY,
    _EXTRA_TREES,
    _symmetric(1.5, derived=True, max_depth=8, max_features=0.25),
    replace(_KEEN_NETWORK, derived=True),
    _SMOOTH_NETWORK,
    _symmetric(3.0, splitter="random", max_features=1.0),
    _booster(2.0, max_depth=4, min_samples_leaf=5),
    _FOREST,
)

# The values that a setting may change to.
VARIATIONS: dict[str, dict[str, tuple[Any, ...]]] = {
    BOOSTER: {
        "max_depth": (3, 4, 5, 6, 7, 8),
        "max_features": (0.1, 0.25, 0.33, 0.5, 1.0),
        "subsample": (0.5, 0.65, 0.8, 1.0),
        "min_samples_leaf": (1, 3, 10, 30),
        "l2_regularization": (0.3, 3.0, 10.0, 30.0),
        "splitter": ("best", "random"),
    },
    NETWORK: {
        "units": (64, 128, 192),
        "layers": (1, 2, 3),
        "pieces": (8, 24, 48, 96),
        "dropout": (0.0, 0.1, 0.25, 0.4),
        "weight_decay": (0.03, 0.1, 0.3, 1.0),
        "learning_rate": (0.005, 0.01, 0.02),
    },
}
CHANGES = 2
DERIVED_CHANGE_CHANCE = 0.2
REACH_CHANGES = (0.7, 1.0, 1.5, 2.2)


def varied(idea: Idea, random: np.random.Generator) -> Idea:
    """A neighbour of a booster or a network that did well."""
    choices = VARIATIONS[idea.kind]
    changes = {}
    for name in random.choice(list(choices), size=CHANGES, replace=False).tolist():
        changes[name] = choices[name][random.integers(len(choices[name]))]
    is_flipped = bool(random.random() < DERIVED_CHANGE_CHANCE)
    return replace(
        idea.with_params(**changes),
        derived=idea.derived != is_flipped,
        reach=idea.reach * float(random.choice(REACH_CHANGES)),
    )
