"""Taking a model's arrays out of it and putting them back, as storing an export needs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from .answer import Array


def map_leaves(state: Any, is_leaf: Callable[[Any], bool], change: Callable[[Any], Any]) -> Any:
    if is_leaf(state):
        return change(state)
    if isinstance(state, dict):
        return {key: map_leaves(value, is_leaf, change) for key, value in state.items()}
    if isinstance(state, (list, tuple)):
        return [map_leaves(value, is_leaf, change) for value in state]
    return state.item() if isinstance(state, np.generic) else state


def replace_arrays(state: Any, change: Callable[[Array], Any]) -> Any:
    return map_leaves(state, lambda x: isinstance(x, np.ndarray), lambda x: {"$array": change(x)})


def restore_arrays(state: Any, change: Callable[[Any], Array]) -> Any:
    return map_leaves(state, lambda x: isinstance(x, dict) and "$array" in x, lambda x: change(x["$array"]))
