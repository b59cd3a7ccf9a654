import pytest
from PySide6.QtWidgets import QComboBox

from tests.making import VOTE
from tests.ui.driving import cells, panel, settle, train
from tests.ui.views.mouse import LEFT, pixel_of

VALUE_COLUMN = 1


@pytest.fixture
def one_row(window):
    train(window, VOTE)
    explain = panel(window, "explain")
    explain.shown.buttons["row"].click()
    settle(window)
    return explain.one_row


def line_of(one_row, column):
    return [name for name, _ in cells(one_row.cells)].index(column)


def test_what_if_changes_the_answer(window, one_row):
    model = one_row.cells.items
    answers = []
    for value in ("-3", "3"):
        model.setData(model.index(line_of(one_row, "a"), VALUE_COLUMN), value)
        settle(window)
        answers.append(cells(one_row.votes)[0][1])
    assert answers == ["no", "yes"]


def test_what_if_offers_a_columns_categories(window, one_row):
    levels = list(window.session.document.table.column("colour").levels)
    line = line_of(one_row, "colour")
    own = cells(one_row.cells)[line][VALUE_COLUMN]
    other = next(level for level in levels if level != own)

    one_row.cells.edit(one_row.cells.items.index(line, VALUE_COLUMN))
    editor = one_row.cells.findChild(QComboBox)
    assert [editor.itemText(position) for position in range(editor.count())] == levels
    editor.setCurrentText(other)
    editor.activated.emit(editor.findText(other))
    settle(window)
    assert cells(one_row.cells)[line][VALUE_COLUMN] == other


def test_a_click_on_a_bar_shows_that_columns_effect(window, qtbot):
    train(window, VOTE)
    explain = panel(window, "explain")
    plot = explain.importance
    qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel_of(plot, 0.01, -1))
    settle(window)
    assert explain.column.value == plot.shown[1].name
    assert explain.dependence.isVisible()
    assert explain.dependence.series
