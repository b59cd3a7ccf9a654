from tests.making import FOREST, VOTE, mixed_frame
from tests.ui.driving import act, design


def test_reload_picks_up_a_changed_file_and_designs_load_alone(window, answers, tmp_path):
    design(window, VOTE)
    mixed_frame(90).to_csv(tmp_path / "data.csv", index=False)
    answers += [tmp_path / "d.json"] * 2
    act(window, "reload")
    act(window, "save_design")
    design(window, FOREST)
    act(window, "load_design")
    assert window.session.problem.table.rows == 90 and len(window.session.design.blocks()) == 4
