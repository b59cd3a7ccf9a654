"""Filling, encoding and scaling, learned inside each fit so that held-out rows never inform it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.engine.core.base import Model
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array, in_parts
from workbench.runtime.nodes import Node, answer_node
from workbench.runtime.nodes.prepared import GAP_CODE, Preparation, PreparedNode
from workbench.runtime.nodes.wrappers import RescaledNode

MOST_LEVELS = 64  # per column; rarer categories share the all-zero code
LEAST_SPREAD = 1e-12  # as a share of a column's mean; anything less is only rounding


class _NumberColumn(NamedTuple):
    fill: float
    centre: float
    scale: float
    marks_gaps: bool


def _learn_number_column(values: Array) -> _NumberColumn:
    gaps = np.isnan(values)
    marks_gaps = bool(gaps.any() and not gaps.all())
    fill = 0.0 if gaps.all() else float(np.median(values[~gaps]))
    filled = np.where(gaps, fill, values)
    centre = filled.mean()
    spread = filled.std()
    scale = spread if spread > LEAST_SPREAD * abs(centre) else 1.0
    return _NumberColumn(fill=fill, centre=centre, scale=scale, marks_gaps=marks_gaps)


def _commonest_codes(values: Array) -> list[float]:
    codes, counts = np.unique(np.nan_to_num(values, nan=GAP_CODE), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    return sorted(codes[commonest].tolist())


def learn_steps(X: Array, categorical: Sequence[int]) -> Preparation:
    numbers = np.setdiff1d(np.arange(X.shape[1]), categorical).astype(np.int64)
    learned = [_learn_number_column(X[:, column]) for column in numbers]
    category_columns = []
    category_codes = []
    for column in categorical:
        for code in _commonest_codes(X[:, column]):
            category_columns.append(column)
            category_codes.append(code)
    return Preparation(
        numbers=numbers,
        fill=np.array([column.fill for column in learned], dtype=float),
        centre=np.array([column.centre for column in learned], dtype=float),
        scale=np.array([column.scale for column in learned], dtype=float),
        marked=np.flatnonzero([column.marks_gaps for column in learned]).astype(np.int64),
        category_columns=np.array(category_columns, dtype=np.int64),
        category_codes=np.array(category_codes, dtype=float),
    )


class TargetScale(NamedTuple):
    centre: float = 0.0
    scale: float = 1.0

    def standardise(self, y: Array) -> Array:
        return (y - self.centre) / self.scale

    def in_target_units(self, member: Node) -> Node:
        """`member` learned the standardised target."""
        return RescaledNode(centre=self.centre, scale=self.scale, member=member)


def standardised_target(sample: Sample) -> tuple[Sample, TargetScale]:
    """For learners whose settings assume a target near unit size."""
    target_scale = TargetScale(centre=float(sample.y.mean()), scale=float(sample.y.std()) or 1.0)
    return replace(sample, y=target_scale.standardise(sample.y)), target_scale


class Prepared(Model):
    """A learner on dense, scaled inputs. Its fit is a node, so it predicts as its export will."""

    def _fit_prepared(self, sample: Sample) -> Node:
        """Fit on inputs that `steps_` has prepared."""
        raise NotImplementedError

    def _fit(self, sample: Sample) -> None:
        self.steps_ = learn_steps(sample.X, self._categorical())
        prepared = replace(sample, X=self.steps_.apply(sample.X))
        self.node_ = self._fit_prepared(prepared)

    def _answer(self, X: Array) -> Answer:
        node = self._to_node()
        return in_parts(lambda rows: answer_node(node, X[rows]), len(X), cells_per_row=X.shape[1])

    def _to_node(self) -> Node:
        return PreparedNode(steps=self.steps_, member=self.node_)
