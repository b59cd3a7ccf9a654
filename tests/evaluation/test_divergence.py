import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.runtime.errors import UserError

WILD = block("xgboost", learning_rate=100)
DESIGNS = {
    "XGBoost": block("voting", WILD, LINEAR, TREE, rule="median"),
    "LightGBM": block("lightgbm", learning_rate=100),
    "Gradient boosting": block("gradient_boosting", learning_rate=100),
    "Bagging": block("bagging", WILD, n_estimators=3),
    "AdaBoost": block("adaboost", WILD, n_estimators=2),
    "XGBoost, the final model of Stacking,": block(
        "stacking", LINEAR, TREE, final=block("xgboost", learning_rate=100, n_estimators=8)
    ),
}


@pytest.mark.parametrize("title", DESIGNS)
def test_a_block_that_diverges_is_named_and_gives_no_run(title):
    with pytest.raises(UserError, match=f"^{title} .*diverged"):
        train(mixed_frame(120, 0), DESIGNS[title], folds=1)


@pytest.mark.parametrize("design", [LINEAR, block("voting", LINEAR, TREE, weights="held_out")])
def test_one_wild_held_out_row_is_no_divergence(design):
    frame = mixed_frame(120, 0)
    frame.loc[7, "a"] = 1e6
    assert train(frame, design).result.by_fold["rmse"].max() > 1e3
