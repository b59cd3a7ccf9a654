"""What the three libraries' blocks share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.engine.core.base import Model
from workbench.engine.core.curve import UNSEEN_CLASS, Curve
from workbench.engine.core.divergence import largest_step, require_within
from workbench.engine.core.pool import borrowed_cores
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import Round, current, report
from workbench.engine.learners.prepared import standardised_target
from workbench.engine.trees.walk import answer_compiled
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.trees import TreesNode

Watched = Sequence[tuple[Array, Array]]  # (X, y): some training rows, then any held-out rows
AfterRound = Callable[
    [int, Sequence[float]], bool
]  # given the errors on the watched rows; returns whether to stop


def _watched_rows(curve: Curve, sample: Sample) -> tuple[Watched, float]:
    """Also the share of held-out rows whose class the fit lacks. The libraries refuse to be shown those."""
    if not curve.active:
        return [], 0.0
    training = np.arange(len(curve.rows))
    held_out = np.arange(len(curve.rows), len(curve.y))
    known = held_out[curve.y[held_out] != UNSEEN_CLASS] if sample.n_classes else held_out
    watched = [(curve.X[rows], curve.y[rows]) for rows in (training, known) if len(rows)]
    return watched, (len(held_out) - len(known)) / max(len(held_out), 1)


def _in_target_units(node: TreesNode | ConstantNode, centre: float, scale: float) -> Node:
    if isinstance(node, ConstantNode):
        return replace(node, values=node.values * scale + centre)
    return replace(node, values=node.values * scale, base=node.base * scale + centre)


class Library(Model):
    def _train(
        self, sample: Sample, rounds: int, threads: int, watched: Watched, after_round: AfterRound
    ) -> TreesNode | ConstantNode:
        """Fit `booster_`, and return it lowered."""
        raise NotImplementedError

    def _link(self) -> str:
        return (
            "number" if not self._n_classes else "logistic" if self._n_classes == 2 else "softmax"
        )

    def _fit(self, sample: Sample) -> None:
        scope = current()
        watched, unseen_share = _watched_rows(Curve(sample, self.n_estimators), sample)
        centre, scale = 0.0, 1.0
        if not sample.n_classes:
            # The libraries hold targets in single precision, and ignore gains below a fixed size.
            sample, undo = standardised_target(sample)
            centre, scale = undo.centre, undo.scale
            watched = [(X, (y - centre) / scale) for X, y in watched]

        def after_round(number: int, errors: Sequence[float]) -> bool:
            training, held_out = [*errors, np.nan, np.nan][:2]
            held_out += unseen_share * (1 - held_out)
            report(
                Round(
                    number, self.n_estimators, training=training * scale, held_out=held_out * scale
                )
            )
            return bool(scope.stop.flag[0] or scope.stop.keeping)

        rounds = min(self.n_estimators, scope.round_limit or self.n_estimators)
        with borrowed_cores() as threads:
            node = self._train(sample, rounds, threads, watched, after_round)
        scope.stop.check()
        require_within(node.values, np.inf if sample.n_classes else largest_step(sample.y))
        self.node_ = _in_target_units(node, centre, scale)

    def _answer(self, X: Any) -> Answer:
        return answer_compiled(self.node_, X)

    def _to_node(self) -> Node:
        return self.node_
