"""A network whose first step turns each column into a few learned numbers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import LINKS, Answer, Array, apply_link, in_parts
from ..array_types import Matrix, Vector
from .node import Node, TreeSummer, require

# A column's slots are one for each knot, and then these two.
GAP_SLOT = 0
UNSEEN_SLOT = 1
EXTRA_SLOTS = 2


@dataclass(frozen=True, eq=False)
class Knots:
    """The values of one column that have an embedding of their own."""

    values: Vector  # rising
    is_category: bool

    def place(self, cells: Array) -> Array:
        """Each cell's slot. A number between two knots gets a fraction, and one beyond the last."""
        n_knots = len(self.values)
        if not n_knots:
            return np.full(len(cells), float(GAP_SLOT))
        places = np.interp(cells, self.values, np.arange(n_knots))
        if self.is_category:
            places[~np.isin(cells, self.values)] = n_knots + UNSEEN_SLOT
        places[np.isnan(cells)] = n_knots + GAP_SLOT
        return places


def slots_of(knots: tuple[Knots, ...], X: Array) -> tuple[Array, Array]:
    """For each cell, the lower of the two slots that it lies between, and the upper one's share."""
    slots = np.empty(X.shape, dtype=np.uint32)
    shares = np.empty(X.shape, dtype=np.float32)
    first_slot = 0
    for column, own in enumerate(knots):
        places = own.place(X[:, column])
        slots[:, column] = first_slot + np.floor(places)
        shares[:, column] = places - np.floor(places)
        first_slot += len(own.values) + EXTRA_SLOTS
    return slots, shares


def smooth_ramp(signal: Array) -> Array:
    """Shaped like SiLU, without its slow exponential."""
    return signal * (0.5 + 0.5 * signal / np.sqrt(1 + signal * signal))


@dataclass(frozen=True, eq=False)
class EmbeddedNode(Node):
    kind = "embedded"

    knots: tuple[Knots, ...]  # per column
    table: Matrix  # slots × embedding, with a spare row at the end
    weights: tuple[Matrix, ...]  # per layer: inputs × outputs
    biases: tuple[Vector, ...]
    link: str

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        cells_per_row = 4 * max(len(weights) for weights in self.weights)
        return in_parts(lambda rows: self._answer_part(X[rows]), len(X), cells_per_row)

    def _answer_part(self, X: Array) -> Answer:
        slots, shares = slots_of(self.knots, X)
        # In float64, so that a row's answer does not depend on the rows beside it.
        table = self.table.astype(float)
        low = table[slots]
        embedded = low + shares[:, :, None] * (table[slots + 1] - low)
        signal = embedded.reshape(len(X), -1) @ self.weights[0] + self.biases[0]
        for weights, bias in zip(self.weights[1:], self.biases[1:]):
            signal = smooth_ramp(signal) @ weights + bias
        return apply_link(self.link, signal)

    def check(self) -> None:
        require(self.link in LINKS, "a network's link")
        require(len(self.weights) == len(self.biases) > 0, "the number of layers")
        n_slots = sum(len(own.values) + EXTRA_SLOTS for own in self.knots)
        require(len(self.table) == n_slots + 1, "the number of embeddings")
        require(len(self.weights[0]) == len(self.knots) * self.table.shape[1], "a network's inputs")
