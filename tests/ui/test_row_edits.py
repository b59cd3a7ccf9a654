"""Corrected and excluded rows, wherever they are shown or written."""

import numpy as np
import pandas as pd
import pytest

from tests.making import ADABOOST, mixed_frame
from tests.ui.driving import cells, panel, settle, train
from workbench.model.insight.weights import PROBABLY_WRONG


@pytest.mark.parametrize("retrained", [False, True])
@pytest.mark.parametrize("classes", [0, 2])
def test_a_corrected_label_is_the_one_shown_and_written(
    open_frame, answers, tmp_path, classes, retrained
):
    frame = mixed_frame(classes=classes)
    window = open_frame(frame)
    train(window, ADABOOST)
    old = str(frame.y[6])
    new = {"yes": "no", "no": "yes"}.get(old, "12.5")
    target = window.session.problem.target
    value = target.levels.index(new) if classes else 12.5
    window.session.select_rows([6])
    explain = panel(window, "explain")
    window.session.edit_setup("Edit", corrections=((6, value),), excluded=(8,))
    if retrained:
        train(window)
    assert panel(window, "explain").words.text().startswith(f"Actual: {new} ")
    window.session.select_rows([8])
    settle(window)
    assert "excluded" in explain.words.text()
    assert cells(panel(window, "data").rows)[6][-1] == new
    answers += [tmp_path / "errors.csv", tmp_path / "weights.csv"]
    panel(window, "errors")._export()
    panel(window, "weights").table._export_summary()
    settle(window)
    for name, label in (("errors.csv", "y"), ("weights.csv", "label")):
        written = pd.read_csv(tmp_path / name, dtype=str).set_index("row")
        assert written[label]["7"] == new
        notes = {"7": f"{old} → {new}"} if retrained else {"7": f"{old} → {new}", "9": "excluded"}
        assert written.changed.dropna().to_dict() == notes


@pytest.mark.parametrize("classes", [0, 2])
def test_the_likelier_value_goes_only_to_suspect_rows_and_they_are_counted(open_frame, classes):
    frame = mixed_frame(classes=classes)
    planted = frame.a.nlargest(3).index
    frame.loc[planted, "y"] = "no" if classes else 0
    window = open_frame(frame)
    train(window, ADABOOST)
    table = panel(window, "weights").table
    suspect = np.flatnonzero(table.suspects.suspicion >= PROBABLY_WRONG)
    table.view.selectAll()
    settle(window)
    table.labels.aboutToShow.emit()
    likelier = table.labels.actions()[0]
    assert f"{len(suspect)} of 200" in likelier.text()
    likelier.trigger()
    assert 0 < len(suspect) < 20
    assert [row for row, _ in window.session.document.setup.corrections] == suspect.tolist()
    assert f"{len(suspect)} of the 200" in window.status.text.text()


def test_giving_rows_the_label_that_they_have_corrects_nothing(window):
    run = train(window, ADABOOST)
    table = panel(window, "weights").table
    table.view.selectAll()
    settle(window)
    table.labels.aboutToShow.emit()
    table.labels.actions()[1].trigger()
    corrected = [row for row, _ in window.session.document.setup.corrections]
    assert corrected == np.flatnonzero(run.problem.data.y != 0).tolist()
