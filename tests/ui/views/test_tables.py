import numpy as np
import pytest

from tests.ui.driving import cells
from tests.ui.views.mouse import click_header
from workbench.ui.views.tables.fields import Field, row_number_field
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
