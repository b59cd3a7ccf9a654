"""The learners that are not trees. Each sits in a PreparedNode, so its inputs have no gaps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Optional

import numpy as np

from ..answer import LINKS, Answer, Array, apply_link
from ..array_types import FLOAT_DTYPES, INTEGER_DTYPES, ArrayOf, Matrix, Vector
from .node import Node, TreeSummer, require, require_class_count

DISTANCES_AT_ONCE = 2_000_000
LEAST_DISTANCE = 1e-3  # so that an identical row gets a finite weight
SHARE_DECIMALS = 9  # shares that differ only by rounding are a tie, which the first class wins

Targets = Annotated[np.ndarray, ArrayOf(FLOAT_DTYPES + INTEGER_DTYPES, dimensions=(1,))]


@dataclass(frozen=True, eq=False)
class LayersNode(Node):
    """A linear model, or with more layers a ReLU network."""

    kind = "layers"

    weights: tuple[Matrix, ...]  # per layer: inputs × outputs
    biases: tuple[Vector, ...]
    link: str

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        signal = X @ self.weights[0] + self.biases[0]
        for weights, bias in zip(self.weights[1:], self.biases[1:]):
            signal = np.maximum(signal, 0) @ weights + bias
        return apply_link(self.link, signal)

    def check(self) -> None:
        require(self.link in LINKS, "a network's link")
        require(len(self.weights) == len(self.biases) > 0, "the number of layers")


@dataclass(frozen=True, eq=False)
class BayesNode(Node):
    """Gaussian naive Bayes."""

    kind = "bayes"

    log_priors: Vector
    means: Matrix  # classes × inputs
    variances: Matrix

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        deviances = [
            ((X - mean) ** 2 / variance + np.log(variance)).sum(axis=1)
            for mean, variance in zip(self.means, self.variances)
        ]
        return apply_link("softmax", self.log_priors - np.array(deviances).T / 2)


def _squared_distances(X: Array, stored: Array) -> Iterator[Array]:
    """From the rows of X to the stored rows, some rows of X at a time."""
    stored_lengths = (stored**2).sum(axis=1)
    step = max(1, DISTANCES_AT_ONCE // max(1, len(stored)))
    for start in range(0, len(X), step):
        part = X[start : start + step]
        lengths = (part**2).sum(axis=1)[:, None]
        yield np.maximum(lengths - 2 * part @ stored.T + stored_lengths, 0)


@dataclass(frozen=True, eq=False)
class NeighboursNode(Node):
    """Polls the `k` nearest training rows."""

    kind = "neighbours"
    holds_training_rows = True

    rows: Matrix  # with one more column than the inputs: a tiny offset that settles equal distances
    targets: Targets  # class positions, or numbers
    k: int
    n_classes: int  # 0 for numbers
    by_distance: bool
    row_weights: Optional[Vector] = None  # each training row's say in a poll

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        nearest = []
        distances = []
        for squared in _squared_distances(self.as_queries(X), self.rows):
            # The copy lets go of the whole partition.
            chosen = np.argpartition(squared, self.k - 1, axis=1)[:, : self.k].copy()
            nearest.append(chosen)
            distances.append(np.sqrt(np.take_along_axis(squared, chosen, axis=1)))
        return self.poll(np.concatenate(nearest), np.concatenate(distances))

    def check(self) -> None:
        require_class_count(self.n_classes)
        require(1 <= self.k <= len(self.rows) == len(self.targets), "the number of neighbours")
        if self.row_weights is not None:
            require(len(self.row_weights) == len(self.rows), "the neighbours' weights")

    @staticmethod
    def as_queries(X: Array) -> Array:
        """X with an offset of 0, so that it can be compared with `rows`."""
        return np.pad(X, ((0, 0), (0, 1)))

    def poll(self, nearest: Array, distances: Array) -> Answer:
        """The answer, given each query's neighbours as positions in `rows`."""
        if self.by_distance:
            weights = 1 / np.maximum(distances, LEAST_DISTANCE)
        else:
            weights = np.ones(nearest.shape)
        if self.row_weights is not None:
            weights *= self.row_weights[nearest]
        weights /= weights.sum(axis=1, keepdims=True)
        targets = self.targets[nearest]
        if not self.n_classes:
            return Answer((weights * targets).sum(axis=1, keepdims=True))
        by_class = [
            np.where(targets == label, weights, 0).sum(axis=1) for label in range(self.n_classes)
        ]
        shares = np.array(by_class).T
        labels = np.round(shares, SHARE_DECIMALS).argmax(axis=1)
        return Answer(shares, labels.astype(np.int32))


def _contest_scores(margins: Array, pairs: Array) -> Array:
    """Each class's wins against the others, plus up to a third of a win to settle ties."""
    is_first = (pairs > 0).astype(float)
    is_second = (pairs < 0).astype(float)
    wins = (margins >= 0) @ is_first + (margins < 0) @ is_second
    lead = margins @ pairs
    return wins + lead / (3 * (np.abs(lead) + 1))


@dataclass(frozen=True, eq=False)
class KernelNode(Node):
    """A support vector machine with the RBF kernel."""

    kind = "kernel"
    holds_training_rows = True

    rows: Matrix  # the support vectors
    gamma: float
    weights: Matrix  # support vectors × margins
    bias: Vector
    link: str
    # With more than two classes, each margin is a contest between two, marked 1 and -1 here.
    pairs: Optional[Matrix] = None

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        sums = [
            np.exp(-self.gamma * squared) @ self.weights
            for squared in _squared_distances(X, self.rows)
        ]
        margins = np.concatenate(sums) + self.bias
        if self.pairs is None:
            return apply_link(self.link, margins)
        return apply_link(self.link, _contest_scores(margins, self.pairs))

    def check(self) -> None:
        require(self.link in LINKS, "a kernel's link")
