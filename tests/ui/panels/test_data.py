"""Selecting and sorting in the table of rows."""

from PySide6.QtCore import QPoint, Qt

from tests.making import mixed_frame
from tests.ui.driving import panel, settle
from tests.ui.views.mouse import click_header
from workbench.ui.views.tables.field_model import FieldModel


def test_selecting_all_rows_asks_only_about_the_cells_in_view(open_frame, monkeypatch):
    asked_rows = set()
    flags = FieldModel.flags

    def noting_flags(model, index):
        asked_rows.add(index.row())
        return flags(model, index)

    monkeypatch.setattr(FieldModel, "flags", noting_flags)
    window = open_frame(mixed_frame(3_000))
    panel(window, "data").rows.selectAll()
    settle(window)
    window.grab()
    assert len(window.session.rows) == 3_000
    assert 0 < len(asked_rows) < 100


def test_the_keyboard_selects_to_the_last_row(window, qtbot):
    rows = panel(window, "data").rows
    third_row = QPoint(10, rows.rowViewportPosition(2) + 5)
    qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, pos=third_row)
    modifiers = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    qtbot.keyClick(rows, Qt.Key.Key_End, modifiers)
    assert window.session.rows.tolist() == list(range(2, 200))


def test_ties_keep_the_order_of_their_rows(window):
    rows = panel(window, "data").rows
    gaps = window.session.document.table.column("colour").gaps()
    colours = mixed_frame().colour.str.lower()[~gaps]
    for ascending in (False, True):
        click_header(rows, "colour")
        settle(window)
        expected = colours.sort_values(ascending=ascending, kind="stable").index.tolist()
        assert rows.items.order[: len(colours)].tolist() == expected


def test_a_sort_stays_with_its_column_when_another_appears(window):
    rows = panel(window, "data").rows
    click_header(rows, "a")
    settle(window)
    order = rows.items.order.tolist()
    window.session.edit_setup("Exclude", excluded=(4,))
    settle(window)
    assert rows.items.order.tolist() == order


def test_only_the_selected_rows_are_listed_in_the_tables_order(window):
    data = panel(window, "data")
    window.session.select_rows([30, 2, 7])
    data.only_selected.setChecked(True)
    settle(window)
    assert data.rows.items.order.tolist() == [2, 7, 30]
