import pytest

from tests.making import ADABOOST, LINEAR, block, mixed_frame, train
from workbench.evaluation.fits import Cache
from workbench.model.insight.inside.rules import as_vote, rule_table
from workbench.model.training.training import Training


def test_each_line_is_what_training_under_that_rule_gives(four_classes):
    run = four_classes
    cache = Cache()
    table = rule_table(run, "f1", cache)
    assert list(table.metrics) == ["f1", "accuracy", "balanced_accuracy"]
    assert table.lines[table.line_in_use].rule == "borda"
    assert len(table.lines) > 3
    for line in table.lines:
        trained = Training(run.problem, as_vote(run.design, line.rule), cache).run()
        assert line.scores == pytest.approx(trained.result.scores)


def test_a_stack_stands_above_the_plain_rules():
    run = train(mixed_frame(), block("stacking", LINEAR, ADABOOST))
    table = rule_table(run, "auc", Cache())
    assert table.line_in_use == 0
    assert table.lines[0].rule == ""
    assert table.lines[0].scores == run.result.scores
