import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, VOTE, block
from tests.ui.driving import act, cells, panel, settle, train
from workbench.evaluation.metric_listing import metrics_for

ROUNDING = 0.00051  # of a figure with three decimals


@pytest.mark.parametrize("weights", ["equal", [1, 1, 0, 0], "greedy"])
def test_each_rule_gives_the_scores_that_the_table_promised(window, weights):
    train(window, block("voting", LINEAR, ADABOOST, FOREST, TREE, weights=weights))
    combine = panel(window, "combine")
    promised = dict(zip(combine.rule_names, cells(combine.rules), strict=True))
    assert "k_of_n" in promised
    for rule, (_, *figures) in promised.items():
        combine.rules.selectRow(combine.rule_names.index(rule))
        combine.rules.clicked.emit(combine.rules.currentIndex())
        settle(window)
        run = window.trainer.run
        assert run.root.params.get("rule", "soft") == rule
        scores = [run.result.scores[name] for name in metrics_for(2)[:3]]
        assert scores == pytest.approx([float(figure) for figure in figures], abs=ROUNDING)
        if rule == "k_of_n":
            assert combine.weights.k.slider.value() == run.model.k


def test_enter_adopts_a_rule_and_that_can_be_undone(window):
    first = train(window, VOTE)
    combine = panel(window, "combine")
    line = combine.rule_names.index("or")
    promised_accuracy = cells(combine.rules)[line][2]
    combine.rules.setCurrentIndex(combine.rules.items.index(line, 0))
    combine.rules.activated.emit(combine.rules.currentIndex())
    settle(window)
    assert window.trainer.run.model.rule == "or"
    assert f"{window.trainer.run.result.scores['accuracy']:.3f}" == promised_accuracy
    act(window, "undo")
    assert window.trainer.run is first


def test_a_lower_threshold_catches_more_without_training(window):
    recall = train(window, VOTE).result.scores["recall"]
    panel(window, "cut_off").controls.slider.setValue(15)
    settle(window)
    run = window.trainer.run
    assert run.threshold == 0.15
    assert run.fits_made == 0
    assert run.result.scores["recall"] > recall
