import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from workbench.model.insight.results.curves import class_curves


def test_the_area_under_each_roc_curve_is_its_auc(four_classes):
    run = four_classes
    curves = class_curves(run, "roc", positive=2)
    blocks = [run.root, *run.members]
    for curve, block in zip([curves.whole, *curves.members], blocks, strict=True):
        probability = run.results[block.uid].answer.values[:, 2]
        assert curve.name == run.titles[block.uid]
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(
            roc_auc_score(run.y == 2, probability)
        )


def test_at_full_recall_precision_is_the_share_of_positives(two_classes):
    curve = class_curves(two_classes, "precision", positive=1).whole
    assert curve.x[-1] == 1
    assert curve.y[-1] == pytest.approx(two_classes.y.mean())
