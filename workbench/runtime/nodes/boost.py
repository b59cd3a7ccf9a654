"""AdaBoost's rounds, for classes. For numbers they are a vote by weighted median."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array, apply_link
from ..array_types import Vector
from .node import Combination, Node, TreeSummer, require

# Real AdaBoost takes logarithms, and one pure leaf must not outvote all later rounds.
PROBABILITY_FLOOR = 1e-5


def boost_term(algorithm: str, answer: Answer) -> Array:
    """What one AdaBoost round adds to each class's score, before its α."""
    if algorithm == "discrete":
        return np.eye(answer.values.shape[1])[answer.predictions]
    logs = np.log(np.maximum(answer.values, PROBABILITY_FLOOR))
    return logs - logs.mean(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class BoostNode(Combination):
    kind = "boost"

    algorithm: str
    alphas: Vector  # per member
    members: tuple[Node, ...] = ()

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        scores = np.zeros(1)
        for alpha, member in zip(self.alphas, self.members):
            scores = scores + alpha * boost_term(self.algorithm, member.answer(X, summer))
        return apply_link("softmax", scores)

    def check(self) -> None:
        require(self.algorithm in ("discrete", "real"), "AdaBoost's algorithm")
        require(len(self.alphas) == len(self.members), "the number of AdaBoost's rounds")
