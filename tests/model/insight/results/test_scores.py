import pytest

from tests.making import LINEAR, coin_flips, train
from workbench.model.insight.results.scores import score_table


def test_the_lines_are_the_ensemble_its_members_and_the_baseline(two_classes):
    run = two_classes
    table = score_table(run, "log_loss")
    results = [run.result, *(run.results[member.uid] for member in run.members), run.baseline]
    assert next(iter(table.metrics)) == "log_loss"
    assert [line.scores for line in table.lines] == [result.scores for result in results]
    assert [line.depth for line in table.lines] == [0, 1, 1, 1, 0]
    assert table.lines[0].spread == pytest.approx(run.result.by_fold["log_loss"].std(ddof=1))
    assert table.lines[-1].seconds is None


@pytest.mark.parametrize(("metric", "best_of"), [("auc", max), ("log_loss", min)])
def test_the_best_line_follows_the_metrics_direction(two_classes, metric, best_of):
    lines = score_table(two_classes, "auc").lines
    best = best_of(lines, key=lambda line: line.scores[metric])
    assert [line for line in lines if metric in line.best_at] == [best]


def test_the_final_test_is_hidden_until_asked_for(two_classes, number):
    hidden = score_table(two_classes, "auc")
    shown = score_table(two_classes, "auc", with_test=True)
    assert hidden.hides_test
    assert not shown.hides_test
    assert shown.lines[:-1] == hidden.lines
    assert shown.lines[-1].scores == two_classes.test_scores()
    assert not score_table(number, "r2").hides_test


def test_a_class_that_is_never_answered_gets_a_notice(two_classes):
    frame = coin_flips(400).assign(y=["rare", *["usual"] * 19] * 20)
    assert "“rare” for no held-out row" in score_table(train(frame, LINEAR), "auc").notices[0]
    assert not any("no held-out row" in each for each in score_table(two_classes, "auc").notices)
