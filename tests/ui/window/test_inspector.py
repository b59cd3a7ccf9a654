from tests.making import ADABOOST, FOREST, LINEAR, block
from tests.ui.driving import act, design, settle, train
from workbench.ui.widgets.number_box import NumberBox


def test_an_edit_puts_the_results_out_of_date_until_it_is_undone(window, qtbot):
    run = train(window, ADABOOST)
    box = window.inspector.editors["learning_rate"]
    box.selectAll()
    qtbot.keyClicks(box, "0,25\r")
    settle(window)
    assert window.session.design.root.params["learning_rate"] == 0.25
    assert window.trainer.stale
    assert "out of date" in window.verdict.sentence.text()
    assert "6 fits" in window.designer.footnote.text()

    act(window, "undo")
    assert window.trainer.run is run
    assert not window.trainer.stale
    assert box.value() == 1


def test_advanced_settings_show_on_request(window):
    design(window, FOREST)
    forest = window.session.block
    advanced = {
        name for name in forest.settings(window.session.task) if forest.spec.param(name).advanced
    }
    before = set(window.inspector.editors)
    window.inspector.editors["advanced"].click()
    assert set(window.inspector.editors) - before == advanced


def test_a_weight_for_each_class(window):
    def weights():
        return [member.weight for member in window.session.design.root.members]

    design(window, block("voting", LINEAR, FOREST, weights=[1.0, 0.5]))
    window.inspector.editors["by_class"].click()
    settle(window)
    assert weights() == [(1, 1), (0.5, 0.5)]

    last_box = window.inspector.findChildren(NumberBox)[-1]
    last_box.setValue(1.5)
    assert weights() == [(1, 1), (0.5, 1.5)]

    window.inspector.editors["by_class"].click()
    assert weights() == [(1,), (1,)]
