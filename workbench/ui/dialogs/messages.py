"""Errors and questions, and what every dialog shares."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLayout, QMessageBox, QWidget

from workbench.controller.home import LOG_NAME, home
from workbench.runtime.errors import UserError

Icon = QMessageBox.Icon
Role = QMessageBox.ButtonRole
MOST_AT_ONCE = 3  # an error in painting would otherwise open a dialog for every frame


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Ensemble Workbench", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def _unexpected_error_box(parent: QWidget, error: BaseException, details: str) -> QMessageBox:
    if isinstance(error, MemoryError):
        cause = "There was not enough memory. Try a sample of the rows, or a smaller design."
    else:
        cause = "Something unexpected went wrong."
    text = f"{cause} Your work is still here.\n\nThe details were written to {home() / LOG_NAME}."
    box = _box(parent, Icon.Critical, text)
    box.setDetailedText(details)
    copy = box.addButton("Copy details", Role.ActionRole)
    copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(details))
    return box


def show_error(parent: QWidget, error: BaseException) -> None:
    """A UserError is shown in its own words. Any other is a fault of ours, and is logged."""
    details = "".join(traceback.format_exception(error))
    if not isinstance(error, UserError):
        logging.getLogger("workbench").error(details)
    open_boxes = [box for box in parent.findChildren(QMessageBox) if box.isVisible()]
    if len(open_boxes) >= MOST_AT_ONCE:
        return

    if isinstance(error, UserError):
        box = _box(parent, Icon.Warning, str(error))
    else:
        box = _unexpected_error_box(parent, error, details)
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Ok))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(
    parent: QWidget, question: str, answers: Sequence[str], *, is_cautious: bool = False
) -> str:
    """Escape gives the last answer. Enter gives the first, or the last if it `is_cautious`."""
    default, *others, refusal = answers
    box = _box(parent, Icon.Question, question)
    buttons = {default: box.addButton(default, Role.AcceptRole)}
    for answer in others:
        buttons[answer] = box.addButton(answer, Role.DestructiveRole)
    refuse = box.addButton(refusal, Role.RejectRole)
    box.setDefaultButton(refuse if is_cautious else buttons[default])
    box.setEscapeButton(refuse)
    box.exec()
    box.deleteLater()
    for answer, button in buttons.items():
        if button is box.clickedButton():
            return answer
    return refusal


def confirm(parent: QWidget, question: str, *, yes: str) -> bool:
    return ask(parent, question, [yes, "Cancel"]) == yes


class Dialog(QDialog):
    """Opens over its window without blocking the caller, and deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def present(self, layout: QLayout, *, width: int, height: int = 0) -> None:
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        needed_height = layout.totalHeightForWidth(width)  # wrapped labels need their lines
        self.resize(width, max(height, needed_height))
        self.open()
