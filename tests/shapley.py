"""Shapley values straight from their definition."""

from functools import cache
from itertools import permutations

import numpy as np


def by_brute_force(worth, n_players):
    """`worth` takes a set of players. They come last in the result."""
    worth = cache(worth)
    orders = list(permutations(range(n_players)))

    def gain(player, order):
        before = frozenset(order[: order.index(player)])
        return worth(before | {player}) - worth(before)

    means = [np.mean([gain(player, order) for order in orders], 0) for player in range(n_players)]
    return np.stack(means, axis=-1)
