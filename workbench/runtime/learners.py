"""Prediction for the learners that are not trees. Each takes inputs that `prepare` has made dense and scaled."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .answer import Answer, Array, Node, apply_link, from_probabilities

SCALED_LIMIT = 1e6  # keeps squares and exponentials finite, however wild an input is


def prepare(steps: Node, X: Array) -> Array:
    """Fill gaps, mark where they were, scale numbers and give each kept category a column of its own."""
    scaled = X.take(steps["numbers"], axis=1).astype(
        float, copy=False
    )  # changed in place, since it may be large
    gaps = np.isnan(scaled)
    np.copyto(scaled, steps["fill"], where=gaps)
    scaled -= steps["centre"]
    scaled /= steps["scale"]
    np.clip(scaled, -SCALED_LIMIT, SCALED_LIMIT, out=scaled)
    codes = np.nan_to_num(X[:, steps["category_columns"]], nan=-1)
    marks = np.hstack([gaps[:, steps["marked"]], codes == steps["category_codes"]])
    return np.hstack([scaled, marks]) if marks.shape[1] else scaled


def answer_layers(node: Node, Z: Array) -> Answer:
    """A linear model, or with more layers a ReLU network."""
    for depth, (weights, bias) in enumerate(zip(node["weights"], node["biases"])):
        Z = (np.maximum(Z, 0) if depth else Z) @ weights + bias
    return apply_link(node["link"], Z)


def answer_bayes(node: Node, Z: Array) -> Answer:
    fit = [
        ((Z - mean) ** 2 / var + np.log(var)).sum(axis=1)
        for mean, var in zip(node["means"], node["variances"])
    ]
    return apply_link("softmax", node["log_priors"] - np.array(fit).T / 2)


def _squared_distances(Z: Array, stored: Array) -> Iterator[Array]:
    lengths = (stored**2).sum(axis=1)
    step = max(1, 2_000_000 // max(1, len(stored)))
    for start in range(0, len(Z), step):
        part = Z[start : start + step]
        yield np.maximum((part**2).sum(axis=1)[:, None] - 2 * part @ stored.T + lengths, 0)


def poll_neighbours(node: Node, nearest: Array, distances: Array) -> Answer:
    weights = 1 / np.maximum(distances, 1e-3) if node["by_distance"] else np.ones(nearest.shape)
    weights /= weights.sum(axis=1, keepdims=True)
    targets = node["targets"][nearest]
    if not node["n_classes"]:
        return Answer((weights * targets).sum(axis=1, keepdims=True))
    shares = np.array(
        [(weights * (targets == label)).sum(axis=1) for label in range(node["n_classes"])]
    ).T
    return Answer(shares, np.round(shares, 9).argmax(axis=1).astype(np.int32))


def answer_neighbours(node: Node, Z: Array) -> Answer:
    """The stored rows have one more column than Z: a tiny offset that settles equal distances."""
    nearest, distances = [], []
    for squared in _squared_distances(np.pad(Z, ((0, 0), (0, 1))), node["rows"]):
        nearest.append(np.argpartition(squared, node["k"] - 1, axis=1)[:, : node["k"]].copy())
        distances.append(np.sqrt(np.take_along_axis(squared, nearest[-1], axis=1)))
    return poll_neighbours(node, np.concatenate(nearest), np.concatenate(distances))


def answer_kernel(node: Node, Z: Array) -> Answer:
    sums = [
        np.exp(-node["gamma"] * squared) @ node["weights"]
        for squared in _squared_distances(Z, node["rows"])
    ]
    margins = np.concatenate(sums) + node["bias"]
    if (
        "pairs" in node
    ):  # one contest per pair of classes: count the wins, and let margins settle ties
        pairs = node["pairs"]
        wins = (margins >= 0) @ (pairs > 0).astype(float) + (margins < 0) @ (pairs < 0).astype(
            float
        )
        lead = margins @ pairs
        margins = wins + lead / (3 * (np.abs(lead) + 1))
    return apply_link(node["link"], margins)


def calibrate(node: Node, scores: Array) -> Answer:
    return from_probabilities(
        apply_link("softmax", scores * node["slope"] + node["bias"]).values, scores
    )
