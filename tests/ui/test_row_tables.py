"""Selecting and sorting in the tables of rows."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.making import LINEAR, mixed_frame
from tests.ui.driving import act, cells, panel, settle, train
from workbench.ui.dialogs.export_dialogs import ScoredFile
from workbench.ui.views.tables.field_model import FieldModel


def test_selecting_all_rows_asks_only_about_the_cells_in_view(open_frame, monkeypatch):
    asked = set()
    flags = FieldModel.flags

    def noting(model, index):
        asked.add(index.row())
        return flags(model, index)

    monkeypatch.setattr(FieldModel, "flags", noting)
    window = open_frame(mixed_frame(3_000))
    panel(window, "data").rows.selectAll()
    settle(window)
    window.grab()
    assert len(window.session.rows) == 3_000
    assert 0 < len(asked) < 100


def test_the_keyboard_selects_to_the_last_row(window, qtbot):
    rows = panel(window, "data").rows
    qtbot.mouseClick(
        rows.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(10, rows.rowViewportPosition(2) + 5)
    )
    qtbot.keyClick(
        rows,
        Qt.Key.Key_End,
        Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier,
    )
    assert window.session.rows.tolist() == list(range(2, 200))


def sort_by(window, view, title):
    view.horizontalHeader().sectionClicked.emit(
        [field.title for field in view.items.fields].index(title)
    )
    settle(window)


def test_ties_keep_the_order_of_their_rows(window):
    rows = panel(window, "data").rows
    colours = mixed_frame().colour.str.lower()
    for ascending in (False, True):
        sort_by(window, rows, "colour")
        known = colours[~window.session.document.table.column("colour").gaps()]
        expected = known.sort_values(ascending=ascending, kind="stable").index.tolist()
        assert rows.items.order[: len(known)].tolist() == expected


def test_a_sort_stays_with_its_column_when_another_appears(window):
    rows = panel(window, "data").rows
    sort_by(window, rows, "a")
    order = rows.items.order.tolist()
    window.session.edit_setup("Exclude", excluded=(4,))
    settle(window)
    assert rows.items.order.tolist() == order


@pytest.mark.parametrize("title", ["a", "day", "prediction"])
def test_a_scored_file_is_saved_in_the_order_shown(window, answers, tmp_path, title):
    train(window, LINEAR)
    mixed_frame(seed=1).rename_axis("id").to_csv(tmp_path / "new.csv")
    answers += [tmp_path / "new.csv", tmp_path / "out.csv"]
    act(window, "score")
    scored = window.findChild(ScoredFile)
    sort_by(window, scored.table, title)
    shown = [int(line[3]) for line in cells(scored.table)]
    scored.save.click()
    settle(window)
    saved = pd.read_csv(tmp_path / "out.csv")
    assert saved.id[:50].tolist() == shown
    assert (
        saved.id.tolist() == saved.sort_values([title, "id"], ascending=[False, True]).id.tolist()
    )
