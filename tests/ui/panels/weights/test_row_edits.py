"""Corrected and excluded rows, wherever they are shown or written."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QInputDialog

from tests.making import ADABOOST, mixed_frame
from tests.ui.driving import cells, dismiss, panel, settle, train, weights_view
from workbench.model.insight.weights.labels import PROBABLY_WRONG


def label_actions(window):
    """The Correct menu's, as it opens."""
    settle(window)
    menu = panel(window, "weights").table.editor.labels
    menu.aboutToShow.emit()
    return menu.actions()


def corrected_rows(window):
    return [row for row, _ in window.session.document.setup.corrections]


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
    value = window.session.problem.target.levels.index(new) if classes else 12.5
    window.session.select_rows([6])
    panel(window, "explain")
    window.session.edit_setup("Edit", corrections=((6, value),), excluded=(8,))
    if retrained:
        train(window)

    words = panel(window, "explain").one_row.words
    assert words.text().startswith(f"Actual: {new} ")
    window.session.select_rows([8])
    settle(window)
    assert "excluded" in words.text()
    assert cells(panel(window, "data").rows)[6][-1] == new

    answers += [tmp_path / "errors.csv", tmp_path / "weights.csv"]
    panel(window, "errors").table.export.click()
    panel(window, "weights").table.export.menu().actions()[0].trigger()
    settle(window)
    notes = {"7": f"{old} → {new}"}
    if not retrained:
        notes["9"] = "excluded"
    for name, label in (("errors.csv", "y"), ("weights.csv", "label")):
        written = pd.read_csv(tmp_path / name, dtype=str).set_index("row")
        assert written[label]["7"] == new
        assert written.changed.dropna().to_dict() == notes


@pytest.mark.parametrize("classes", [0, 2])
def test_the_likelier_value_goes_only_to_suspect_rows_and_they_are_counted(open_frame, classes):
    frame = mixed_frame(classes=classes)
    frame.loc[frame.a.nlargest(3).index, "y"] = "no" if classes else 0
    window = open_frame(frame)
    train(window, ADABOOST)
    table = weights_view(window, "ROWS").table
    suspect = np.flatnonzero(table.suspects.suspicion >= PROBABLY_WRONG)
    assert 0 < len(suspect) < 20

    table.view.selectAll()
    to_likelier = label_actions(window)[0]
    assert f"{len(suspect)} of 200" in to_likelier.text()
    to_likelier.trigger()
    assert corrected_rows(window) == suspect.tolist()
    assert f"{len(suspect)} of the 200" in window.status.text.text()


def test_giving_rows_the_label_that_they_have_corrects_nothing(window):
    run = train(window, ADABOOST)
    weights_view(window, "ROWS").table.view.selectAll()
    label_actions(window)[1].trigger()
    assert corrected_rows(window) == np.flatnonzero(run.problem.data.y != 0).tolist()


def test_a_typed_number_is_read_and_a_word_refused(open_frame, monkeypatch):
    window = open_frame(mixed_frame(classes=0))
    train(window, ADABOOST)
    window.session.select_rows([4])
    for text in ("0.000125", "many"):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, typed=text, **__: (typed, True))
        label_actions(window)[-1].trigger()
        assert window.session.document.setup.corrections == ((4, 0.000125),)
    assert "many" in dismiss(window)


def test_excluded_rows_add_up_and_are_restored_together(window):
    train(window, ADABOOST)
    editor = panel(window, "weights").table.editor
    for rows in ([9, 3], [5]):
        window.session.select_rows(rows)
        settle(window)
        editor.exclude.click()
    settle(window)
    assert window.session.document.setup.excluded == (3, 5, 9)
    assert "3" in editor.restore.text()
    editor.restore.click()
    assert window.session.document.setup.excluded == ()
