"""What an ensemble answers after any number of its steps, quickly enough to scrub through them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import numpy as np

from workbench.engine.trees.layout import trees_between
from workbench.engine.trees.walk import answer_compiled, sum_trees
from workbench.runtime.answer import Answer, Array, apply_link
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import apply_rule

CHECKPOINT_BYTES = 48 * 2**20
ANSWER_BYTES = 192 * 2**20
AVERAGING_RULES = ("soft", "mean")


class RunningSum:
    """Keeps the sum after every few steps, so that any other is only a few steps away.

    `between(start, stop)` is the sum of those steps, counted from 0.
    """

    def __init__(self, first: Array, n_steps: int, between: Callable[[int, int], Array]) -> None:
        self._between = between
        self._spacing = math.ceil(n_steps * first.nbytes / CHECKPOINT_BYTES)
        self._checkpoints = [first]
        for stop in range(self._spacing, n_steps + 1, self._spacing):
            self._checkpoints.append(self._checkpoints[-1] + between(stop - self._spacing, stop))

    def after(self, n_steps: int) -> Array:
        checkpoint, further = divmod(n_steps, self._spacing)
        total = self._checkpoints[checkpoint]
        return total + self._between(n_steps - further, n_steps) if further else total


def _trees_per_round(node: TreesNode) -> int:
    """With many classes a round has a tree for each, unless one tree's leaves serve them all."""
    return len(node.base) // node.values.shape[1]


def count_rounds(node: TreesNode) -> int:
    return len(node.roots) // _trees_per_round(node)


def _rounds_between(node: TreesNode, start: int, stop: int) -> TreesNode:
    return trees_between(node, start * _trees_per_round(node), stop * _trees_per_round(node))


def answer_after(node: TreesNode, number: int, X: Array) -> Answer:
    """Without checkpoints, which a few rows do not need."""
    raw = np.tile(node.base, (len(X), 1))
    if number:
        raw += sum_trees(_rounds_between(node, 0, number), X)
    return apply_link(node.link, raw)


class RoundStages:
    """A booster on the rows of `X`. Rounds count from 1, and after 0 there is only the start."""

    def __init__(self, node: TreesNode, X: Array) -> None:
        self._node = node
        self._X = np.ascontiguousarray(X)
        self.count = count_rounds(node)
        self._sum = RunningSum(np.tile(node.base, (len(X), 1)), self.count, self._added_between)

    def _added_between(self, start: int, stop: int) -> Array:
        return sum_trees(_rounds_between(self._node, start, stop), self._X)

    def so_far(self, number: int) -> Answer:
        return apply_link(self._node.link, self._sum.after(number))

    def added(self, number: int) -> Array:
        """Rows × outputs: what that round adds to the raw scores."""
        return self._added_between(number - 1, number)


class BagStages(Protocol):
    """A bagging on some rows. Bags count from 1."""

    count: int  # the bags that can be played
    total: int

    def member(self, number: int) -> Node:
        """For its columns and splits: a tree's values may be only its share of the mean."""

    def alone(self, number: int) -> Answer: ...
    def so_far(self, number: int) -> Answer: ...


class _SummedTrees:
    """Each tree's values were divided by the number of trees, so that their sum is the mean."""

    def __init__(self, node: TreesNode, X: Array) -> None:
        self._node = node
        self._X = np.ascontiguousarray(X)
        self.total = len(node.roots)
        self.count = self.total
        self._sum = RunningSum(np.zeros((len(X), len(node.base))), self.count, self._between)

    def _between(self, start: int, stop: int) -> Array:
        return sum_trees(trees_between(self._node, start, stop), self._X)

    def member(self, number: int) -> Node:
        return trees_between(self._node, number - 1, number)

    def alone(self, number: int) -> Answer:
        return apply_link(self._node.link, self._between(number - 1, number) * self.total)

    def so_far(self, number: int) -> Answer:
        return apply_link(self._node.link, self._sum.after(number) * (self.total / number))


class _VotingMembers:
    """A member may be slow to answer, so each is asked once, for as many as memory allows."""

    def __init__(self, node: VoteNode, X: Array) -> None:
        self._node = node
        self.total = len(node.members)
        first = answer_compiled(node.members[0], X)
        answer_bytes = sum(part.nbytes for part in first if part is not None)
        self.count = min(self.total, max(1, ANSWER_BYTES // answer_bytes))
        others = [answer_compiled(member, X) for member in node.members[1 : self.count]]
        self._answers = [first, *others]
        self._sum = None
        if node.rule in AVERAGING_RULES:
            self._sum = RunningSum(np.zeros(first.values.shape), self.count, self._between)

    def _between(self, start: int, stop: int) -> Array:
        return np.sum([answer.values for answer in self._answers[start:stop]], axis=0)

    def member(self, number: int) -> Node:
        return self._node.members[number - 1]

    def alone(self, number: int) -> Answer:
        return self._answers[number - 1]

    def so_far(self, number: int) -> Answer:
        node = self._node
        if self._sum is not None:
            link = "probability" if node.n_classes else "number"
            return apply_link(link, self._sum.after(number) / number)
        # "At least K" asks for the same share of the members so far as of them all.
        k = None if node.k is None else math.ceil(node.k * number / self.total)
        return apply_rule(replace(node, weights=node.weights[:number], k=k), self._answers[:number])


def bag_stages(node: TreesNode | VoteNode, X: Array) -> BagStages:
    return _SummedTrees(node, X) if isinstance(node, TreesNode) else _VotingMembers(node, X)
