"""Settings that are out of all proportion are refused before they cost anything."""

import numpy as np
import pytest

from tests.making import block, mixed_frame, problem_of, train
from workbench import engine
from workbench.cli.main import main
from workbench.model.design.check import check, require_sound
from workbench.model.design.design_json import design_from_record
from workbench.model.design.findings import Level
from workbench.runtime.errors import UserError

FRAME = mixed_frame(300)
X = np.arange(40.0).reshape(20, 2)
Y = np.arange(20) % 2


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (block("bagging", max_samples=10**8), "Bagging .* limit of 2,000,000"),
        (block("bagging", max_samples=10**8, n_estimators=1), "Bagging .* limit of 10,000,000"),
        (block("voting", block("random_forest", max_samples=10**7)), "Random forest .* 500,000"),
        (block("bagging", block("extra_trees"), n_estimators=20_000), "Bagging .* of 1,000,000"),
    ],
)
def test_a_design_out_of_proportion_loads_but_is_refused_training(record, message):
    design = design_from_record(record)
    with pytest.raises(UserError, match=message):
        require_sound(design, problem_of(FRAME))


@pytest.mark.parametrize(
    "record",
    [
        block("bagging", n_estimators=3, max_samples=100_000),
        block("bagging", n_estimators=3, max_samples=10**8, bootstrap=False),
        block("tree", max_depth=3, random_state=10**400),
    ],
)
def test_large_settings_that_cost_little_still_train(record):
    assert check(design_from_record(record), problem_of(FRAME)) == []
    assert train(FRAME, record, folds=2).result.scores["auc"] > 0.7


@pytest.mark.parametrize(
    ("weight", "levels"), [(1e100, [Level.WARNING]), (1e-100, [Level.WARNING]), (500, [])]
)
def test_a_class_weight_that_drowns_the_others_warns(weight, levels):
    design = design_from_record(block("tree", class_weight={"yes": weight}))
    assert [finding.level for finding in check(design, problem_of(FRAME))] == levels


@pytest.mark.parametrize("flag", ["--seed", "--folds", "--sample", "--budget"])
def test_an_overlong_flag_is_named_and_not_repeated(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["train", "data.csv", "--target", "y", flag, "9" * 5_000])
    message = capsys.readouterr().err.splitlines()[-1]
    assert flag in message
    assert len(message) < 200


@pytest.mark.parametrize("name", ["BaggingClassifier", "RandomForestRegressor"])
def test_estimators_refuse_only_absurd_counts(name):
    estimator = getattr(engine, name)
    assert len(estimator(n_estimators=2, max_samples=5_000).fit(X, Y).estimators_) == 2
    for count in (10**8, 10**5_000):
        with pytest.raises(ValueError, match="max_samples may be at most"):
            estimator(max_samples=count).fit(X, Y)
    with pytest.raises(ValueError, match="n_estimators may be at most"):
        estimator(n_estimators=10**12).fit(X, Y)
