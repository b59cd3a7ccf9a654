"""A vote: a rule over the members' answers, with weights that are given or learned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.engine.combining.combiners.vote_weights import LEARNED_WEIGHTS, Weighting
from workbench.engine.combining.combiners.voting_rule import VotingRule
from workbench.engine.combining.combiners.weights_for_loss import WeightsForLoss
from workbench.engine.core.scope import notify
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import RULES, apply_rule, count_voters


def checked_weights(weights: ArrayLike, *, n_members: int, n_classes: int) -> Array:
    table = np.array(weights, dtype=float)
    if table.shape not in ((n_members,), (n_members, n_classes or 1)):
        raise UserError(
            "weights needs one entry, or one row with an entry per class, "
            f"for all {n_members} members."
        )
    if not (np.isfinite(table).all() and (table >= 0).all() and table.any()):
        raise UserError("Weights must not be negative, and at least one must be above zero.")
    return table


@dataclass(frozen=True, eq=False)
class LearnedVote:
    node: VoteNode

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        return apply_rule(self.node, answers)

    def to_node(self) -> VoteNode:
        return self.node


@dataclass(frozen=True, eq=False, kw_only=True)
class VoteCombiner:
    rule: VotingRule
    n_members: int
    # Or a key of LEARNED_WEIGHTS, or the numbers themselves.
    weights: ArrayLike | WeightsForLoss = "equal"
    # Then only a mean learns them, and only if there is evidence. Otherwise they are equal.
    is_automatic: bool = False

    reads_inputs = False
    trains_model = False

    @property
    def needs(self) -> Needs:
        return Needs.NOTHING if self._weighting is None else self._weighting.needs

    @property
    def reads(self) -> str:
        return RULES[self.rule.name].reads

    def require_valid(self) -> None:
        """Raises what `learn` would, so that a caller can ask before it fits the members."""
        self.rule.to_node(self._given_weights())

    def learn(self, evidence: Evidence | None) -> LearnedVote:
        self.require_valid()
        stays_equal = self.is_automatic and (evidence is None or not self.rule.is_mean)
        if self._weighting is None or stays_equal:
            weights = self._given_weights()
        else:
            assert evidence is not None
            weights = self._weighting.learn(evidence, self.rule)

        voters = count_voters(weights)
        if self.rule.name == "k_of_n" and self.rule.votes_needed(weights) > voters:
            notify(
                f"K is {self.rule.k}, but only {voters} of the members have a weight, "
                "so no row is positive."
            )
        return LearnedVote(self.rule.to_node(weights))

    @property
    def _weighting(self) -> Weighting | WeightsForLoss | None:
        if isinstance(self.weights, WeightsForLoss):
            return self.weights
        return LEARNED_WEIGHTS.get(self.weights) if isinstance(self.weights, str) else None

    def _given_weights(self) -> Array:
        """Weights that are still to be learned count as equal."""
        if isinstance(self.weights, WeightsForLoss):
            return np.ones(self.n_members)
        if not isinstance(self.weights, str):
            return checked_weights(
                self.weights, n_members=self.n_members, n_classes=self.rule.n_classes
            )
        if self.weights != "equal" and self.weights not in LEARNED_WEIGHTS:
            raise UserError(f"weights must be numbers, 'equal' or one of {list(LEARNED_WEIGHTS)}.")
        return np.ones(self.n_members)
