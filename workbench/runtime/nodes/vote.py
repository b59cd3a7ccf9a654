"""Members combined by a voting rule."""

from __future__ import annotations

from dataclasses import dataclass

from ..answer import Answer, Array, in_parts
from ..rules import RULES, Vote, apply_rule
from .node import Combination, Node, TreeSummer, require, require_class_count


@dataclass(frozen=True, eq=False)
class VoteNode(Vote, Combination):
    kind = "vote"

    members: tuple[Node, ...] = ()

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        def vote_on(rows: slice) -> Answer:
            return apply_rule(self, self.member_answers(X[rows], summer))

        cells_per_row = len(self.members) * max(1, self.n_classes)
        return in_parts(vote_on, len(X), cells_per_row)

    def check(self) -> None:
        require_class_count(self.n_classes)
        require(self.rule in RULES, "a vote's rule")
        require(len(self.members) in (0, len(self.weights)), "the number of a vote's weights")
        if RULES[self.rule].applies_to == "two classes":
            require(self.positive in (0, 1), "a vote's positive class")
            require(self.k is not None, "a vote's K")

    def describe(self) -> str:
        return RULES[self.rule].help
