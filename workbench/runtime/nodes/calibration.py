"""A smooth map from a model's probabilities to the rates that held-out rows showed."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..answer import ABSTAIN, Answer, Array, from_probabilities, softmax
from ..array_types import Matrix, Vector
from .node import Combination, Node, TreeSummer, require


def softened_log(probabilities: Array, softening: float) -> Array:
    """It rises throughout, is finite at 0, and hardly tells apart what is below `softening`."""
    return np.log(np.maximum(probabilities, 0) + softening)


@dataclass(frozen=True, eq=False)
class CalibrationNode(Combination):
    """Answers the softmax, over the classes, of `bias + Σ slope × ln(probability + softening)`."""

    kind = "calibration"

    softenings: Vector
    slopes: Matrix  # softenings × classes; none is negative, so two classes keep their ranking
    bias: Vector  # per class
    keeps_labels: bool = False  # for a vote whose rule counts votes, and reads no probability
    members: tuple[Node, ...] = ()  # only one

    def calibrate(self, answer: Answer) -> Answer:
        scores = np.tile(self.bias, (len(answer.values), 1))
        for softening, slopes in zip(self.softenings, self.slopes):
            scores += slopes * softened_log(answer.values, softening)
        calibrated = from_probabilities(softmax(scores))
        is_kept = self.keeps_labels | (answer.predictions == ABSTAIN)
        labels = np.where(is_kept, answer.predictions, calibrated.predictions)
        return calibrated._replace(labels=labels.astype(np.int32))

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        return self.calibrate(self.members[0].answer(X, summer))

    def check(self) -> None:
        shape = (len(self.softenings), len(self.bias))
        require(self.slopes.shape == shape, "the number of a calibration's slopes")
        require((self.softenings > 0).all(), "a calibration's softenings")
        require((self.slopes >= 0).all(), "a calibration's slopes")
        require(np.isfinite(self.slopes + self.bias).all(), "a calibration's figures")

    def describe(self) -> str:
        return "Its probabilities are then calibrated."
