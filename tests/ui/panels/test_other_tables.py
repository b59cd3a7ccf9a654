"""Results of one table beside another that is open."""

import pytest

from tests.making import ADABOOST, VOTE, mixed_frame
from tests.ui.driving import cells, choose, open_csv, panel, settle, train, weights_view
from tests.ui.views.mouse import click_header
from workbench.model.insight.weights.listing import Listed as ListedWeights
from workbench.ui.designer.standing import block_standing
from workbench.ui.panels.results.mistake_rows import Listed as ListedErrors

PANELS_OF_A_RUN = ("results", "training", "weights", "combine", "errors", "explain")
TABLE_COLUMN = -4  # of the Runs panel


def open_other(window, folder):
    open_csv(window, mixed_frame(60, seed=1), folder / "other.csv")


@pytest.fixture
def moved_on(window, tmp_path):
    train(window, VOTE)
    open_other(window, tmp_path)
    return window


def words_about_the_run(window):
    card = block_standing(window.session.design.root, window.trainer).text
    texts = [card, window.verdict.sentence.text(), window.status.state.text()]
    for name in PANELS_OF_A_RUN:
        origin = panel(window, name).origin
        texts.append(origin.text() if origin.isVisible() else "")
    return texts


def test_whatever_shows_another_tables_run_names_that_table(moved_on):
    window = moved_on
    assert all("data.csv" in text for text in words_about_the_run(window))
    assert not panel(window, "data").origin.isVisible()

    train(window)
    assert not any(".csv" in text for text in words_about_the_run(window))
    runs = cells(panel(window, "runs").table)
    assert [line[TABLE_COLUMN] for line in runs] == ["other.csv", "data.csv"]

    window.session.edit_setup("Change the target", target="colour")
    settle(window)
    assert all("“y” in other.csv" in text for text in words_about_the_run(window))


def sorts_filters_and_edits(window):
    errors = panel(window, "errors").table
    weights = weights_view(window, "ROWS").table
    tables = [panel(window, "data").rows, errors.view, weights.view]
    return {
        "sorts": [table.items.sorted_by for table in tables],
        "filters": [errors.filter.value, weights.filter.value],
        "edits": panel(window, "explain").one_row.edits,
    }


def change_the_views_of_the_run(window):
    weights_view(window, "ROWS")
    for name, listed in (("errors", ListedErrors.MISTAKES), ("weights", ListedWeights.MISSED)):
        table = panel(window, name).table
        click_header(table.view, "a")
        choose(window, table.filter, listed)
    panel(window, "explain").one_row.edit("a", "3")


def test_a_new_table_starts_with_default_sorts_filters_and_cells(window, tmp_path):
    train(window, ADABOOST)
    defaults = sorts_filters_and_edits(window)
    click_header(panel(window, "data").rows, "a")
    change_the_views_of_the_run(window)
    open_other(window, tmp_path)
    assert sorts_filters_and_edits(window) == defaults

    change_the_views_of_the_run(window)
    train(window)
    assert sorts_filters_and_edits(window) == defaults


def test_a_selection_stays_in_the_table_where_it_was_made(moved_on):
    old_rows = panel(moved_on, "errors").table.view
    old_rows.selectAll()
    assert old_rows.items.marked.sum() == 200
    new_rows = panel(moved_on, "data").rows
    assert not new_rows.items.marked.any()
    new_rows.selectAll()
    assert not panel(moved_on, "errors").table.view.items.marked.any()
