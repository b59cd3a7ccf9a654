import numpy as np
import pytest
from scipy import stats

from tests.making import LINEAR, VOTE, block, coin_flips, frame_of, mixed_frame, train
from workbench.model.insight.results.score_chart import Role, score_chart


def test_each_interval_is_the_corrected_t_interval_of_its_folds(number):
    chart = score_chart(number, "rmse")
    assert [line.role for line in chart.lines] == [Role.WHOLE, *[Role.MEMBER] * 3, Role.BASELINE]
    for line, row in zip(chart.lines, number.lines(), strict=True):
        folds = row.result.by_fold["rmse"]
        error = np.sqrt((1 / 5 + 1 / 4) * folds.var(ddof=1))
        expected = stats.t.interval(0.95, 4, loc=folds.mean(), scale=error)
        assert line.ends == pytest.approx(expected, rel=1e-4)


def test_an_interval_stays_within_what_the_metric_can_be():
    x = np.random.default_rng(0).normal(size=(60, 2))
    run = train(frame_of(x, (x[:, 0] + 0.2 * x[:, 1] > 0).astype(int)), block("tree", max_depth=1))
    mean, low, high = score_chart(run, "accuracy").lines[0].interval
    assert mean + (mean - low) > high == 1


def test_one_hold_out_has_about_the_binomial_interval():
    run = train(mixed_frame(1000), LINEAR, folds=1)
    mean, low, high = score_chart(run, "accuracy").lines[0].interval
    binomial = 1.96 * np.sqrt(mean * (1 - mean) / len(run.y))
    assert (high - low) / 2 == pytest.approx(binomial, rel=0.15)


def test_a_distant_baseline_is_left_off_the_close_span():
    chart = score_chart(train(mixed_frame(1000), VOTE), "auc")
    blocks = chart.lines[:-1]
    assert chart.whole_span[0] == 0.5
    assert chart.close_span[0] == min(line.interval.low for line in blocks)
    assert chart.close_span[1] == max(line.interval.high for line in blocks)


def test_a_near_baseline_stays_on_it():
    chart = score_chart(train(coin_flips(), LINEAR), "auc")
    assert chart.close_span == chart.whole_span


def test_a_lone_model_keeps_the_baseline_beside_it():
    chart = score_chart(train(mixed_frame(1000), LINEAR), "auc")
    assert chart.close_span[0] == 0.5
