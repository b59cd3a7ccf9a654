"""Handing the rounds that early stopping kept in the folds to the final fit.

One held-out tenth is a noisy judge: left to itself, the final fit could keep a fraction of the
rounds that were scored, and would never learn from that tenth.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from workbench.engine.core.protocols import Member, params_named
from workbench.engine.core.scope import FINAL

Holder = TypeVar("Holder")  # an estimator, or a combiner that has a final one


class KeptRounds(NamedTuple):
    """Reported by every fit that was allowed to stop early, whether or not it did."""

    rounds: int


def stops_early(estimator: Member) -> bool:
    """Whether it, or any estimator inside it, may."""
    return any(params_named(estimator, "early_stopping").values())


def _member_at(estimator: Any, path: tuple[int, ...]) -> Any:
    """Follow a scope's path through whichever parameter each ensemble keeps its members in."""
    for step in path:
        if step == FINAL:
            estimator = estimator.final_estimator
        elif hasattr(estimator, "estimators"):
            _, estimator = estimator.estimators[step]
        else:
            estimator = estimator.estimator
    return estimator


def with_fixed_rounds(estimator: Holder, rounds: Mapping[tuple[int, ...], int]) -> Holder:
    """A copy in which the member at each path trains on all of its rows, for that many rounds."""
    fixed = copy.deepcopy(estimator)
    for path, count in rounds.items():
        member = _member_at(fixed, path)
        member.set_params(early_stopping=False, **{member.rounds_parameter: count})
    return fixed
