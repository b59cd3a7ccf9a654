"""Each column's knots, and how its embedding starts out and learns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.learners.tabular_net.kernels import EMBEDDING, NO_PARENT, Slots
from workbench.runtime.answer import Array
from workbench.runtime.nodes.embedded import EXTRA_SLOTS, GAP_SLOT, Knots

MOST_ROWS = 30_000  # that a number's knots are placed by
TAIL_QUANTILES = (0.01, 0.99)  # knots too, so that one far value does not flatten a whole piece
START_SIZE = 0.3
WAVE_FREQUENCY = 9.0  # in radians over all of a column's rows
SOFT_LIMIT = 3.0  # standard deviations, towards which far values are drawn in
NUMBER_PACE = 1.6
CATEGORY_PACE = 2.0
ROWS_FOR_HALF_PACE = 20  # Adam takes steps of one size, so a rare category would learn its noise


class _ColumnStart(NamedTuple):
    steps: Array
    parent: Array  # within the column
    order: Array
    paces: Array


class EmbeddingStart(NamedTuple):
    slots: Slots
    steps: Array
    paces: Array  # per slot


def _thinned(cells: Array) -> Array:
    if len(cells) <= MOST_ROWS:
        return cells
    return cells[np.random.default_rng(0).integers(len(cells), size=MOST_ROWS)]


def learn_knots(X: Array, categorical: Sequence[int], pieces: int) -> tuple[Knots, ...]:
    quantiles = np.append(np.linspace(0, 1, pieces + 1), TAIL_QUANTILES)
    knots = []
    for column in range(X.shape[1]):
        is_category = column in categorical
        cells = X[:, column] if is_category else _thinned(X[:, column])
        cells = cells[~np.isnan(cells)]
        values = np.unique(cells)
        if not is_category and len(values) > pieces + 1:
            values = np.unique(np.quantile(cells, quantiles, method="nearest"))
        knots.append(Knots(values=values, is_category=is_category))
    return tuple(knots)


def start_embedding(
    X: Array, knots: Sequence[Knots], random: np.random.Generator
) -> EmbeddingStart:
    starts = [_start_column(X[:, column], own, random) for column, own in enumerate(knots)]
    columns = []
    parents = []
    orders = []
    first_slot = 0
    for column, start in enumerate(starts):
        columns.append(np.full(len(start.steps), column))
        parents.append(np.where(start.parent == NO_PARENT, NO_PARENT, first_slot + start.parent))
        orders.append(first_slot + start.order)
        first_slot += len(start.steps)
    slots = Slots(
        column=np.concatenate(columns, dtype=np.int64),
        parent=np.concatenate(parents, dtype=np.int64),
        order=np.concatenate(orders, dtype=np.int64),
    )
    return EmbeddingStart(
        slots=slots,
        steps=np.concatenate([start.steps for start in starts]),
        paces=np.concatenate([start.paces for start in starts]),
    )


def _start_column(cells: Array, knots: Knots, random: np.random.Generator) -> _ColumnStart:
    """Every slot starts as a category's does. A number's knots are then chained together."""
    if not knots.is_category:
        cells = _thinned(cells)
    n_knots = len(knots.values)
    n_slots = n_knots + EXTRA_SLOTS
    counts = np.bincount(knots.place(cells).astype(int), minlength=n_slots)
    trust = counts / (counts + ROWS_FOR_HALF_PACE)
    start = _ColumnStart(
        steps=START_SIZE * trust[:, None] * random.normal(size=(n_slots, EMBEDDING)),
        parent=np.full(n_slots, NO_PARENT),
        order=np.arange(n_slots),
        paces=CATEGORY_PACE * trust,
    )
    if knots.is_category or not n_knots:
        return start

    ordered = np.sort(cells[~np.isnan(cells)])
    rows_below = np.searchsorted(ordered, knots.values, side="left")
    rows_up_to = np.searchsorted(ordered, knots.values, side="right")
    ranks = (rows_below + rows_up_to) / 2 / len(ordered)
    table = _lines_and_waves(_standardised(knots.values, ordered), ranks, random)

    # From the median outwards, so that neither end of the column is special.
    middle = int(np.abs(ranks - 0.5).argmin())
    offsets = np.arange(n_knots) - middle
    parent = np.arange(n_knots) - np.sign(offsets)
    start.steps[:n_knots] = table - table[parent]
    start.steps[middle] = table[middle]
    start.parent[:n_knots] = np.where(offsets, parent, NO_PARENT)
    start.parent[n_knots + GAP_SLOT] = middle  # so that a gap never seen is taken as the median
    start.order[:n_knots] = np.argsort(np.abs(offsets), kind="stable")
    start.paces[:n_knots] = NUMBER_PACE / np.sqrt(n_knots)
    return start


def _standardised(values: Array, cells: Array) -> Array:
    size = np.abs(cells).max() or 1.0  # or squares might overflow
    shrunk = cells / size
    scores = (values / size - shrunk.mean()) / (shrunk.std() or 1.0)
    return scores / np.sqrt(1 + (scores / SOFT_LIMIT) ** 2)


def _lines_and_waves(scores: Array, ranks: Array, random: np.random.Generator) -> Array:
    """Knots × embedding. The waves let the first layer tell stretches of the column apart."""
    table = np.outer(scores, random.normal(size=EMBEDDING))
    frequencies = WAVE_FREQUENCY * random.normal(size=EMBEDDING - 1)
    phases = random.uniform(0, 2 * np.pi, size=EMBEDDING - 1)
    table[:, 1:] += np.cos(np.outer(ranks, frequencies) + phases)
    return START_SIZE * table
