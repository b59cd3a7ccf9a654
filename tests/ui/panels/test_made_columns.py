"""Columns that steps made, in the lists of rows after training."""

from tests.making import TREE
from tests.ui.driving import cells, panel, settle, train
from workbench.data.new_steps import formula_step
from workbench.ui.views.tables.rows_view import RowsView


def test_a_made_column_is_rounded_among_the_mistakes(window):
    step = formula_step("third", "IF([a] > 0, 1, 2) / 3", window.session.document.table)
    window.session.edit_setup("Steps", steps=(step,))
    settle(window)
    train(window, TREE)
    rows = panel(window, "errors").findChild(RowsView)
    assert {line[-1] for line in cells(rows)} == {"0.333333", "0.666667"}
