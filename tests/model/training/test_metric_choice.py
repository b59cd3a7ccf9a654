import pytest

from tests.making import mixed_frame, problem_of
from workbench.model.training.metric_choice import check_metric
from workbench.runtime.errors import UserError


def counts_frame(rows=60):
    frame = mixed_frame(rows, classes=0)
    return frame.assign(y=((frame.y - 100) // 8).clip(lower=0))


@pytest.mark.parametrize(
    ("typed", "key"),
    [("MAE", "mae"), ("poisson-deviance", "poisson_deviance"), ("pinball_90.0", "pinball_90")],
)
def test_a_metric_that_fits_is_accepted_as_people_type_it(typed, key):
    assert check_metric(typed, problem_of(counts_frame(), task="regression")) == key


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("gamma_deviance", "undefined for 'y', which has values of zero or less"),
        ("mape", "undefined for 'y', which has values of zero or less"),
        ("auc", "AUC does not suit 'y', which is a number"),
        ("speed", "'speed' is not a metric"),
        ("pinball", "needs the quantile"),
        ("pinball_100", "needs the quantile"),
    ],
)
def test_any_other_is_refused_with_the_reason_and_those_that_fit(typed, reason):
    with pytest.raises(UserError, match=reason) as refusal:
        check_metric(typed, problem_of(counts_frame(), task="regression"))
    assert str(refusal.value).endswith("r2, rmse, mae, wape, poisson_deviance, tweedie_deviance.")
