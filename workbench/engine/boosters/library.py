"""The fit that the three libraries' blocks share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.core.base import Model
from workbench.engine.core.curve import UNSEEN_CLASS, Curve
from workbench.engine.core.divergence import largest_step, require_within
from workbench.engine.core.pool import borrowed_cores
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import Round, current, report
from workbench.engine.learners.prepared import TargetScale, standardised_target
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.trees import TreesNode


class WatchedRows(NamedTuple):
    X: Array
    y: Array
    weights: Array | None


class Schedule(NamedTuple):
    """How a library is to run its rounds."""

    rounds: int
    threads: int
    watched: Sequence[WatchedRows]  # some training rows, then any held-out rows; or nothing
    # Takes a round's number, from 1, and the errors on `watched`. Returns whether to stop.
    after_round: Callable[[int, Sequence[float]], bool]


class Objective(NamedTuple):
    """A library's own names for what it minimises, and for the error that curves show."""

    loss: str
    metric: str


def _watched_rows(curve: Curve, n_classes: int) -> tuple[list[WatchedRows], float]:
    """Also the share of held-out rows whose class the fit lacks, which the libraries refuse."""
    if not curve.active:
        return [], 0.0
    training = np.arange(len(curve.rows))
    held_out = np.arange(len(curve.rows), len(curve.y))
    known = held_out[curve.y[held_out] != UNSEEN_CLASS] if n_classes else held_out
    watched = [
        WatchedRows(X=curve.X[rows], y=curve.y[rows], weights=curve.weights_of(rows))
        for rows in (training, known)
        if len(rows)
    ]
    if len(known) == len(held_out):
        return watched, 0.0
    is_unseen = curve.y[held_out] == UNSEEN_CLASS
    return watched, float(np.average(is_unseen, weights=curve.weights_of(held_out)))


def _in_target_units(node: TreesNode | ConstantNode, target: TargetScale) -> Node:
    if isinstance(node, ConstantNode):
        return replace(node, values=node.values * target.scale + target.centre)
    base = node.base * target.scale + target.centre
    return replace(node, values=node.values * target.scale, base=base)


class Library(Model):
    """A booster that another library fits. Its trees become a node, which then predicts."""

    n_estimators: int

    def _train(self, sample: Sample, schedule: Schedule) -> TreesNode | ConstantNode:
        """Fit `booster_`, and return it as a node."""
        raise NotImplementedError

    def _link(self) -> str:
        if not self._n_classes:
            return "number"
        return "logistic" if self._n_classes == 2 else "softmax"

    def _fit(self, sample: Sample) -> None:
        scope = current()
        watched, unseen_share = _watched_rows(Curve(sample, self.n_estimators), sample.n_classes)
        target = TargetScale()
        if not sample.n_classes:
            # The libraries hold targets in single precision, and ignore gains below a fixed size.
            sample, target = standardised_target(sample)
            watched = [rows._replace(y=target.standardise(rows.y)) for rows in watched]

        def after_round(number: int, errors: Sequence[float]) -> bool:
            training = errors[0] if errors else np.nan
            held_out = errors[1] if len(errors) > 1 else np.nan
            held_out += unseen_share * (1 - held_out)  # a row of an unseen class is always missed
            event = Round(
                number=number,
                total=self.n_estimators,
                training=training * target.scale,
                held_out=held_out * target.scale,
            )
            report(event)
            return bool(scope.stop.flag[0] or scope.stop.keeping)

        rounds = min(self.n_estimators, scope.round_limit or self.n_estimators)
        with borrowed_cores() as threads:
            schedule = Schedule(
                rounds=rounds, threads=threads, watched=watched, after_round=after_round
            )
            node = self._train(sample, schedule)
        scope.stop.check()
        step_limit = np.inf if sample.n_classes else largest_step(sample.y)
        require_within(node.values, step_limit)
        self.node_ = _in_target_units(node, target)

    def _answer(self, X: Array) -> Answer:
        return answer_compiled(self.node_, X)

    def _to_node(self) -> Node:
        return self.node_
