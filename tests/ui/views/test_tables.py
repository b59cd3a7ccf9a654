import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.ui.driving import cells, panel, settle
from tests.ui.views.mouse import click_header
from workbench.data.writing.clipboard import KEEP_AS_TEXT
from workbench.runtime.errors import UserError
from workbench.ui.views.tables.contents import Contents
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field, row_number_field, text_field
from workbench.ui.views.tables.rows_view import RowsView

ROWS = np.array([10, 11, 12, 13])
AGES = np.array([30, np.nan, 50, 40])
FIELDS = [row_number_field(ROWS), Field("Age", lambda item: str(AGES[item]), key=lambda: AGES)]


@pytest.fixture
def view(show, host):
    view = show(RowsView("People", host))
    view.show_rows(FIELDS, ROWS)
    return view


def row_numbers(view):
    return [int(line[0]) for line in cells(view)]


def test_a_header_sorts_down_and_then_up_with_gaps_last(view):
    click_header(view, "Age")
    assert row_numbers(view) == [13, 14, 11, 12]
    click_header(view, "Age")
    assert row_numbers(view) == [11, 14, 13, 12]


def test_a_filter_keeps_the_sort(view):
    click_header(view, "Age")
    view.show_rows(FIELDS, ROWS, kept=np.array([0, 3]))
    assert row_numbers(view) == [14, 11]


def test_a_picked_line_is_shared_as_its_table_row(view, host):
    click_header(view, "Age")
    view.selectRow(0)
    assert host.rows.tolist() == [12]


def test_a_selection_made_elsewhere_is_marked_and_not_echoed(view, host):
    view.selectRow(0)
    host.select_rows([13, 99])
    assert view.items.marked.tolist() == [False, False, False, True]
    assert host.rows.tolist() == [13, 99]


def pasted(fields, count, decimal="."):
    return Contents(fields, np.arange(count)).for_clipboard(decimal)


def lines_of(copy):
    return list(csv.reader(io.StringIO(copy.text.decode()), delimiter="\t"))


def test_a_copy_has_headers_and_full_values_in_the_users_decimal_mark():
    fields = [
        text_field("Code", ["1.10", "007"]),
        number_field("Price", [1234567.891, None]),
        text_field("Change", ["−1,234.5", "–"], right=True),
        text_field("Share", ["12.5%", "+3%"], right=True),
    ]
    assert lines_of(pasted(fields, 2, decimal=",")) == [
        ["Code", "Price", "Change", "Share"],
        ["1.10", "1234567,891", "-1234,5", "12,5%"],
        ["007", "", "", "3%"],
    ]


def test_a_users_text_is_pasted_as_text():
    texts = ["=1+1", "@SUM(A1)", "a\t=2\nb", "<b>é</b>", "007"]
    copy = pasted([text_field("=name", texts)], len(texts))
    assert lines_of(copy) == [["'=name"], ["'=1+1"], ["'@SUM(A1)"], *([t] for t in texts[2:])]
    assert "<b>" not in copy.html
    assert f"<td{KEEP_AS_TEXT}>007</td>" in copy.html


def test_a_copy_too_large_for_a_sheet_is_refused():
    with pytest.raises(UserError):
        pasted([text_field("Name", [])], 2_000_000)


def test_a_saved_workbook_has_numbers_as_numbers_and_text_as_text(tmp_path):
    fields = [text_field("Name", ["=1+1", "007"]), number_field("Score", [0.123456789, 9e6])]
    Contents(fields, np.array([1, 0])).write(tmp_path / "table.xlsx")
    saved = pd.read_excel(tmp_path / "table.xlsx", engine="calamine", dtype=object)
    assert saved.to_dict("list") == {"Name": ["007", "=1+1"], "Score": [9e6, 0.123456789]}


def test_ctrl_c_copies_the_selected_rows_in_the_order_shown(window, qtbot):
    rows = panel(window, "data").findChild(RowsView)
    click_header(rows, "Row")
    window.session.select_rows(np.array([2, 7]))
    settle(window)
    qtbot.keyClick(rows, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle(window)
    lines = QApplication.clipboard().text().splitlines()
    assert [line.split("\t")[0] for line in lines] == ["Row", "8", "3"]


COPY_AND_QUIT = """
from PySide6.QtGui import QGuiApplication
from workbench.controller.outputs import _empty_content
app = QGuiApplication([])
app.clipboard().setMimeData(_empty_content())
"""


def test_the_program_ends_cleanly_with_a_copy_on_the_clipboard():
    assert subprocess.run([sys.executable, "-c", COPY_AND_QUIT]).returncode == 0


def test_a_long_text_takes_the_room_that_is_spare(qtbot):
    view = FieldView("Rows")
    qtbot.addWidget(view)
    view.show_items([Field("Text", lambda _: "many words " * 20), Field("Label", str)], 3)
    view.resize(450, 200)
    view.show()
    qtbot.waitUntil(lambda: view.horizontalHeader().length() == view.viewport().width())
