import numpy as np
import pytest

from workbench.evaluation.curves import CurveColumn
from workbench.model.insight.inside.learning_curves import ErrorKind, curves_of_run


def test_the_last_round_has_the_blocks_held_out_error(two_classes):
    adaboost = two_classes.members[1].uid
    curves = curves_of_run(two_classes, adaboost)
    (line,) = [line for line in curves.lines if line.kind is ErrorKind.HELD_OUT]
    errors = 1 - two_classes.results[adaboost].by_fold["accuracy"]
    low, high = line.fold_range
    assert [low[-1], line.mean[-1], high[-1]] == pytest.approx(
        [errors.min(), errors.mean(), errors.max()]
    )
    assert curves.detail.alphas == pytest.approx(two_classes.histories[adaboost].alphas)


def test_gradient_boosting_has_the_final_fits_residuals(number):
    boosting = number.members[2].uid
    spread = curves_of_run(number, boosting).detail.spread
    assert np.array_equal(spread.median, number.curves[boosting][""][:, CurveColumn.RESIDUAL_50])
    assert (np.diff(spread, axis=0) > 0).all()
