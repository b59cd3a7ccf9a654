import time

import pandas as pd

from tests.making import LINEAR, TREE, mixed_frame
from tests.ui.driving import act, cells, open_csv, panel, settle, train, wait_until
from workbench.engine.core.scope import current
from workbench.model.problem.stakes import Stakes
from workbench.model.project.project import open_project
from workbench.ui.panels.use import list_reasons


def enter(window, view, **stakes):
    for name, figure in stakes.items():
        view.controls.boxes[name].setValue(figure)
    settle(window)


def offered(window):
    buttons = window.tabs.pages["use"].buttons
    return {view.name for view, button in buttons.items() if not button.isHidden()}


def test_stakes_lead_to_a_call_list_within_the_budget(window, answers, tmp_path):
    train(window, LINEAR)
    view = panel(window, "campaign")
    assert "likeliest 10% of rows" in view.advice.text()
    assert not view.profit.isVisible()
    enter(window, view, hit_value=11, action_cost=3, budget=60)
    assert "likeliest 20 of the 200" in view.advice.text()
    assert view.profit.isVisible()
    assert window.trainer.matches
    assert len(window.trainer.records) == 1

    view.make_list.click()
    assert window.tabs.current == "list"
    listed = panel(window, "list")
    answers.append(tmp_path / "calls.csv")
    listed.save.click()
    settle(window)
    calls = pd.read_csv(tmp_path / "calls.csv")
    assert [int(line[0]) for line in cells(listed.table)] == calls.row.tolist()
    n_hits = (calls.y == "yes").sum()
    assert f"a profit of {11 * n_hits - 60};" in view.outcome.text()

    listed.only_chosen.click()
    settle(window)
    assert len(listed.table.items.order) == 200


def test_stakes_are_undone_saved_and_kept_through_a_restore(window, answers, tmp_path):
    train(window, LINEAR)
    view = panel(window, "campaign")
    enter(window, view, head_count=25, hit_value=4)
    act(window, "undo")
    assert view.controls.boxes["hit_value"].text() == "not set"
    window.trainer.restore(window.trainer.records[0])
    answers.append(tmp_path / "p.ewb")
    act(window, "save")
    assert open_project(tmp_path / "p.ewb").document.setup.stakes == Stakes(head_count=25)


def test_the_cut_off_can_become_the_threshold(window):
    train(window, LINEAR)
    view = panel(window, "campaign")
    enter(window, view, head_count=25)
    view.set_threshold.click()
    settle(window)
    assert panel(window, "cut_off").outcome.flagged == 25


def test_a_number_is_offered_no_view_that_needs_two_classes(open_frame):
    window = open_frame(mixed_frame(classes=0))
    assert not offered(window) & {"campaign", "cut_off"}
    window.tabs.show_tab("use")
    assert window.tabs.current == "ranges"


def test_the_list_gets_reasons_and_the_selected_row_a_waterfall(window, answers, tmp_path):
    train(window, LINEAR)
    enter(window, panel(window, "campaign"), head_count=10)
    listed = panel(window, "list")
    listed.reasons.wanted.click()
    settle(window)
    listed.table.selectRow(2)
    assert listed.reasons.waterfall.isVisible()
    answers.append(tmp_path / "calls.csv")
    listed.save.click()
    settle(window)
    calls = pd.read_csv(tmp_path / "calls.csv", dtype=str)
    assert window.session.rows.tolist() == [int(calls.row[2]) - 1]
    for _, call in calls.iterrows():
        name, _, rest = call.reason_1.partition(" is ")
        assert rest.startswith(f"{call[name]} (+")


def test_stop_ends_the_reasons_and_leaves_the_list(window, monkeypatch):
    def endless(_listing, progress):
        progress(0.25)
        while True:
            current().stop.check()
            time.sleep(0.002)

    monkeypatch.setattr(list_reasons, "explain_list", endless)
    train(window, LINEAR)
    listed = panel(window, "list")
    listed.reasons.wanted.click()
    wait_until(lambda: listed.state.text().endswith("25%"))
    assert not listed.save.isEnabled()
    listed.reasons.stop.click()
    settle(window)
    assert listed.save.isEnabled()
    assert not listed.reasons.wanted.isChecked()


def test_a_scored_file_can_follow_a_new_run_and_leaves_with_its_table(window, answers, tmp_path):
    train(window, LINEAR)
    mixed_frame(50, seed=1).to_csv(tmp_path / "new.csv", index=False)
    answers.append(tmp_path / "new.csv")
    act(window, "score")
    run = train(window, TREE)
    listed = panel(window, "list")
    assert listed.outdated.isVisible()
    listed.score_again.click()
    settle(window)
    assert listed.listing.run is run
    assert not listed.outdated.isVisible()

    open_csv(window, mixed_frame(seed=2), tmp_path / "other.csv")
    assert window.session.scored_file is None


def test_what_is_being_typed_survives_a_redraw(window):
    train(window, LINEAR)
    view = panel(window, "campaign")
    view.controls.boxes["budget"].lineEdit().setText("45")
    enter(window, view, action_cost=3)
    view.controls.boxes["budget"].interpretText()
    settle(window)
    assert window.session.document.setup.stakes == Stakes(action_cost=3, budget=45)
