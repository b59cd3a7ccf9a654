"""A metric as the loss that a vote's weights are learned for."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.combining.combiners.target_units import LogTargetCombiner
from workbench.engine.core.sample import Sample
from workbench.evaluation.metrics import METRICS, score
from workbench.evaluation.results import merit_of
from workbench.runtime.answer import Answer


@dataclass(frozen=True, kw_only=True)
class MetricLoss:
    """Logarithms are turned back first. Rates are judged as they are, weighted by exposure.

    Its repr is part of the key under which the vote's fits are cached.
    """

    metric: str
    positive: int
    log_shift: float | None = None
    is_quantile: bool = False  # so a logarithm is turned back without a correction

    def __call__(self, answer: Answer, sample: Sample) -> float:
        if self.log_shift is not None:
            sample = replace(sample, y=np.maximum(np.exp(sample.y) - self.log_shift, 0))
            combiner = LogTargetCombiner(shift=self.log_shift, corrects=not self.is_quantile)
            answer = combiner.learn(Evidence(sample, [answer])).node.convert(answer, sample.X)
        names = [self.metric]
        if METRICS[self.metric].skips_unanswered:
            names.append("coverage")
        scores = score(answer, sample.y, self.positive, sample.weights, names=names)
        return -merit_of(scores, self.metric)
