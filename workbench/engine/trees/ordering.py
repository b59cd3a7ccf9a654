"""Making a tree keep its columns' directions, when its values did not come from the grower."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.tree import Tree
from workbench.runtime.answer import Array

LEAST_WEIGHT = 1e-300


class _Beneath(NamedTuple):
    """The leaves beneath a place."""

    lowest: float
    highest: float
    mean: float
    weight: float


def _joined(left: _Beneath, right: _Beneath) -> _Beneath:
    weight = left.weight + right.weight
    return _Beneath(
        lowest=min(left.lowest, right.lowest),
        highest=max(left.highest, right.highest),
        mean=left.mean + (right.mean - left.mean) * (right.weight / weight),
        weight=weight,
    )


def _clipped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _border(lower: _Beneath, upper: _Beneath) -> float:
    """Between the two sides, so that it moves no leaf, or else within their overlap."""
    low, high = sorted((lower.highest, upper.lowest))
    return _clipped((lower.mean + upper.mean) / 2, low, high)


def values_in_order(tree: Tree, values: Array, weights: Array, directions: Array) -> Array:
    """The leaves' values, clipped so that no leaf is out of order with one across a split."""
    children = tree.children.tolist()
    leaf_weights = np.maximum(weights, LEAST_WEIGHT).tolist()
    beneath = {
        ~leaf: _Beneath(lowest=value, highest=value, mean=value, weight=leaf_weights[leaf])
        for leaf, value in enumerate(values.tolist())
    }
    for split in reversed(range(len(children))):  # a child comes after its parent
        left, right = children[split]
        beneath[split] = _joined(beneath[left], beneath[right])

    # A split that sends only gaps to the right puts no numbers in order.
    by_split = np.where(np.isinf(tree.threshold), 0, directions[tree.column]).tolist()
    bounds = dict.fromkeys(beneath, (-math.inf, math.inf))
    for split, direction in enumerate(by_split):
        low, high = bounds[split]
        lower, upper = children[split][::-1] if direction < 0 else children[split]
        if direction:
            border = _clipped(_border(beneath[lower], beneath[upper]), low, high)
            bounds[lower] = (low, border)
            bounds[upper] = (border, high)
        else:
            bounds[lower] = bounds[split]
            bounds[upper] = bounds[split]
    lows, highs = np.transpose([bounds[~leaf] for leaf in range(len(values))])
    return values.clip(lows, highs)
