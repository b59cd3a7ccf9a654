"""Selecting and sorting in the tables of rows."""

from tests.making import mixed_frame
from tests.ui.driving import panel, settle
from workbench.ui.panels.tables import FieldModel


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
