"""Results of one table beside another that is open."""

import pytest

from tests.making import ADABOOST, mixed_frame
from tests.ui.driving import panel, settle, train


def open_other(window, folder):
    mixed_frame(60, seed=1).to_csv(folder / "other.csv", index=False)
    window.opening.open_path(folder / "other.csv", preview=False)
    settle(window)


@pytest.fixture
def moved_on(window, tmp_path):
    train(window, ADABOOST)
    open_other(window, tmp_path)
    return window


def test_a_selection_stays_in_the_table_where_it_was_made(moved_on):
    errors = panel(moved_on, "errors")
    errors.rows.selectAll()
    assert errors.rows.items.marked.sum() == 200
    data = panel(moved_on, "data")
    assert not data.rows.items.marked.any()
    data.rows.selectAll()
    assert not panel(moved_on, "errors").rows.items.marked.any()
