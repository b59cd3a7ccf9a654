"""The losses for counts, amounts and quantiles, beside scikit-learn's and LightGBM's."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import mean_pinball_loss, mean_tweedie_deviance

from workbench.engine import GradientBoostingRegressor
from workbench.engine.boosting.tweedie import Tweedie
from workbench.engine.core.divergence import DivergedError
from workbench.engine.core.sample import Sample

POWERS = {"poisson": 1, "tweedie": 1.5, "gamma": 2}
TRAINING = slice(2000)
TEST = slice(2000, None)


def claims(loss, rows=4000):
    """Inputs, a target per unit of exposure, and the exposure."""
    draws = np.random.default_rng(0)
    X = draws.normal(size=(rows, 3)).round(1)
    mean = np.exp(0.7 * X[:, 0] - np.where(X[:, 1] > 0, 0.5, 0))
    exposure = draws.uniform(0.002, 1, rows)
    if loss == "gamma":
        return X, draws.gamma(3, 500 * mean), exposure
    counts = draws.poisson(0.4 * mean * exposure)
    amounts = counts if loss == "poisson" else draws.gamma(3 * counts, 500)
    return X, amounts / exposure, exposure


def boosting(loss, **params):
    return GradientBoostingRegressor(loss=loss, **{"n_estimators": 40, "max_depth": 3} | params)


def held_out_deviance(model, loss):
    X, y, weights = claims(loss)
    predicted = model.fit(X[TRAINING], y[TRAINING], weights[TRAINING]).predict(X[TEST])
    return mean_tweedie_deviance(
        y[TEST], predicted, sample_weight=weights[TEST], power=POWERS[loss]
    )


@pytest.mark.parametrize("loss", ["poisson", "gamma"])
def test_deviance_is_as_low_as_scikit_learns(loss):
    theirs = HistGradientBoostingRegressor(loss=loss, max_iter=40, max_depth=3)
    assert held_out_deviance(boosting(loss), loss) < 1.02 * held_out_deviance(theirs, loss)


@pytest.mark.parametrize("loss", POWERS)
def test_deviance_is_as_low_as_lightgbms(loss):
    lightgbm = pytest.importorskip("lightgbm")
    theirs = lightgbm.LGBMRegressor(
        objective=loss, n_estimators=40, max_depth=3, n_jobs=1, verbose=-1
    )
    assert held_out_deviance(boosting(loss), loss) < 1.02 * held_out_deviance(theirs, loss)


def test_predicted_counts_add_up_to_the_actual_ones_despite_a_claim_in_an_instant():
    X, rates, exposure = claims("poisson")
    exposure[0] = 1e-9
    rates[0] = 1e9
    model = boosting("poisson", max_depth=6, l2_regularization=0).fit(X, rates, exposure)
    assert model.predict(X) @ exposure == pytest.approx(rates @ exposure, rel=1e-5)


@pytest.mark.parametrize("loss", POWERS)
def test_one_whole_step_reaches_each_groups_weighted_mean(loss):
    X, y, weights = claims(loss)
    is_high = X[:, 0] > 0
    model = boosting(loss, n_estimators=1, learning_rate=1, l2_regularization=0)
    predicted = model.fit(is_high[:, None], y, weights).predict([[0], [1]])
    means = [np.average(y[rows], weights=weights[rows]) for rows in (~is_high, is_high)]
    assert predicted == pytest.approx(means, rel=1e-6)


@pytest.mark.parametrize("loss", POWERS)
@pytest.mark.parametrize("unit", [2.0**-40, 2.0**40])
def test_the_targets_unit_changes_nothing(loss, unit):
    X, y, weights = claims(loss, rows=500)
    plain = boosting(loss, n_estimators=5).fit(X, y, weights).predict(X)
    scaled = boosting(loss, n_estimators=5).fit(X, y * unit, weights).predict(X)
    np.testing.assert_allclose(scaled / unit, plain, rtol=1e-6)


@pytest.mark.parametrize("power", [1, 1.3, 2])
def test_early_stopping_follows_the_deviance(power):
    y = np.array([0.5, 2.0, 9.0])
    loss = Tweedie(power)
    loss.start(Sample(None, y, classes=None))
    fits = np.array([[1.0, 1.0, 5.0], [0.2, 3.0, 20.0]])
    ours = [loss.losses(np.log([fit]), y).mean() for fit in fits]
    theirs = [mean_tweedie_deviance(y / y.mean(), fit / y.mean(), power=power) for fit in fits]
    assert 2 * np.diff(ours) == pytest.approx(np.diff(theirs))


@pytest.mark.parametrize("level", [0.1, 0.5, 0.9])
def test_a_quantile_covers_its_share_of_new_rows(level):
    X, y, _ = claims("gamma")
    ours = boosting("quantile", quantile=level)
    theirs = HistGradientBoostingRegressor(
        loss="quantile", quantile=level, max_iter=40, max_depth=3
    )
    fits = [model.fit(X[TRAINING], y[TRAINING]).predict(X[TEST]) for model in (ours, theirs)]
    assert np.mean(y[TEST] <= fits[0]) == pytest.approx(level, abs=0.03)
    losses = [mean_pinball_loss(y[TEST], fit, alpha=level) for fit in fits]
    assert losses[0] < 1.02 * losses[1]


def test_a_quantile_is_learned_where_most_targets_are_zero():
    x = np.arange(400.0)
    y = np.where(x > 300, 10.0, 0.0)
    model = boosting("quantile", alpha=0.5, n_estimators=80).fit(x[:, None], y)
    assert model.predict([[10], [390]]) == pytest.approx([0, 10], abs=0.01)


def test_a_fold_of_only_zeros_predicts_next_to_nothing():
    X = np.arange(30.0)[:, None]
    assert boosting("poisson").fit(X, np.zeros(30)).predict(X) == pytest.approx(0)


def test_a_fit_that_blows_up_says_so():
    X, y, _ = claims("tweedie", rows=300)
    with pytest.raises(DivergedError):
        boosting("tweedie", learning_rate=1e30).fit(X, y)


@pytest.mark.parametrize(
    ("params", "lowest", "message"),
    [
        ({"loss": "poisson"}, -1, "0 or more, but one is -1"),
        ({"loss": "gamma"}, 0, "above 0, but one is 0"),
        ({"loss": "tweedie", "power": 2.5}, 1, "power must be"),
        ({"loss": "quantile", "quantile": 90}, 1, "quantile must be"),
        ({"loss": "quantile", "alpha": 1}, 1, "alpha must be"),
    ],
)
def test_what_a_loss_cannot_take_is_refused(params, lowest, message):
    with pytest.raises(ValueError, match=message):
        boosting(**params).fit([[0], [1], [2]], [lowest, 2, 3])


@pytest.mark.parametrize(("loss", "has_small_leaves"), [("poisson", False), ("tweedie", True)])
def test_rare_counts_get_larger_leaves(loss, has_small_leaves):
    X, rates, exposure = claims("poisson")
    node = boosting(loss, n_estimators=5, max_depth=6).fit(X, rates, exposure)._to_node()
    assert (node.leaf_rows.min() <= len(X) // 100) == has_small_leaves
