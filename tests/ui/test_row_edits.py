"""Corrected and excluded rows, wherever they are shown or written."""

import pandas as pd
import pytest

from tests.making import ADABOOST, mixed_frame
from tests.ui.driving import cells, panel, settle, train


@pytest.mark.parametrize("retrained", [False, True])
@pytest.mark.parametrize("classes", [0, 2])
def test_a_corrected_label_is_the_one_shown_and_written(open_frame, answers, tmp_path, classes, retrained):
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
