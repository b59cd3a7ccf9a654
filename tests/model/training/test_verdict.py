import numpy as np
import pytest

from tests.making import LINEAR, block, coin_flips, mixed_frame, train
from workbench.evaluation.comparison import Difference
from workbench.evaluation.metrics import METRICS
from workbench.model.training.verdict import Comparison, Standing, Verdict, judge
from workbench.model.training.verdict_wording import (
    AGAINST_BASELINE,
    AGAINST_MEMBER,
    verdict_in_words,
    with_interval,
)

SPOILED_VOTE = block("voting", LINEAR, block("linear", alpha=1e6))


@pytest.mark.parametrize("metric", ["rmse", "r2"])
@pytest.mark.parametrize("folds", [1, 5])
def test_a_spoiled_vote_is_worse_than_its_best_member_but_beats_the_mean(folds, metric):
    run = train(mixed_frame(400, classes=0), SPOILED_VOTE, folds=folds)
    verdict = judge(run, metric)
    best = run.members[0].uid
    gap = run.result.scores[metric] - run.results[best].scores[metric]
    assert verdict.against_best_member.rival == run.titles[best]
    assert verdict.against_best_member.difference.mean == pytest.approx(gap)
    assert verdict.against_best_member.standing is Standing.WORSE
    assert verdict.against_baseline.standing is Standing.BETTER


@pytest.mark.parametrize("folds", [1, 5])
def test_a_model_of_coin_flips_is_not_clearly_ahead(folds):
    verdict = judge(train(coin_flips(), LINEAR, folds=folds), "auc")
    assert verdict.against_baseline.standing is Standing.UNCLEAR
    assert verdict.against_best_member is None


def test_the_sentence_holds_both_rivals_and_the_figures_against_the_member():
    verdict = Verdict(
        metric="accuracy",
        against_baseline=Comparison(
            rival="always answering “no”",
            difference=Difference(mean=0.3, low=0.2, high=0.4),
            standing=Standing.BETTER,
        ),
        against_best_member=Comparison(
            rival="Stumps",
            difference=Difference(mean=-0.05, low=-0.09, high=-0.01, share_of_rows=0.8),
            standing=Standing.WORSE,
        ),
        n_members=2,
    )
    sentence = verdict_in_words(verdict)
    assert sentence.startswith(AGAINST_MEMBER[Standing.WORSE])
    assert f"{AGAINST_BASELINE[Standing.BETTER]} always answering “no”" in sentence
    for part in ("Stumps", "−0.050 accuracy", "80%", "−0.090", "−0.010"):
        assert part in sentence


def test_the_sentence_gives_no_interval_where_there_is_none():
    unsure = Comparison(
        rival="always answering the mean",
        difference=Difference(mean=-2.5, low=np.nan, high=np.nan),
        standing=Standing.UNCLEAR,
    )
    verdict = Verdict(metric="rmse", against_baseline=unsure, against_best_member=None, n_members=0)
    assert "−2.500 RMSE" in verdict_in_words(verdict)
    assert "95%" not in verdict_in_words(verdict)


@pytest.mark.parametrize(
    ("metric", "high", "ends"),
    [
        ("auc", -0.00003, "−0.001 to −0.00003"),
        ("mape", -0.00003, "−0.1% to −0.003%"),
        ("auc", 0.00003, "−0.001 to +0.000"),
    ],
)
def test_no_end_of_a_clear_difference_rounds_to_zero(metric, high, ends):
    difference = Difference(mean=-0.0006, low=-0.0012, high=high)
    assert with_interval("", difference, METRICS[metric]).endswith(ends)


def test_a_vote_that_is_only_its_member_has_the_same_score_and_no_interval():
    verdict = judge(train(mixed_frame(classes=0), block("voting", LINEAR)), "r2")
    assert ": the same R². " in verdict_in_words(verdict)
