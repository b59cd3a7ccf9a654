"""TreeSHAP by quadrature, for a block of rows at a time.

A leaf is worth its value times one factor for each player on its path. A present player's factor
`follows` is 1 if the row takes all its turns, and else 0. An absent one's is the `chance` that a
training row does. The Shapley value of player i in such a product is

    value × (follows_i − chance_i) × ∫ ∏ over j ≠ i of (chance_j (1 − t) + follows_j t) dt,

for t from 0 to 1. That is a polynomial, so a few Gauss-Legendre points give it exactly. Products
are handed down the tree and sums handed up, so each edge is visited once (Yu et al., 2022).
"""

from __future__ import annotations

from typing import NamedTuple

from workbench.engine.trees.kernels.jit import helper, lean_kernel
from workbench.engine.trees.kernels.tree import LEFT, RIGHT
from workbench.engine.trees.kernels.walking import Splits, goes_right
from workbench.runtime.answer import Array
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

LANES = 64  # rows that go through a tree together


class Paths(NamedTuple):
    """For each split. A level is a depth, and names the edge that leads down to it."""

    player: Array
    side_rows: Array  # left, right: the training rows
    level: Array
    earlier: Array  # the level of the player's last edge above, or 0
    n_players: Array  # on the path so far, its own included


class Trail(NamedTuple):
    """For each level of the path that is being walked."""

    node: Array
    next_side: Array
    chance: Array
    goes_right: Array  # levels × lanes
    follows: Array  # levels × lanes
    product: Array  # levels × points × lanes: of all the players' factors
    below: Array  # levels × points × lanes: the sum of value × product over the leaves below


class Quadrature(NamedTuple):
    points: Array
    weights: Array


@lean_kernel
def trace_paths(children: Array, parent: Array, paths: Paths) -> None:
    """Given each split's player and each leaf's rows, fill in the rest. A root's parent is -1."""
    for split in range(len(children) - 1, -1, -1):
        for side in range(2):
            child = children[split, side]
            if child >= 0:
                paths.side_rows[split, side] = (
                    paths.side_rows[child, LEFT] + paths.side_rows[child, RIGHT]
                )
    for split in range(len(children)):
        above = parent[split]
        if above >= 0:
            paths.level[split] = paths.level[above] + 1
            paths.n_players[split] = paths.n_players[above]
        while above >= 0 and paths.player[above] != paths.player[split]:
            above = parent[above]
        if above >= 0:
            paths.earlier[split] = paths.level[above] + 1
        else:
            paths.n_players[split] += 1


@helper
def _ask(by_column: Array, splits: Splits, split: int, sides: Array) -> None:
    cells = by_column[splits.column[split]]
    threshold = splits.threshold[split]
    flags = splits.flags[split]
    if flags >= BY_CATEGORY:
        for lane in range(LANES):
            sides[lane] = goes_right(cells[lane], threshold, flags, splits.masks)
    else:  # apart, so that it is vectorised
        for lane in range(LANES):
            sides[lane] = goes_right(cells[lane], threshold, flags & GAP_RIGHT, splits.masks)


@helper
def _descend(trail: Trail, level: int, paths: Paths, points: Array, value: float) -> None:
    """Take the next edge down from `level`, and put its player's new factor for the old one."""
    split = trail.node[level]
    side = trail.next_side[level]
    rows = paths.side_rows[split, LEFT] + paths.side_rows[split, RIGHT]
    share = paths.side_rows[split, side] / rows if rows > 0 else 0.5
    old_chance = trail.chance[paths.earlier[split]]
    trail.chance[level + 1] = old_chance * share

    followed = trail.follows[paths.earlier[split]]
    follows = trail.follows[level + 1]
    sides = trail.goes_right[level]
    for lane in range(LANES):
        follows[lane] = followed[lane] if sides[lane] == side else 0.0
    for point in range(len(points)):
        t = points[point]
        step = t / (old_chance * (1 - t) + t)
        above = trail.product[level, point]
        product = trail.product[level + 1, point]
        below = trail.below[level + 1, point]
        for lane in range(LANES):
            here = above[lane] * (share + step * (follows[lane] - share * followed[lane]))
            product[lane] = here
            below[lane] = here * value


@helper
def _ascend(trail: Trail, level: int, earlier: int, rule: Quadrature, credit: Array) -> None:
    """Credit the player of the edge above `level`, less what its earlier edge will be given."""
    followed = trail.follows[earlier]
    follows = trail.follows[level]
    for point in range(len(rule.points)):
        t = rule.points[point]
        # (follows − chance) / factor is this × follows, less a term that is the same for any edge.
        new = rule.weights[point] / ((1 - t) * (trail.chance[level] * (1 - t) + t))
        old = rule.weights[point] / ((1 - t) * (trail.chance[earlier] * (1 - t) + t))
        below = trail.below[level, point]
        above = trail.below[level - 1, point]
        for lane in range(LANES):
            credit[lane] += below[lane] * (new * follows[lane] - old * followed[lane])
            above[lane] += below[lane]


class Walk(NamedTuple):
    splits: Splits
    paths: Paths
    rule: Quadrature
    roots: Array  # of trees that have splits
    values: Array  # per leaf, of one output


@lean_kernel
def add_credits(by_column: Array, walk: Walk, trail: Trail, credits: Array, stop: Array) -> None:
    """`by_column` is features × lanes, and `credits` players × lanes. Level 0 holds only ones."""
    paths = walk.paths
    for root in walk.roots:
        if stop[0]:
            return
        level = 0
        trail.node[0] = root
        trail.next_side[0] = LEFT
        while level > 0 or trail.next_side[0] <= RIGHT:
            node = trail.node[level]
            side = trail.next_side[level]
            if node < 0 or side > RIGHT:
                split = trail.node[level - 1]
                credit = credits[paths.player[split]]
                _ascend(trail, level, paths.earlier[split], walk.rule, credit)
                level -= 1
                continue
            if side == LEFT:
                _ask(by_column, walk.splits, node, trail.goes_right[level])
            child = walk.splits.children[node, side]
            value = walk.values[~child] if child < 0 else 0.0
            _descend(trail, level, paths, walk.rule.points, value)
            trail.next_side[level] += 1
            level += 1
            trail.node[level] = child
            trail.next_side[level] = LEFT
