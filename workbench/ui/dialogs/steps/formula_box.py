"""A formula's box, with help for the function at the cursor and the names to put in."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from workbench.runtime.formulas.functions import FUNCTIONS, FormulaFunction
from workbench.runtime.formulas.terms import quoted_column
from workbench.ui.dialogs.steps.form import Form
from workbench.ui.views.steps.formula_edit import FormulaEdit
from workbench.ui.widgets import Caption, column, label, row, section, tip

HOW_TO = "Type [ for a column, or the first letters of a function. A click below puts one in."


def _help_for(function: FormulaFunction) -> str:
    return f"{function.signature}: {function.help}"


class FormulaBox(QFrame):
    def __init__(self, form: Form, *, example: str) -> None:
        super().__init__()
        columns = form.context.table.by_name
        self.edit = FormulaEdit(list(columns))
        self.edit.setPlaceholderText(f"For example {example}")
        self.fault = label("", "error", wrap=True)
        self.fault.hide()
        self.help = Caption(HOW_TO, "muted")
        self.columns = self._list("Columns", {name: each.type for name, each in columns.items()})
        self.functions = self._list(
            "Functions", {name: _help_for(FUNCTIONS[name]) for name in sorted(FUNCTIONS)}
        )
        self.columns.itemClicked.connect(lambda item: self._put_in(quoted_column(item.text())))
        self.functions.itemClicked.connect(lambda item: self._put_in(f"{item.text()}("))
        self.edit.textChanged.connect(form.changed)
        self.edit.submitted.connect(form.submitted)
        self.edit.cursorPositionChanged.connect(self._show_help)
        lists = row(
            (section("Columns", (self.columns, 1)), 3),
            (section("Functions", (self.functions, 1)), 2),
        )
        self.setObjectName("plain")
        self.setLayout(column(self.edit, self.fault, self.help, (lists, 1), spacing=4))
        self.setFocusProxy(self.edit)

    @property
    def text(self) -> str:
        return self.edit.toPlainText()

    def shows_at_place(self, fault: str, place: tuple[int, int] | None) -> bool:
        self.edit.underline(place)
        self.fault.setText(fault)
        self.fault.setVisible(place is not None)
        return place is not None

    def _list(self, name: str, hints: Mapping[str, str]) -> QListWidget:
        names = QListWidget()
        names.setAccessibleName(name)
        names.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has completion
        for text, hint in hints.items():
            QListWidgetItem(text, names).setToolTip(tip(hint))
        return names

    def _put_in(self, text: str) -> None:
        self.edit.insertPlainText(text)
        self.edit.setFocus()

    def _show_help(self) -> None:
        function = self.edit.function
        self.help.setText(HOW_TO if function is None else _help_for(function))
