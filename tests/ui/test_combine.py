import pytest

from tests.making import ADABOOST, FOREST, LINEAR, TREE, block
from tests.ui.driving import cells, panel, settle, train
from workbench.evaluation.metrics import metrics_for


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
        given = [run.result.scores[name] for name in metrics_for(2)[:3]]
        assert given == pytest.approx(list(map(float, figures)), abs=0.00051)
        if rule == "k_of_n":
            assert combine.sliders["K"].value() == run.model.k
