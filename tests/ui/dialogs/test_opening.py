from tests.making import FOREST, VOTE, mixed_frame
from tests.ui.driving import act, design, kinds


def test_reload_picks_up_a_changed_file(window, tmp_path):
    mixed_frame(90).to_csv(tmp_path / "data.csv", index=False)
    act(window, "reload")
    assert window.session.problem.table.rows == 90


def test_a_design_is_saved_and_loaded_without_its_table(window, answers, tmp_path):
    design(window, VOTE)
    answers.append(tmp_path / "d.json")
    act(window, "save_design")
    table = window.session.document.table

    design(window, FOREST)
    answers.append(tmp_path / "d.json")
    act(window, "load_design")
    assert kinds(window) == ["voting", "linear", "adaboost", "random_forest"]
    assert window.session.document.table is table
