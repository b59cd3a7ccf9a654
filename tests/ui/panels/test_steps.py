"""Making, mending and undoing steps in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from tests.making import mixed_frame
from tests.ui.driving import act, cells, choose, panel, settle, wait_until
from workbench.data.new_steps import formula_step, merge_step, plain_filter_step, split_step
from workbench.model.problem.preparation import Preparation
from workbench.runtime.steps import DropRepeats
from workbench.ui.dialogs.steps import dialog
from workbench.ui.views.steps.kinds import EditStep, StepKind

FRAME = mixed_frame()


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(dialog, "TYPING_PAUSE_MS", 0)


def editor(window):
    found = window.findChild(dialog.StepDialog)
    wait_until(lambda: found.draft is not None)
    settle(window)
    return found


def add(window, kind):
    panel(window, "steps").add[kind].click()
    return editor(window)


def submit(window):
    editor(window).go.click()
    settle(window)


def set_formulas(window, **texts):
    preparation = Preparation(window.session.document.table)
    for name, text in texts.items():
        preparation = preparation.with_step(formula_step(name, text, preparation.table))
    window.session.edit_setup("Steps", steps=preparation.steps)
    settle(window)


def test_a_formula_is_completed_and_a_fault_keeps_what_was_typed(window, qtbot):
    shown = add(window, StepKind.FORMULA)
    box = shown.form.formula
    qtbot.keyClicks(box.edit, "le")
    qtbot.keyClick(box.edit.popup, Qt.Key.Key_Down)
    qtbot.keyClick(box.edit.popup, Qt.Key.Key_Tab)
    assert box.help.text().startswith("LEN(text)")
    box.edit.insertPlainText('"😀" & [color])')
    qtbot.keyClick(box.edit, Qt.Key.Key_Return)
    assert editor(window) is shown
    assert box.edit.extraSelections()[0].cursor.selectedText() == "[color]"
    assert "[colour]" in box.fault.text()

    box.edit.set_formula("[a] * 2")
    qtbot.keyClick(box.edit, Qt.Key.Key_Return)  # ahead of the preview
    wait_until(lambda: window.session.document.setup.steps)
    settle(window)
    made = window.session.prepared_table.column("a * 2")
    assert made.values.tolist() == (FRAME.a * 2).tolist()


def test_a_formula_on_the_target_can_only_be_predicted_or_set_aside(window):
    shown = add(window, StepKind.FORMULA)
    shown.form.formula.edit.set_formula('[y] = "no"')
    assert not editor(window).go.isEnabled()
    shown.as_target.click()
    settle(window)
    assert window.toolbar.target.value == 'y = "no"'
    assert "y" not in window.session.problem.input_names


def test_ticked_values_filter_rows_which_the_table_then_marks(window):
    form = add(window, StepKind.FILTER).form
    choose(window, form.column, "colour")
    choose(window, form.test, "is")
    form.ticks.search.setText("RE")
    settle(window)
    counts = FRAME.colour.value_counts()
    assert {line[1]: line[2] for line in cells(form.ticks.view)} == {
        "red": str(counts["red"]),
        "green": str(counts["green"]),
    }
    form.ticks.all.click()
    submit(window)
    is_kept = FRAME.colour.isin(["red", "green"])
    assert window.session.problem.rows.tolist() == FRAME.index[is_kept].tolist()
    reasons = [line[1] for line in cells(panel(window, "data").rows)]
    assert [not reason for reason in reasons] == is_kept[: len(reasons)].tolist()


def test_a_step_that_is_opened_and_confirmed_stays_as_it_was(window):
    table = window.session.document.table
    steps = (
        formula_step("c", "2 - [a]", table),
        formula_step("d", "ABS( [a] )", table),
        split_step("e", "colour", "e", "nth", table, position=3),
        merge_step("colour", ["red", "gone"], "warm", table, name="f"),
        plain_filter_step("day", "between", ["2021-02-01", "2023-01-01"], table),
        plain_filter_step("colour", "is_not", ["blue", ""], table),
        DropRepeats(("a", "colour")),
    )
    window.session.edit_setup("Steps", steps=steps)
    for position in range(len(steps)):
        window.step_editors.open(EditStep(position))
        wait_until(lambda: window.findChild(dialog.StepDialog))
        submit(window)
        assert window.findChild(dialog.StepDialog) is None
        assert window.session.document.setup.steps == steps


def test_a_step_moved_above_its_source_is_marked_and_undo_mends_it(window, qtbot):
    set_formulas(window, c="[a] + 1", d="[c] * 2")
    steps = panel(window, "steps")
    steps.list.setCurrentRow(1)
    qtbot.keyClick(steps.list, Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    settle(window)
    assert [line.is_broken for line in steps.list.lines] == [True, False]
    assert window.session.problem is None
    assert "c" in window.session.prepared_table.by_name
    act(window, "undo")
    assert "d" in window.session.problem.input_names


def test_removing_the_weights_step_says_so(window, qtbot):
    set_formulas(window, c="ABS([a])")
    window.session.edit_setup("Weigh", weight="c")
    steps = panel(window, "steps")
    qtbot.keyClick(steps.list, Qt.Key.Key_Delete)
    settle(window)
    assert steps.consequences.isVisible()
    assert "no longer the row weight" in steps.consequences.text()


def test_a_columns_menu_starts_a_step_from_that_column(window):
    rows = panel(window, "data").rows
    titles = [field.title for field in rows.items.fields]
    menu = QMenu(rows)
    rows.menu_opening.emit(menu, rows.items.index(0, titles.index("day")))
    menu.findChild(QMenu).actions()[0].trigger()
    form = editor(window).form
    assert (form.first.column.value, form.operation.value) == ("day", "DAYS")


@pytest.mark.parametrize("kind", [StepKind.FORMULA, StepKind.FILTER])
def test_a_long_formula_is_discarded_only_after_a_question(window, answers, qtbot, kind):
    shown = add(window, kind)
    shown.form.way.choose("formula")
    shown.form.formula.edit.set_formula("AND([a] > 0, [b] > 0, [a] < [b])")
    answers.append("Keep editing")
    qtbot.keyClick(shown, Qt.Key.Key_Escape)
    assert shown.isVisible()
    answers.append("Discard")
    shown.reject()
    assert not shown.isVisible()


def test_an_unchanged_formula_closes_without_a_question(window, answers):
    set_formulas(window, c="IF([a] > 0, [a] * 2, [b] * 3)")
    panel(window, "steps").step_requested.emit(EditStep(0))
    shown = editor(window)
    shown.reject()
    assert not shown.isVisible()
