from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score

from workbench.model.insight.use.threshold import threshold_curves


def test_each_point_is_what_that_threshold_would_give(two_classes):
    decision = replace(two_classes.design.decision, miss_cost=5)
    run = replace(two_classes, design=replace(two_classes.design, decision=decision))
    curves = threshold_curves(run)
    alarms = run.result.answer.values[:, 1] >= curves.thresholds[:, None]
    is_positive = run.y == 1
    cost = 5 * (~alarms & is_positive).sum(axis=1) + (alarms & ~is_positive).sum(axis=1)
    assert curves.relative_cost == pytest.approx(cost / cost.max())
    for point in np.linspace(0, len(alarms) - 1, 4, dtype=int):
        assert curves.recall[point] == pytest.approx(recall_score(run.y, alarms[point]))
        assert curves.precision[point] == pytest.approx(precision_score(run.y, alarms[point]))
