"""Shapley values of any node, estimated from walks.

A walk starts at a background row, and takes on the explained row's cells one player at a time. Each
player is credited with the change that it makes. All rows take the same walks.
"""

from __future__ import annotations

import math
from dataclasses import fields

import numpy as np

from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.model.reasons.game import Explainer, Game
from workbench.runtime.answer import TIE, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode

FEWEST_WALKS = 4
MOST_WALKS = 128
CELLS_AT_ONCE = 250_000
# Effort is counted from the model alone, in roughly nanoseconds, so no clock changes a result.
EFFORT_PER_ROW = 1.2e7
EFFORT_PER_TURN = 2.5  # of a row in a tree
EFFORT_PER_WEIGHT = 0.25
EFFORT_PER_FEATURE = 40


def _effort_of(node: Node) -> float:
    """To answer one row, apart from the nodes inside it."""
    if isinstance(node, TreesNode):
        n_trees = len(node.roots)
        return EFFORT_PER_TURN * n_trees * (1 + math.log2(1 + len(node.column) / n_trees))
    values = [getattr(node, field.name) for field in fields(node)]
    items = [item for value in values for item in (value if type(value) is tuple else [value])]
    return EFFORT_PER_WEIGHT * sum(item.size for item in items if isinstance(item, np.ndarray))


def _walks_afforded(node: Node, game: Game, n_steps: int) -> int:
    """An even number."""
    effort = EFFORT_PER_FEATURE * len(game.player_of) + sum(map(_effort_of, node.walk()))
    afforded = game.say * min(MOST_WALKS, EFFORT_PER_ROW / (effort * n_steps))
    return max(FEWEST_WALKS, 2 * round(afforded / 2))


class _Walks:
    def __init__(self, node: Node, game: Game) -> None:
        self._node = node
        self._n_players = game.n_players
        self._players, player_of = np.unique(game.player_of, return_inverse=True)
        n_steps = len(self._players)
        count = _walks_afforded(node, game, n_steps)
        draws = np.random.default_rng([0, *game.path, len(game.path)])
        places = (np.arange(count) + draws.random()) * len(game.background) / count
        self._starts = game.background[places.astype(np.intp)]
        self._start_answers = answer_compiled(node, self._starts).values
        # Each order is also walked backwards, which cancels much of the error.
        forwards = draws.permuted(np.tile(np.arange(n_steps), (count // 2, 1)), axis=1)
        self._step_of_player = np.stack([forwards, n_steps - 1 - forwards], 1).reshape(count, -1)
        self._step_of_feature = self._step_of_player[:, player_of]

    def shares(self, X: Array) -> Array:
        cells_per_row = self._step_of_player.size * X.shape[1]
        size = max(1, CELLS_AT_ONCE // cells_per_row)
        parts = [X[start : start + size] for start in range(0, len(X), size)]
        return np.concatenate(map_parallel(self._shares_of_part, parts))

    def _shares_of_part(self, X: Array) -> Array:
        n_walks, n_steps = self._step_of_player.shape
        cells = X[:, None, :]
        differs = (cells != self._starts) & ~(np.isnan(cells) & np.isnan(self._starts))
        row, walk, feature = np.nonzero(differs)
        moves = np.zeros((len(X), n_walks, n_steps), dtype=bool)  # the other steps change nothing
        moves[row, walk, self._step_of_feature[walk, feature]] = True

        row, walk, step = np.nonzero(moves)
        after = self._answers(X, row=row, walk=walk, step=step)
        before = np.roll(after, 1, axis=0)
        is_first = np.diff(row * n_walks + walk, prepend=-1) > 0
        before[is_first] = self._start_answers[walk[is_first]]
        change = after - before
        # A product of matrices rounds by the row's place, and an unused column must get 0.
        change[np.abs(change) <= TIE * np.abs(after)] = 0

        player = self._players[np.argsort(self._step_of_player, axis=1)[walk, step]]
        shares = np.zeros((len(X), self._n_players, after.shape[1]))
        np.add.at(shares, (row, player), change / n_walks)
        return shares.transpose(0, 2, 1)

    def _answers(self, X: Array, *, row: Array, walk: Array, step: Array) -> Array:
        """After each of those steps."""
        answers = np.empty((len(row), self._start_answers.shape[1]))
        size = max(1, CELLS_AT_ONCE // X.shape[1])
        for start in range(0, len(row), size):
            current().stop.check()
            part = slice(start, start + size)
            is_taken = self._step_of_feature[walk[part]] <= step[part, None]
            mixed = np.where(is_taken, X[row[part]], self._starts[walk[part]])
            answers[part] = answer_compiled(self._node, mixed).values
        return answers


def sampled(node: Node, game: Game) -> Explainer:
    walks = _Walks(node, game)
    of_background = walks.shares(game.background)
    # True values average 0 over the background. Taking off what these average makes them exact
    # where columns act apart, however few background rows the walks start from.
    bias = of_background.mean(axis=0)
    return Explainer(
        shares=lambda X: walks.shares(X) - bias,
        of_background=of_background - bias,
        is_sampled=True,
    )
