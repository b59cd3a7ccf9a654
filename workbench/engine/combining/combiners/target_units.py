"""From one member's rate or logarithm to the target's own units, which the evidence has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence, Needs
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes.target_units import ExposureNode, LogTargetNode, TargetUnitsNode

HEADROOM = 2  # the ceiling, as a multiple of the largest target


@dataclass(frozen=True, eq=False)
class LearnedUnits:
    node: TargetUnitsNode

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        assert X is not None
        return self.node.convert(answers[0], X)

    def to_node(self) -> TargetUnitsNode:
        return self.node


@dataclass(frozen=True)
class ExposureCombiner:
    least_rate: float

    needs = Needs.NOTHING
    reads = "values"
    reads_inputs = True
    trains_model = False

    def learn(self, evidence: Evidence | None) -> LearnedUnits:
        return LearnedUnits(ExposureNode(least_rate=self.least_rate))


@dataclass(frozen=True, kw_only=True)
class LogTargetCombiner:
    """Scales the answers so that their total is that of the target, on held-out rows.

    Duan's smearing, the mean of exp(residual), does that only if the noise is alike in all rows.
    A ratio of totals is the same mean, with each row weighted by its prediction.
    """

    shift: float
    corrects: bool  # not for a quantile, which the logarithm leaves in its place

    reads = "values"
    reads_inputs = True
    trains_model = False

    @property
    def needs(self) -> Needs:
        """The ceiling alone takes only the training rows' targets, and so no further fit."""
        return Needs.HELD_OUT_ANSWERS if self.corrects else Needs.TRAINING_ANSWERS

    def learn(self, evidence: Evidence | None) -> LearnedUnits:
        assert evidence is not None
        sample = evidence.sample
        ceiling = HEADROOM * float(sample.y.max())
        plain = LogTargetNode(shift=self.shift, ceiling=ceiling, factor=1.0)
        if not self.corrects:
            return LearnedUnits(plain)
        typical = plain.convert(evidence.answers[0], sample.X).predictions
        predicted = np.average(typical, weights=sample.weights)
        actual = np.average(sample.y, weights=sample.weights)
        factor = float(actual / predicted) if predicted > 0 else 1.0
        return LearnedUnits(replace(plain, factor=factor))
