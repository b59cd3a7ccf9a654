"""The pane that shows the selected block's settings."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from workbench.controller.session import Session
from workbench.model.design.design import new_block
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, row, scrolling
from workbench.ui.window.settings_form import ADVANCED, SettingsForm, form_shape

LEAST_WIDTH = 290
NOTHING_SELECTED = "Select a block in the design to change its settings."


class Inspector(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMinimumWidth(LEAST_WIDTH)
        self.session = session
        self._show_advanced = False
        self._form: SettingsForm | None = None
        self._shape: object = None

        self.title = ElidedLabel("", "heading")
        self.reset = button(
            "Reset", self._reset, "link", hint="Give this block the settings of a new one"
        )
        self.help = label("", "help", wrap=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._content = column(self.help, None)  # the form goes above the help
        self.area = scrolling(boxed(self._content))
        head = row((self.title, 1), self.reset)
        self.setLayout(column(head, (self.area, 1), spacing=4, margin=8))

        session.edited.connect(self.refresh)
        session.block_selected.connect(self.refresh)
        session.problem_changed.connect(self.refresh)
        session.block_selected.connect(lambda: self.area.verticalScrollBar().setValue(0))
        self.refresh()

    @property
    def editors(self) -> dict[str, QWidget]:
        """The controls on show, by the name of their setting."""
        return self._form.editors if self._form else {}

    def refresh(self) -> None:
        block = self.session.block
        titles = self.session.design.titles(self.session.task)
        self.title.setText(titles[block.uid] if block else "Settings")
        self.reset.setEnabled(block is not None and block.params != new_block(block.kind).params)

        # A form is kept while it can be, so that typing and stepping are not interrupted.
        shape = form_shape(self.session, show_advanced=self._show_advanced)
        if self._form is None or shape != self._shape:
            self._shape = shape
            self._replace_form()
        if self._form and block:
            self._form.show_values(block)

    def _replace_form(self) -> None:
        focused = [name for name, editor in self.editors.items() if editor.hasFocus()]
        block = self.session.block
        self.help.setText(block.spec.help if block else NOTHING_SELECTED)
        if self._form is not None:
            self._form.hide()
            self._form.deleteLater()  # it may hold the control whose signal is being handled
        self._form = SettingsForm(self.session, show_advanced=self._show_advanced)
        self._form.help_changed.connect(self.help.setText)
        self._form.advanced_toggled.connect(self._toggle_advanced)
        self._content.insertWidget(0, self._form)
        self._form.show()
        if focused and focused[0] in self.editors:
            self.editors[focused[0]].setFocus()

    def _reset(self) -> None:
        if selected := self.session.block:
            params = new_block(selected.kind).params
            self.session.edit_block(
                "Reset settings", selected.uid, lambda block: replace(block, params=params)
            )

    def _toggle_advanced(self) -> None:
        self._show_advanced = not self._show_advanced
        self.refresh()
        self.editors[ADVANCED].setFocus()
