"""How each kind of node is explained. A kind that is not in METHODS is sampled."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from workbench.engine.core.pool import map_parallel
from workbench.engine.trees.shapley.values import TreeShapley, has_counted_paths
from workbench.engine.trees.walk import answer_compiled, sum_trees
from workbench.model.reasons.curves import Outputs, through_curve, through_softmax
from workbench.model.reasons.game import Explainer, Game
from workbench.model.reasons.sampling import sampled
from workbench.runtime.answer import Array, apply_link, per_class
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.learners import LayersNode
from workbench.runtime.nodes.prepared import PreparedNode
from workbench.runtime.nodes.target_units import ExposureNode
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.nodes.wrappers import ColumnsNode

MOST_TREE_STEPS = 4e7  # for a row: about 20 ms
MOST_MEMBER_CELLS = 2e7  # each member of a vote keeps its shares of the background

# It gives None for a node that it cannot explain after all.
Method = Callable[[Any, Game], Explainer | None]


def explainer_for(node: Node, game: Game) -> Explainer:
    method = METHODS.get(node.kind, sampled)
    return method(node, game) or sampled(node, game)


def _answers(node: Node) -> Outputs:
    return lambda X: answer_compiled(node, X).values


def _with_opposite(_X: Array, shares: Array) -> Array:
    """What the second of two classes gains, the first loses."""
    return np.concatenate([-shares, shares], axis=1)


def _linked(inner: Explainer, raw: Outputs, link: str, game: Game) -> Explainer:
    """`inner` explains the `raw` outputs."""
    if link in ("number", "probability"):
        return inner
    if link == "log":
        return through_curve(inner, raw, lambda X: apply_link(link, raw(X)).values, game)
    if inner.of_background.shape[1] == 1:
        inner = inner.then(lambda X, shares: _with_opposite(X, shares / 2), game)
    return through_softmax(inner, lambda X: per_class(raw(X)), game)


def _trees(node: TreesNode, game: Game) -> Explainer | None:
    if not has_counted_paths(node):
        return None
    is_mirrored = node.link == "probability" and node.values.shape[1] == 2
    walked = replace(node, values=node.values[:, 1:], base=node.base[1:]) if is_mirrored else node
    shapley = TreeShapley(walked, game.player_of, game.n_players)
    if shapley.steps_per_row > MOST_TREE_STEPS:
        return None
    inner = Explainer.of(shapley.values, game)
    if is_mirrored:
        return inner.then(_with_opposite, game)
    return _linked(inner, partial(sum_trees, node), node.link, game)


def _linear(node: LayersNode, game: Game) -> Explainer | None:
    if len(node.weights) > 1:
        return None
    (weights,) = node.weights
    centre = game.background.mean(axis=0)

    def shares(X: Array) -> Array:
        by_player = np.zeros((game.n_players, len(X), weights.shape[1]))
        np.add.at(by_player, game.player_of, (X - centre).T[:, :, None] * weights[:, None, :])
        return by_player.transpose(1, 2, 0)

    inner = Explainer.of(shares, game)
    return _linked(inner, lambda X: X @ weights + node.biases[0], node.link, game)


def _reading(member: Node, read: Outputs, sources: Array, game: Game) -> Explainer:
    """For a member whose every feature is made from one feature, which `sources` names."""
    own_game = replace(game, background=read(game.background), player_of=game.player_of[sources])
    inner = explainer_for(member, own_game)
    return replace(inner, shares=lambda X: inner.shares(read(X)))


def _columns(node: ColumnsNode, game: Game) -> Explainer:
    return _reading(node.member, lambda X: X[:, node.columns], node.columns, game)


def _prepared(node: PreparedNode, game: Game) -> Explainer:
    steps = node.steps
    sources = np.concatenate([steps.numbers, steps.numbers[steps.marked], steps.category_columns])
    return _reading(node.member, steps.apply, sources, game)


def _may_abstain(node: Node) -> bool:
    votes = (inner for inner in node.walk() if isinstance(inner, VoteNode))
    return any(vote.rule == "unanimous" and not vote.fallback for vote in votes)


def _vote(node: VoteNode, game: Game) -> Explainer | None:
    """The values of a weighted mean are the weighted mean of the members' values."""
    if node.rule not in ("soft", "mean") or node.weights.ndim > 1 or _may_abstain(node):
        return None
    weights = node.weights.astype(float) / node.weights.sum(dtype=float)
    voters = np.flatnonzero(weights).tolist()
    cells_each = len(game.background) * max(1, node.n_classes) * game.n_players
    if len(voters) * cells_each > MOST_MEMBER_CELLS:
        return None

    def explain(position: int) -> Explainer:
        own_game = replace(game, say=game.say * weights[position], path=(*game.path, position))
        return explainer_for(node.members[position], own_game)

    members = map_parallel(explain, voters)

    def weighted_sum(of_members: Iterable[Array]) -> Array:
        return reduce(np.add, map(np.multiply, weights[voters], of_members))

    return Explainer(
        shares=lambda X: weighted_sum(member.shares(X) for member in members),
        of_background=weighted_sum(member.of_background for member in members),
        is_sampled=any(member.is_sampled for member in members),
    )


def _same_values(node: Node, game: Game) -> Explainer:
    (member,) = node.inner_nodes()
    return explainer_for(member, game)


def _mapped(node: Node, game: Game) -> Explainer:
    """For a node whose values are a continuous function of its one member's."""
    (member,) = node.inner_nodes()
    return through_curve(explainer_for(member, game), _answers(member), _answers(node), game)


def _rate(node: ExposureNode, game: Game) -> Explainer:
    """For one unit of exposure, from rows that lack it."""
    (member,) = node.members
    learned = _answers(member)
    inner = explainer_for(member, game)
    return through_curve(inner, learned, lambda X: np.maximum(learned(X), node.least_rate), game)


METHODS: dict[str, Method] = {
    "trees": _trees,
    "layers": _linear,
    "columns": _columns,
    "prepared": _prepared,
    "vote": _vote,
    "threshold": _same_values,
    "exposure": _rate,
    "log_target": _mapped,
    "rescaled": _mapped,
    "calibration": _mapped,
}
