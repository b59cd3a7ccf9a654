"""A voting rule with its options, for votes and bags alike."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import RULES, majority_of


@dataclass(frozen=True, kw_only=True)
class VotingRule:
    name: str  # a key of RULES
    n_classes: int  # 0 for numbers
    positive: int = 1  # the position of the class that "and", "or" and "k_of_n" count
    k: int | None = None  # None for a majority
    fallback: bool = False

    @property
    def is_mean(self) -> bool:
        return self.name in ("soft", "mean")

    @property
    def counts_positives(self) -> bool:
        return RULES[self.name].applies_to == "two classes"

    def require_suitable(self) -> None:
        suitable = [name for name, rule in RULES.items() if rule.suits(self.n_classes)]
        if self.name not in suitable:
            raise UserError(
                f"The rule {self.name!r} does not suit this target. "
                f"Choose from {', '.join(suitable)}."
            )

    def votes_needed(self, weights: Array) -> int:
        return majority_of(weights) if self.k is None else int(self.k)

    def to_node(self, weights: Array) -> VoteNode:
        """Raises if the rule suits neither this target nor this many members."""
        self.require_suitable()
        if self.name == "k_of_n" and not 1 <= self.votes_needed(weights) <= len(weights):
            raise UserError(f"k must be from 1 to the number of members, {len(weights)}.")
        return VoteNode(
            rule=self.name,
            weights=weights,
            n_classes=self.n_classes,
            positive=self.positive if self.counts_positives else None,
            k=self.votes_needed(weights) if self.counts_positives else None,
            fallback=self.fallback,
        )
