"""The state of a training in progress, built from its events."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.core.scope import Round
from workbench.evaluation.curves import round_line
from workbench.evaluation.events import Began, Ended, Planned, Reported, Tried
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array


@dataclass(eq=False)
class Live:
    problem: Problem
    design: Design  # its own copy: the user may go on editing
    budget: float | None = None  # set for a search
    started: float = field(default_factory=time.monotonic)
    planned: Counter[str] = field(default_factory=Counter)
    ended: Counter[str] = field(default_factory=Counter)
    under_way: dict[tuple[str, str], float] = field(
        default_factory=dict
    )  # (block, split): the share done
    seconds: dict[str, float] = field(default_factory=dict)
    lines: dict[str, dict[str, list[list[float]]]] = field(default_factory=dict)
    histories: dict[str, History] = field(default_factory=dict)
    trials: list[Tried] = field(default_factory=list)

    def on_event(self, event: Any) -> None:
        if isinstance(event, Tried):
            self.trials.append(event)
        elif isinstance(event, Planned):
            self.planned.update(event.blocks)
        elif isinstance(event, Began):
            self.under_way[event.block, event.split.name] = 0.0
        elif isinstance(event, Ended):
            self.under_way.pop((event.block, event.split.name), None)
            self.ended[event.block] += 1
            self.seconds[event.block] = self.seconds.get(event.block, 0) + event.seconds
        elif isinstance(event, Reported) and isinstance(event.event, History):
            self.histories[event.block] = event.event
        elif isinstance(event, Reported) and isinstance(event.event, Round):
            self.lines.setdefault(event.block, {}).setdefault(event.split.name, []).append(
                round_line(event.event)
            )
            if (event.block, event.split.name) in self.under_way:
                self.under_way[event.block, event.split.name] = (
                    event.event.number / event.event.total
                )

    def curves(self, block: str) -> dict[str, Array]:
        return {split: np.array(lines) for split, lines in self.lines.get(block, {}).items()}

    def share(self, block: str) -> float:
        partly = sum(done for (owner, _), done in self.under_way.items() if owner == block)
        return (self.ended[block] + partly) / self.planned[block] if self.planned[block] else 1.0

    def state(self, block: str) -> str:
        if not self.planned[block]:
            return ""
        if self.ended[block] == self.planned[block]:
            return "Trained"
        begun = self.ended[block] or any(owner == block for owner, _ in self.under_way)
        return f"Fit {self.ended[block] + 1} of {self.planned[block]}" if begun else "Waiting"

    def overall(self) -> float:
        """The share of the work that is done, each block counting by how slow its fits have been."""
        if self.budget:
            return min(1.0, (time.monotonic() - self.started) / self.budget)
        each = {block: self.seconds[block] / count for block, count in self.ended.items() if count}
        sizes = {
            block: count * each.get(block, max(each.values(), default=1))
            for block, count in self.planned.items()
        }
        return (
            sum(size * self.share(block) for block, size in sizes.items()) / sum(sizes.values())
            if any(sizes.values())
            else 0.0
        )

    def status(self) -> str:
        done, elapsed = self.overall(), time.monotonic() - self.started
        text = (
            f"Tried {len(self.trials)}"
            if self.budget
            else f"Training · {self.ended.total()} of {self.planned.total()} fits done"
        )
        if not self.planned and not self.budget:
            return "Training…"
        left = elapsed * (1 - done) / done if done > 0.01 and elapsed > 1 else 0
        return (
            f"{text} · about {f'{left / 60:.0f} min' if left > 100 else f'{left:.0f} s'} left"
            if left >= 1
            else text
        )
