"""Parts of the table, each with its share of the rows and its share of the weight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.model.insight.row_order import sorted_positions
from workbench.runtime.answer import Array


def percent(share: float) -> str:
    """Some is never rounded to none, nor most to all."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1 - 1e-9:
        return "over 99.9%"
    is_near_an_end = 0 < share < 0.0995 or 0.99 < share <= 0.999
    return f"{share:.1%}" if is_near_an_end else f"{share:.0%}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Share:
    name: str
    of_rows: float
    of_weight: float
    table_rows: Callable[[], Array]  # the heaviest first; slow, so for the background
    is_remainder: bool = False  # what the other parts leave

    @property
    def figures(self) -> str:
        return f"{percent(self.of_rows)} of rows, {percent(self.of_weight)} of weight"


@dataclass(frozen=True, eq=False, kw_only=True)
class Shares:
    title: str
    parts: list[Share]
    sentence: str  # what there is to see in them


@dataclass(frozen=True, eq=False)
class Weighing:
    """A history's rows after one round."""

    rows: Array  # table rows; inside a bag they repeat
    weights: Array  # they sum to 1

    @property
    def is_even(self) -> bool:
        return bool(np.ptp(self.weights) <= 1e-9 * self.weights.max())

    def share(self, name: str, is_member: Array, *, is_remainder: bool = False) -> Share:
        return Share(
            name=name,
            of_rows=np.count_nonzero(is_member) / len(is_member),
            of_weight=float(self.weights @ is_member),
            table_rows=partial(self.heaviest_first, is_member),
            is_remainder=is_remainder,
        )

    def heaviest_first(self, is_member: Array) -> Array:
        """The table rows of some of the history's, each once."""
        rows = self.rows[is_member]
        distinct = np.flatnonzero(np.bincount(rows))
        weights = np.bincount(rows, self.weights[is_member])[distinct]
        return distinct[sorted_positions(weights, descending=True)]
