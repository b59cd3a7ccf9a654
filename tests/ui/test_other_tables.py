"""Results of one table beside another that is open."""

import pytest

from tests.making import ADABOOST, VOTE, mixed_frame
from tests.ui.driving import cells, panel, settle, train
from tests.ui.test_panels import choose
from tests.ui.test_row_tables import sort_by
from workbench.ui.designer.standing import block_standing


def open_other(window, folder):
    mixed_frame(60, seed=1).to_csv(folder / "other.csv", index=False)
    window.opening.open_path(folder / "other.csv", preview=False)
    settle(window)


@pytest.fixture
def moved_on(window, tmp_path):
    train(window, VOTE)
    open_other(window, tmp_path)
    return window


def test_whatever_shows_another_tables_run_names_that_table(moved_on):
    window = moved_on
    names = ("results", "training", "weights", "combine", "errors", "explain")

    def labels():
        card = block_standing(window.session.design.root, window.trainer).text
        banners = []
        for name in names:
            origin = panel(window, name).origin
            banners.append(origin.text() if origin.isVisible() else "")
        return [card, window.designer.verdict.text(), window.status.state.text(), *banners]

    assert all("data.csv" in text for text in labels())
    assert not panel(window, "data").origin.isVisible()
    train(window)
    assert not any(".csv" in text for text in labels())
    assert [line[-4] for line in cells(panel(window, "runs").table)] == ["other.csv", "data.csv"]
    window.toolbar._retarget("colour")
    settle(window)
    assert all("“y” in other.csv" in text for text in labels())


def test_a_new_table_starts_with_default_sorts_filters_and_cells(window, tmp_path):
    def views():
        errors = panel(window, "errors")
        weights = panel(window, "weights").table
        sorts = [
            view.items.sorted_by for view in (panel(window, "data").rows, errors.rows, weights.view)
        ]
        return sorts, errors.filter.value, weights.filter.value, panel(window, "explain").edits

    def change_the_views_of_the_run():
        sort_by(window, panel(window, "errors").rows, "a")
        choose(window, panel(window, "errors").filter, "wrong")
        sort_by(window, panel(window, "weights").table.view, "a")
        choose(window, panel(window, "weights").table.filter, "missed")
        panel(window, "explain")._edit("a", "3")

    train(window, ADABOOST)
    defaults = views()
    sort_by(window, panel(window, "data").rows, "a")
    change_the_views_of_the_run()
    open_other(window, tmp_path)
    assert views() == defaults
    change_the_views_of_the_run()
    train(window)
    assert views() == defaults


def test_a_selection_stays_in_the_table_where_it_was_made(moved_on):
    errors = panel(moved_on, "errors")
    errors.rows.selectAll()
    assert errors.rows.items.marked.sum() == 200
    data = panel(moved_on, "data")
    assert not data.rows.items.marked.any()
    data.rows.selectAll()
    assert not panel(moved_on, "errors").rows.items.marked.any()
