"""The blocks that are fitted, and how far each has got."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Protocol

from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array


class Progress(Protocol):
    """A training in progress. Blocks are named by their uid."""

    @property
    def problem(self) -> Problem: ...
    @property
    def design(self) -> Design: ...
    @property
    def planned(self) -> Mapping[str, int]:
        """How many fits each block needs."""

    @property
    def lines(self) -> Mapping[str, Mapping[str, Sized]]:
        """The rounds that each block has reported, by split."""

    def state(self, block: str, /) -> str: ...
    def curves(self, block: str, /) -> dict[str, Array]: ...


@dataclass(frozen=True, kw_only=True)
class BlockState:
    uid: str
    title: str
    state: str
    has_rounds: bool
    rounds_reported: int = 0  # while it trains, over all of its fits


def _active_blocks(design: Design) -> Sequence[Block]:
    """The outermost first."""
    assert design.root is not None
    return list(design.root.walk(True))


def blocks_so_far(progress: Progress) -> list[BlockState]:
    """Those with a fit to make or rounds to show. Until the plan is known, the outermost."""
    titles = progress.design.titles(progress.problem.task)
    uids = [block.uid for block in _active_blocks(progress.design)]
    listed = [uid for uid in uids if uid in progress.lines or progress.planned.get(uid)]
    return [
        BlockState(
            uid=uid,
            title=titles[uid],
            state=progress.state(uid),
            has_rounds=uid in progress.lines,
            rounds_reported=sum(len(lines) for lines in progress.lines.get(uid, {}).values()),
        )
        for uid in listed or uids[:1]
    ]


def blocks_of_run(run: Run) -> list[BlockState]:
    """Those with rounds to show, and the plain learners that were scored. Else the outermost."""
    listed = []
    for block in _active_blocks(run.design):
        is_scored_learner = not block.spec.members and block.uid in run.results
        if block.uid in run.curves or is_scored_learner:
            listed.append(block.uid)
    return [
        BlockState(uid=uid, title=run.titles[uid], state="Trained", has_rounds=uid in run.curves)
        for uid in listed or [run.root.uid]
    ]
