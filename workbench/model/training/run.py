"""A finished training, and what can be said of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.engine.boosting.history import History
from workbench.evaluation.dataset import HIDDEN
from workbench.evaluation.fits import Fit
from workbench.evaluation.metrics import Scores, score
from workbench.evaluation.results import Result, scored_rows
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.nodes.vote import VoteNode


def root_node(model: Node) -> Node:
    """The design's outermost block, under any decision threshold."""
    return model.members[0] if isinstance(model, ThresholdNode) else model


class ResultRow(NamedTuple):
    """A row of the results table."""

    block: Block | None  # None for the baseline
    title: str
    depth: int
    result: Result


@dataclass(frozen=True, eq=False)
class Run:
    problem: Problem
    design: Design
    folds: tuple[int, ...]  # those that were scored
    results: dict[str, Result]  # by block
    baseline: Result
    model: Node  # fitted on all rows
    fold_models: tuple[Node, ...]  # as `folds`, though large models keep only the first
    curves: dict[str, dict[str, Array]]  # by block, then by the name of the split
    histories: dict[str, History]
    notices: tuple[str, ...]
    test_answer: Answer | None = None
    fits: dict[str, Fit] = field(
        default_factory=dict
    )  # lets a reopened project recombine without refitting
    fits_made: int = 0
    seconds: float = 0.0
    complete: bool = True  # False after "Stop and keep"

    @property
    def root(self) -> Block:
        assert self.design.root is not None
        return self.design.root

    @property
    def result(self) -> Result:
        return self.results[self.root.uid]

    @cached_property
    def rows(self) -> Array:
        """The dataset row of each held-out answer."""
        return scored_rows(self.problem.data, self.folds)

    @property
    def y(self) -> Array:
        return self.problem.data.y[self.rows]

    @cached_property
    def titles(self) -> dict[str, str]:
        return self.design.titles(self.problem.task)

    @property
    def members(self) -> list[Block]:
        return [member for member in self.root.active_members if member.uid in self.results]

    @property
    def all_notices(self) -> list[str]:
        return [*self.problem.table.notices, *self.problem.notices, *self.notices]

    @property
    def threshold(self) -> float | None:
        return self.model.threshold if isinstance(self.model, ThresholdNode) else None

    @cached_property
    def vote_weights(self) -> dict[str, float]:
        """Each voting member's weight in the final model, as set or as learned."""
        found: dict[str, float] = {}

        def visit(block: Block, node: Node) -> None:
            for at, member in enumerate(block.active_members if block.fits_members_apart else ()):
                assert isinstance(node, Combination)
                if isinstance(node, VoteNode):
                    found[member.uid] = float(np.mean(node.weights[at]))
                visit(member, node.members[at])

        visit(self.root, root_node(self.model))
        return found

    def how_checked(self) -> str:
        setup, text = (
            self.problem.setup,
            "one hold-out" if len(self.folds) == 1 else f"{len(self.folds)} folds",
        )
        if setup.time:
            return f"{text} in order of '{setup.time}'"
        return f"{text} that keep each '{setup.group}' together" if setup.group else text

    def baseline_title(self) -> str:
        data = self.problem.data
        return (
            f"answering “{self.problem.class_names[data.commonest_class]}”"
            if data.n_classes
            else "answering the mean"
        )

    def lines(self) -> list[ResultRow]:
        def below(block: Block, depth: int) -> list[ResultRow]:
            if block.uid not in self.results:
                return []
            own = ResultRow(block, self.titles[block.uid], depth, self.results[block.uid])
            return [
                own,
                *(line for member in block.active_members for line in below(member, depth + 1)),
            ]

        return [
            *below(self.root, 0),
            ResultRow(None, f"Always {self.baseline_title()}", 0, self.baseline),
        ]

    def test_scores(self) -> Scores | None:
        data = self.problem.data
        return self.test_answer and score(
            self.test_answer, data.y[data.rows_of(HIDDEN)], self.problem.positive
        )
