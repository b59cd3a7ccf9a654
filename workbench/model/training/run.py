"""A finished training."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.data.preparation import standing_notices
from workbench.engine.bagging.draws import BagDraws
from workbench.engine.boosting.history import History
from workbench.evaluation.dataset import HIDDEN
from workbench.evaluation.fits import Fit
from workbench.evaluation.metric_listing import metric_choices
from workbench.evaluation.metrics import METRICS, Scores, score
from workbench.evaluation.results import Result, scored_rows, weights_of
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.model.training.metric_choice import design_quantile
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.calibration import CalibrationNode
from workbench.runtime.nodes.target_units import TargetUnitsNode
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.nodes.vote import VoteNode


def root_node(model: Node) -> Node:
    """The design's outermost block, under any threshold, calibration, exposure or logarithm."""
    while isinstance(model, ThresholdNode | CalibrationNode | TargetUnitsNode):
        model = model.members[0]
    return model


def calibration_node(model: Node) -> CalibrationNode | None:
    if isinstance(model, ThresholdNode):
        model = model.members[0]
    return model if isinstance(model, CalibrationNode) else None


class ResultRow(NamedTuple):
    """A row of the results table."""

    block: Block | None  # None for the baseline
    title: str
    depth: int
    result: Result


@dataclass(frozen=True, eq=False, kw_only=True)
class Run:
    # What was asked.
    problem: Problem
    design: Design

    # How it scored.
    folds: tuple[int, ...]  # those that were scored
    results: dict[str, Result]  # by block
    baseline: Result
    test_answer: Answer | None = None  # on the final test set, if one is hidden

    # What it made.
    model: Node  # fitted on all rows
    # As `folds`, but a project leaves out large ones. `models_by_fold` fits them again.
    fold_models: tuple[Node, ...]
    fits: dict[str, Fit] = field(default_factory=dict)  # so a reopened project can recombine

    # How it went.
    curves: dict[str, dict[str, Array]]  # by block, then by the name of the split
    histories: dict[str, History]  # by block
    draws: dict[str, BagDraws] = field(default_factory=dict)  # by block
    # By block, what early stopping kept in each fold.
    kept_rounds: dict[str, tuple[int, ...]] = field(default_factory=dict)
    notices: tuple[str, ...]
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

    @property
    def weights(self) -> Array | None:
        """Of the held-out rows, if the user gave any."""
        return weights_of(self.problem.data, self.rows)

    @cached_property
    def titles(self) -> dict[str, str]:
        return self.design.titles(self.problem.task)

    @property
    def members(self) -> list[Block]:
        return [member for member in self.root.active_members if member.uid in self.results]

    @property
    def all_notices(self) -> list[str]:
        of_table = standing_notices(self.problem.table, self.problem.setup.steps)
        return [*of_table, *self.problem.notices, *self.notices]

    @property
    def threshold(self) -> float | None:
        return self.model.threshold if isinstance(self.model, ThresholdNode) else None

    @cached_property
    def vote_weights(self) -> dict[str, float]:
        """Each voting member's weight in the final model, as set or as learned."""
        return _vote_weights(self.root, root_node(self.model))

    @cached_property
    def metric_choices(self) -> list[str]:
        """Those that it can be judged by."""
        return metric_choices(self.result.scores)

    @cached_property
    def predicted_quantile(self) -> float | None:
        return design_quantile(self.design, self.problem.task)

    @property
    def scored_quantile(self) -> float | None:
        """The one whose pinball loss is among its scores."""
        quantiles = (METRICS[name].quantile for name in self.metric_choices)
        return next(filter(None, quantiles), None)

    def leading_metric(self, chosen: str | None) -> str:
        if chosen in self.metric_choices:
            return chosen
        return self.problem.leading_metric(None, self.scored_quantile)

    @property
    def metric(self) -> str:
        """The one that led when it was trained."""
        return self.leading_metric(self.problem.setup.metric)

    def how_checked(self) -> str:
        weight = self.problem.setup.weight
        folds = self._folds_in_words()
        return f"{folds}, weighted by '{weight}'" if weight else folds

    def _folds_in_words(self) -> str:
        setup = self.problem.setup
        folds = "one hold-out" if len(self.folds) == 1 else f"{len(self.folds)} folds"
        if setup.time:
            return f"{folds} in order of '{setup.time}'"
        if setup.group:
            return f"{folds} that keep each '{setup.group}' together"
        return folds

    def baseline_title(self) -> str:
        data = self.problem.data
        if data.exposure is not None:
            return "answering a flat rate"
        if self.scored_quantile is not None:
            return f"answering the {100 * self.scored_quantile:g}% quantile"
        if not data.n_classes:
            return "answering the mean"
        return f"answering “{self.problem.class_names[data.commonest_class]}”"

    def lines(self) -> list[ResultRow]:
        """Each scored block above its members, and the baseline last."""
        baseline = ResultRow(
            block=None, title=f"Always {self.baseline_title()}", depth=0, result=self.baseline
        )
        return [*self._lines_from(self.root, depth=0), baseline]

    def _lines_from(self, block: Block, depth: int) -> Iterator[ResultRow]:
        if block.uid not in self.results:
            return
        yield ResultRow(
            block=block, title=self.titles[block.uid], depth=depth, result=self.results[block.uid]
        )
        for member in block.active_members:
            yield from self._lines_from(member, depth + 1)

    def test_scores(self) -> Scores | None:
        if self.test_answer is None:
            return None
        data = self.problem.data
        rows = data.rows_of(HIDDEN)
        return score(
            self.test_answer,
            data.y[rows],
            self.problem.positive,
            weights_of(data, rows),
            names=self.result.scores,
        )


def _vote_weights(block: Block, node: Node) -> dict[str, float]:
    if not block.fits_members_apart:
        return {}
    assert isinstance(node, Combination)
    weights = {}
    for position, member in enumerate(block.active_members):
        if isinstance(node, VoteNode):
            weights[member.uid] = float(np.mean(node.weights[position]))
        weights |= _vote_weights(member, node.members[position])
    return weights
