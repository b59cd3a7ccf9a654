"""The state of a training in progress, built from its events."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from workbench.engine.bagging.draws import BagDraws
from workbench.engine.boosting.history import History
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.scope import Round
from workbench.evaluation.curves import round_line
from workbench.evaluation.events import Began, Ended, Fitted, Planned, Reported, Tried
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node

# Earlier than these, an estimate of the time left would be wild.
LEAST_SHARE_TO_ESTIMATE = 0.01
LEAST_SECONDS_TO_ESTIMATE = 1
MOST_SECONDS_SHOWN = 100  # a longer time is shown in minutes

RoundLines = list[list[float]]  # a curve so far, one line a round


@dataclass(eq=False)
class Live:
    """The counters and dictionaries are keyed by a block's uid."""

    problem: Problem
    design: Design  # its own copy: the user may go on editing
    budget: float | None = None  # in seconds; set for a search
    started: float = field(default_factory=time.monotonic)
    planned: Counter[str] = field(default_factory=Counter)  # fits
    ended: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, float] = field(default_factory=dict)  # that the ended fits took
    # The share that is done of each running fit, by its block and its split's name.
    under_way: dict[tuple[str, str], float] = field(default_factory=dict)
    began: dict[tuple[str, str], float] = field(default_factory=dict)  # when, by the same keys
    lines: dict[str, dict[str, RoundLines]] = field(default_factory=dict)  # then by split
    histories: dict[str, History] = field(default_factory=dict)
    draws: dict[str, BagDraws] = field(default_factory=dict)
    kept_rounds: dict[str, tuple[int, ...]] = field(default_factory=dict)  # by the folds so far
    # The models of all rows, which the training holds anyway. Those of folds are not kept.
    nodes: dict[str, Node] = field(default_factory=dict)
    trials: list[Tried] = field(default_factory=list)

    def on_event(self, event: object) -> None:
        match event:
            case Tried():
                self.trials.append(event)
            case Planned():
                self.planned.update(event.blocks)
            case Began():
                self.under_way[event.block, event.split.name] = 0.0
                self.began[event.block, event.split.name] = time.monotonic()
            case Ended():
                self.under_way.pop((event.block, event.split.name), None)
                self.ended[event.block] += 1
                self.seconds[event.block] = self.seconds.get(event.block, 0) + event.seconds
            case Fitted() if not self.budget:
                self.nodes[event.block] = event.node
            case Reported(event=History() as history):
                self.histories[event.block] = history
            case Reported(event=BagDraws() as draws):
                self.draws[event.block] = draws
            case Reported(event=KeptRounds(rounds)):
                self.kept_rounds[event.block] = (*self.kept_rounds.get(event.block, ()), rounds)
            case Reported(event=Round() as latest):
                self._add_round(event.block, event.split.name, latest)

    def _add_round(self, block: str, split: str, latest: Round) -> None:
        by_split = self.lines.setdefault(block, {})
        by_split.setdefault(split, []).append(round_line(latest))
        if (block, split) in self.under_way:
            self.under_way[block, split] = latest.number / latest.total

    def curves(self, block: str) -> dict[str, Array]:
        return {split: np.array(lines) for split, lines in self.lines.get(block, {}).items()}

    def _running_shares(self, block: str) -> list[float]:
        return [share for (owner, _), share in self.under_way.items() if owner == block]

    def share(self, block: str) -> float:
        """How much of a block's training is done."""
        if not self.planned[block]:
            return 1.0
        return (self.ended[block] + sum(self._running_shares(block))) / self.planned[block]

    def state(self, block: str) -> str:
        """Empty for a block that needs no fit."""
        planned = self.planned[block]
        ended = self.ended[block]
        if not planned:
            return ""
        if ended == planned:
            return "Trained"
        if ended or self._running_shares(block):
            return f"Fit {ended + 1} of {planned}"
        return "Waiting"

    def overall(self) -> float:
        """The share of the work that is done, each block counting by how slow its fits are."""
        if self.budget:
            return min(1.0, self._elapsed() / self.budget)
        costs = self._expected_seconds()
        total = sum(costs.values())
        if not total:
            return 0.0
        return sum(cost * self.share(block) for block, cost in costs.items()) / total

    def _expected_seconds(self) -> dict[str, float]:
        """A block goes by its ended fits, or else by a running one, or else by the slowest."""
        per_fit = {
            block: (time.monotonic() - self.began[block, split]) / share
            for (block, split), share in self.under_way.items()
            if share > LEAST_SHARE_TO_ESTIMATE
        }
        per_fit |= {
            block: self.seconds[block] / count for block, count in self.ended.items() if count
        }
        slowest = max(per_fit.values(), default=1)
        return {block: count * per_fit.get(block, slowest) for block, count in self.planned.items()}

    def status(self) -> str:
        if self.budget:
            progress = f"Tried {len(self.trials)}"
        elif self.planned:
            progress = f"Training · {self.ended.total()} of {self.planned.total()} fits done"
        else:
            return "Training…"
        left = self._seconds_left()
        if left < 1:
            return progress
        if left > MOST_SECONDS_SHOWN:
            return f"{progress} · about {left / 60:.0f} min left"
        return f"{progress} · about {left:.0f} s left"

    def _elapsed(self) -> float:
        return time.monotonic() - self.started

    def _seconds_left(self) -> float:
        """0 while it is too early to say."""
        done = self.overall()
        elapsed = self._elapsed()
        if done <= LEAST_SHARE_TO_ESTIMATE or elapsed <= LEAST_SECONDS_TO_ESTIMATE:
            return 0
        return elapsed * (1 - done) / done
