"""What can be changed about a vote without training."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.model.design.design import Design
from workbench.runtime.rules import majority_of


@dataclass(frozen=True, kw_only=True)
class VoteSettings:
    uid: str
    titles: dict[str, str]  # by each active member's uid
    weights: dict[str, float]
    k: int | None  # how many must agree, under the rule that asks for it


def vote_settings(
    design: Design, uid: str, task: str, weights_of: Callable[[str], Mapping[str, float]]
) -> VoteSettings | None:
    """`weights_of` gives a vote's weights, set or learned, from its uid."""
    vote = design.find(uid)
    if vote is None or vote.kind != "voting":
        return None
    uids = [member.uid for member in vote.active_members]
    all_titles = design.titles(task)
    all_weights = weights_of(vote.uid)
    weights = {member: all_weights[member] for member in uids}
    k = None
    if vote.params.get("rule") == "k_of_n":
        k = vote.params.get("k") or majority_of(np.array(list(weights.values())))
    titles = {member: all_titles[member] for member in uids}
    return VoteSettings(uid=vote.uid, titles=titles, weights=weights, k=k)
