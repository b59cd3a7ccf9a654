import numpy as np
import pytest

from tests.making import block, mixed_frame, train
from workbench.evaluation.curves import CurveColumn

GROWING = {
    "adaboost": {},
    "random_forest": {},
    "bagging": {},
    "gradient_boosting": {"early_stopping": False},
    "xgboost": {},
    "lightgbm": {},
    "catboost": {},
}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", GROWING)
def test_held_out_curves_end_at_the_folds_errors_when_a_fold_lacks_a_class(kind, classes):
    frame = mixed_frame(150, classes)
    frame.loc[0, "y"] = "a lone row"  # it sorts first, so the fold without it renumbers every class
    run = train(frame, block(kind, n_estimators=8, **GROWING[kind]), folds=3)
    curves = run.curves[run.root.uid]
    ends = [curves[str(fold)][-1, CurveColumn.HELD_OUT] for fold in run.folds]
    assert np.array(ends) == pytest.approx(1 - run.result.by_fold["accuracy"], abs=1e-6)
