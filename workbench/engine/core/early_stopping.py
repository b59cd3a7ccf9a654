"""Handing the rounds that early stopping kept in the folds to the final fit.

One held-out tenth is a noisy judge: left to itself, the final fit could keep a fraction of the rounds that
were scored, and would never learn from that tenth.
"""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any, NamedTuple

from workbench.engine.core.scope import FINAL


class KeptRounds(NamedTuple):
    """Reported by every fit that was allowed to stop early, whether or not it did."""

    rounds: int


def stops_early(estimator: Any) -> bool:
    """Whether it, or any estimator inside it, may."""
    params = estimator.get_params(deep=True)
    return any(
        value for name, value in params.items() if name.rpartition("__")[2] == "early_stopping"
    )


def _member_at(estimator: Any, path: tuple[int, ...]) -> Any:
    for step in path:
        if step == FINAL:
            estimator = estimator.final_estimator
        elif hasattr(estimator, "estimators"):
            _, estimator = estimator.estimators[step]
        else:
            estimator = estimator.estimator
    return estimator


def with_fixed_rounds(estimator: Any, rounds: Mapping[tuple[int, ...], int]) -> Any:
    """A copy in which the member at each path trains on all of its rows, for that many rounds."""
    fixed = copy.deepcopy(estimator)
    for path, count in rounds.items():
        member = _member_at(fixed, path)
        member.set_params(early_stopping=False, **{member.rounds_parameter: count})
    return fixed
