"""Whatever a file dialog confirmed, no output replaces a file that the work rests on."""

from tests.making import ADABOOST, mixed_frame
from tests.ui.driving import act, dismiss, panel, settle, train
from workbench.ui.dialogs.export_dialogs import ExportSummary


def assert_refused(window, answers, write, path):
    before = path.read_bytes()
    answers.append(path)
    write()
    settle(window)
    assert path.name in dismiss(window)
    assert path.read_bytes() == before


def test_no_output_replaces_the_project_or_its_table(window, answers, tmp_path):
    train(window, ADABOOST)
    answers.append(tmp_path / "p.ewb")
    act(window, "save")
    window.session.select_rows([3])
    errors = panel(window, "errors")
    weights = panel(window, "weights")
    writers = [
        window.menus.actions["export"].trigger,
        window.menus.actions["report"].trigger,
        window.menus.actions["save_design"].trigger,
        errors.table.export.click,
        lambda: errors.curve._ask_to_save("csv"),
        weights.table._export_summary,
        weights.table._export_rounds,
    ]
    for write in writers:
        for name in ("p.ewb", "data.csv"):
            assert_refused(window, answers, write, tmp_path / name)
    assert_refused(window, answers, window.menus.actions["save_as"].trigger, tmp_path / "data.csv")


def test_the_arrays_of_a_python_export_do_not_replace_the_project(window, answers, tmp_path):
    train(window, ADABOOST)
    answers += [tmp_path / "q.npz", tmp_path / "q.py"]
    act(window, "save")
    before = (tmp_path / "q.npz").read_bytes()
    act(window, "export")
    assert "q.npz" in dismiss(window)
    assert (tmp_path / "q.npz").read_bytes() == before


def test_predictions_replace_neither_their_file_nor_their_model(window, answers, tmp_path):
    train(window, ADABOOST)
    mixed_frame(seed=1).to_csv(tmp_path / "new.csv", index=False)
    answers.append(tmp_path / "p.ewb")
    act(window, "save")
    answers.append(tmp_path / "m.pkl")
    act(window, "export")
    window.findChild(ExportSummary).accept()
    answers += [tmp_path / "m.pkl", "Open it", tmp_path / "new.csv"]
    act(window, "score_export")
    scored = window.tabs.panels["list"]
    for name in ("new.csv", "m.pkl", "p.ewb", "data.csv"):
        assert_refused(window, answers, scored.save.click, tmp_path / name)
    answers.append(tmp_path / "out.csv")
    scored.save.click()
    settle(window)
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 201
