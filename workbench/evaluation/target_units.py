"""From held-out rates or logarithms to the target's own units."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.engine.combining.combiners.protocol import Combiner, Evidence
from workbench.engine.combining.combiners.target_units import ExposureCombiner, LogTargetCombiner
from workbench.evaluation.dataset import Dataset
from workbench.runtime.answer import Answer, Array

LEAST_RATE_SHARE = 1e-3  # of the flat rate


def _least_rate(data: Dataset) -> float:
    """A mean of 0 calls an event impossible, and leaves every deviance undefined.

    It has one digit, so that it says next to nothing of any held-out row.
    """
    least = min(LEAST_RATE_SHARE * data.flat_rate, data.fit_y[data.fit_y > 0].min() / 2)
    return float(f"{least:.0e}")


def units_combiner(data: Dataset, *, is_quantile: bool) -> Combiner | None:
    """None where the target is learned as it is."""
    if data.exposure is not None:
        return ExposureCombiner(least_rate=0.0 if is_quantile else _least_rate(data))
    if data.log_shift is None:
        return None
    return LogTargetCombiner(shift=data.log_shift, corrects=not is_quantile)


def cross_converted(
    learned: Answer, data: Dataset, rows: Array, parts: Sequence[Array], *, is_quantile: bool
) -> Answer:
    """Each part of `rows`, given as a mask, takes a correction learned on the other parts."""
    combiner = units_combiner(data, is_quantile=is_quantile)
    if combiner is None:
        return learned
    evidence = Evidence(data.in_target_units.sample(np.arange(len(data.y))).take(rows), [learned])
    values = np.empty(learned.values.shape)
    for is_own in parts:
        own = evidence.take(np.flatnonzero(is_own))
        others = evidence if is_own.all() else evidence.take(np.flatnonzero(~is_own))
        values[is_own] = combiner.learn(others).combine(own.answers, own.sample.X).values
    return Answer(values)
