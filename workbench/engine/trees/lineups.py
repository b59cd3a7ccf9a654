"""Finding the quickest way for threads to share a small table's trees, which are the same anyhow.

It depends on how near each other the cores are. On one virtual machine, passing a cache line took
from 60 to 400 ns from minute to minute, and a second thread saved a third or cost as much.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

TREES_PER_TRY = 3  # the first pays for waking the threads
TREES_BETWEEN_TRIALS = 100


class Lineup(NamedTuple):
    threads: int
    shares_rows: bool  # as in Worker


class Trial:
    """Gives each lineup a few trees, and then keeps to the quickest for a while."""

    def __init__(self, lineups: Sequence[Lineup]) -> None:
        self._lineups = lineups
        self._n_trees = 0
        self._seconds: dict[Lineup, float] = {}

    @property
    def lineup(self) -> Lineup:
        """For the next tree."""
        turn = self._n_trees // TREES_PER_TRY
        if turn < len(self._lineups):
            return self._lineups[turn]
        return min(self._seconds, key=self._seconds.__getitem__)

    def note(self, seconds: float) -> None:
        """How long the tree of `lineup` took."""
        if self._n_trees < TREES_PER_TRY * len(self._lineups):
            lineup = self.lineup
            self._seconds[lineup] = min(seconds, self._seconds.get(lineup, seconds))
        self._n_trees += 1
        if self._n_trees == TREES_BETWEEN_TRIALS:
            self._n_trees = 0
            self._seconds = {}
