"""Imputing, encoding and scaling, learned inside each fit so that held-out rows never inform them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from workbench.engine.core.base import Model
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array, in_parts
from workbench.runtime.nodes import Node, answer_node
from workbench.runtime.nodes.prepared import Preparation, PreparedNode
from workbench.runtime.nodes.wrappers import RescaledNode

MOST_LEVELS = 64  # per column; rarer categories share the all-zero code


def learn_steps(X: Array, categorical: Sequence[int]) -> Preparation:
    numbers = np.setdiff1d(np.arange(X.shape[1]), categorical).astype(np.int64)
    fill, centre, scale, marked = (
        np.zeros(len(numbers)),
        np.zeros(len(numbers)),
        np.ones(len(numbers)),
        [],
    )
    for at, column in enumerate(numbers):
        values = X[:, column].copy()
        gaps = np.isnan(values)
        if gaps.any() and not gaps.all():
            fill[at] = np.median(values[~gaps])
            marked.append(at)
        values[gaps] = fill[at]
        centre[at], spread = values.mean(), values.std()
        scale[at] = spread if spread > 1e-12 * abs(centre[at]) else 1.0
    columns, codes = [], []
    for column in categorical:
        seen, counts = np.unique(np.nan_to_num(X[:, column], nan=-1), return_counts=True)
        kept = np.sort(seen[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
        columns += [column] * len(kept)
        codes += kept.tolist()
    return Preparation(
        numbers=numbers,
        fill=fill,
        centre=centre,
        scale=scale,
        marked=np.array(marked, dtype=np.int64),
        category_columns=np.array(columns, dtype=np.int64),
        category_codes=np.array(codes, dtype=float),
    )


class TargetScale(NamedTuple):
    centre: float
    scale: float

    def undone(self, member: Node) -> Node:
        """A member that learned the standardised target, answering in the target's own units."""
        return RescaledNode(centre=self.centre, scale=self.scale, member=member)


def standardised_target(sample: Sample) -> tuple[Sample, TargetScale]:
    """For learners whose settings assume a target near unit size."""
    centre = float(sample.y.mean())
    scale = float(sample.y.std()) or 1.0
    return replace(sample, y=(sample.y - centre) / scale), TargetScale(centre, scale)


class Prepared(Model):
    """A learner on dense, scaled inputs. It is lowered as it is fitted, and predicts as its export will."""

    def _fit_prepared(self, sample: Sample) -> Node:
        raise NotImplementedError

    def _fit(self, sample: Sample) -> None:
        self.steps_ = learn_steps(sample.X, self._categorical())
        self.node_ = self._fit_prepared(replace(sample, X=self.steps_.apply(sample.X)))

    def _answer(self, X: Any) -> Answer:
        return in_parts(lambda rows: answer_node(self._to_node(), X[rows]), len(X), X.shape[1])

    def _to_node(self) -> Node:
        return PreparedNode(steps=self.steps_, member=self.node_)
