"""How well the held-out probabilities pick out one class."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.evaluation.diagnostics import sweep
from workbench.model.design.design import Block
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

MOST_MEMBERS = 7  # more curves could not be told apart


@dataclass(frozen=True, kw_only=True)
class CurveKind:
    title: str
    reading: str  # how to read it, in a sentence
    across: str
    up: str
    # From the probabilities, the truth and the rows' weights.
    points: Callable[[Array, Array, Array | None], tuple[Array, Array]]
    has_diagonal: bool = False  # which stands for guessing


class NamedCurve(NamedTuple):
    name: str
    x: Array
    y: Array


@dataclass(frozen=True)
class ClassCurves:
    kind: CurveKind
    whole: NamedCurve
    members: list[NamedCurve]


def _roc(probability: Array, is_positive: Array, weights: Array | None) -> tuple[Array, Array]:
    swept = sweep(probability, is_positive, weights)
    return np.append(0, swept.false_alarm_rate), np.append(0, swept.recall)


def _precision_by_recall(
    probability: Array, is_positive: Array, weights: Array | None
) -> tuple[Array, Array]:
    swept = sweep(probability, is_positive, weights)
    return swept.recall, swept.precision


CURVE_KINDS = {
    "roc": CurveKind(
        title="ROC",
        reading="Each point is a threshold. The nearer a curve comes to the top left, the more it "
        "catches for its false alarms; the dashed line is guessing.",
        across="False alarm rate",
        up="Share caught",
        points=_roc,
        has_diagonal=True,
    ),
    "precision": CurveKind(
        title="Precision",
        reading="Each point is a threshold: catching more of the class (to the right) makes "
        "fewer of the alarms right. Higher is better.",
        across="Recall",
        up="Precision",
        points=_precision_by_recall,
    ),
}


def class_curves(run: Run, kind_name: str, positive: int) -> ClassCurves:
    kind = CURVE_KINDS[kind_name]
    is_positive = run.y == positive
    weights = run.weights

    def curve_of(block: Block) -> NamedCurve:
        probability = run.results[block.uid].answer.values[:, positive]
        x, y = kind.points(probability, is_positive, weights)
        return NamedCurve(run.titles[block.uid], x, y)

    members = [curve_of(member) for member in run.members[:MOST_MEMBERS]]
    return ClassCurves(kind=kind, whole=curve_of(run.root), members=members)
