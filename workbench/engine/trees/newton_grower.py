"""Growing gradient-boosting trees on one set of rows, reusing the bins and the working memory."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from workbench.engine.core.pool import Team, threads
from workbench.engine.trees.binning import bin_columns
from workbench.engine.trees.kernels import newton
from workbench.engine.trees.kernels.newton_cells import make_cells
from workbench.engine.trees.kernels.newton_harvest import add_leaf_values, harvest
from workbench.engine.trees.kernels.newton_workspace import (
    Settings,
    Worker,
    new_workspace,
    with_rows_of_its_own,
)
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.lineups import Lineup, Trial
from workbench.runtime.answer import Array

CELLS_PER_THREAD = 40_000  # below this, meeting at barriers costs more than a second thread saves
SURE_CELLS = 1_000_000  # from here on a team always pays, and needs no trial
# Threads that share rows must merge a histogram for each leaf, which takes as long as sorting a
# row for every so many bins.
BINS_PER_ROW = 4
# Waking a thread takes as long as a small tree does. So a team stays, spinning between trees, for
# this many seconds. Then the pool may share its cores anew.
TEAM_SECONDS = 0.02


class NewtonGrower:
    def __init__(
        self,
        X: Array,
        settings: Settings,
        categorical: Sequence[int],
        directions: Array | None = None,
    ) -> None:
        self.directions = directions
        self._bins = bin_columns(X, categorical)
        self._settings = settings
        self.most_threads = max(1, min(threads(), X.size // CELLS_PER_THREAD, X.shape[1]))
        self._make_room()
        self._team: Team | None = None
        self._keeps_team = False
        self._team_leaves_at = 0.0

    def _make_room(self) -> None:
        by_column = self.directions
        if by_column is None:
            by_column = np.zeros(len(self._bins.sizes), np.int64)
        work = new_workspace(self._bins, self._settings, self.most_threads, by_column)
        self._work = work
        lineups = self._lineups()
        self._trial = Trial(lineups)
        self._lineup = lineups[0]
        self._works_apart = [work]  # by rank, for threads that share no rows
        if not all(lineup.shares_rows for lineup in lineups):
            self._works_apart += [with_rows_of_its_own(work) for _ in range(1, self.most_threads)]

    def _lineups(self) -> list[Lineup]:
        """Those worth trying."""
        alone = Lineup(threads=1, shares_rows=True)
        by_rows = Lineup(threads=self.most_threads, shares_rows=True)
        by_columns = Lineup(threads=self.most_threads, shares_rows=False)
        if self.most_threads == 1:
            return [alone]
        if self._bins.by_row.size < SURE_CELLS:
            return [alone, by_columns, by_rows]
        merged_bins = self._settings.max_leaves * self._bins.sizes.sum()
        has_many_rows = len(self._bins.by_row) * BINS_PER_ROW > merged_bins
        return [by_rows if has_many_rows else by_columns]

    def lone_copy(self) -> NewtonGrower:
        """One that shares the bins, and grows other trees meanwhile on a single thread."""
        lone = copy.copy(self)
        lone.most_threads = 1
        lone._make_room()
        return lone

    @contextmanager
    def keeping_team(self) -> Iterator[None]:
        """For trees that follow each other closely."""
        self._keeps_team = True
        try:
            yield
        finally:
            self._keeps_team = False
            self._dismiss_team()

    def grow(self, gradients: Array, hessians: Array, seed: int) -> Tree:
        """A tree whose values are Newton steps."""
        if self._trial.lineup != self._lineup:
            self._dismiss_team()
            self._lineup = self._trial.lineup
        started = time.perf_counter()
        make_cells(self._work, self._settings, gradients, hessians, seed)
        team = self._team or self._call_team()
        self._take_part(rank=0, team_size=team.size)
        self._trial.note(time.perf_counter() - started)
        if not self._keeps_team or team.size == 1 or time.perf_counter() > self._team_leaves_at:
            self._dismiss_team()
        tree, self._leaf_of_node = harvest(self._work, self._bins, self._settings)
        return tree

    def _take_part(self, rank: int, team_size: int) -> None:
        shares_rows = self._lineup.shares_rows
        work = self._work if shares_rows else self._works_apart[rank]
        worker = Worker(rank=rank, team_size=team_size, shares_rows=shares_rows)
        newton.grow(work, self._bins, self._settings, worker)

    def _call_team(self) -> Team:
        self._work.barrier[0] = 0
        self._team_leaves_at = time.perf_counter() + TEAM_SECONDS
        self._team = Team(self._take_part, self._lineup.threads)
        return self._team

    def _dismiss_team(self) -> None:
        team = self._team
        self._team = None
        if team is None or team.size == 1:
            return
        self._work.counts["is_dismissed"] = True
        self._take_part(rank=0, team_size=team.size)
        team.wait()
        self._work.counts["is_dismissed"] = False

    def leaves(self) -> Array:
        """The leaf of the latest tree that each training row is in."""
        return self._leaf_of_node[self._work.node_of_row]

    def add_to(self, raw: Array, tree: Tree) -> None:
        """Add the latest tree's values, which may have been changed, to the rows' raw scores."""
        leaf_of_node = np.maximum(self._leaf_of_node, 0)  # no row ends in a split
        add_leaf_values(raw, self._work.node_of_row, tree.values[leaf_of_node, 0])
