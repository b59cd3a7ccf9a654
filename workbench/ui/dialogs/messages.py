"""Errors and questions."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QLayout, QMessageBox, QWidget

from workbench.controller.storage import home
from workbench.runtime.errors import UserError

Icon, Role = QMessageBox.Icon, QMessageBox.ButtonRole
LOG_NAME = "workbench.log"
MOST_AT_ONCE = 3  # an error in painting would otherwise open a dialog for every frame


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Ensemble Workbench", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def show_error(parent: QWidget, error: BaseException) -> None:
    details = "".join(traceback.format_exception(error))
    if not isinstance(error, UserError):
        logging.getLogger("workbench").error(details)
    if sum(box.isVisible() for box in parent.findChildren(QMessageBox)) >= MOST_AT_ONCE:
        return
    if isinstance(error, UserError):
        box = _box(parent, Icon.Warning, str(error))
    else:
        what = (
            "There was not enough memory. Try a sample of the rows, or a smaller design."
            if isinstance(error, MemoryError)
            else "Something unexpected went wrong."
        )
        box = _box(
            parent,
            Icon.Critical,
            f"{what} Your work is still here.\n\nThe details were written to {home() / LOG_NAME}.",
        )
        box.setDetailedText(details)
        box.addButton("Copy details", Role.ActionRole).clicked.connect(
            lambda: QGuiApplication.clipboard().setText(details)
        )
    box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Ok))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(parent: QWidget, question: str, answers: Sequence[str]) -> str:
    """The first answer is the default, and the last is what Escape gives."""
    box = _box(parent, Icon.Question, question)
    roles = [Role.AcceptRole, *[Role.DestructiveRole] * (len(answers) - 2), Role.RejectRole]
    buttons = [box.addButton(answer, role) for answer, role in zip(answers, roles, strict=True)]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next(
        (
            answer
            for answer, each in zip(answers, buttons, strict=True)
            if each is box.clickedButton()
        ),
        answers[-1],
    )


class Dialog(QDialog):
    """Opens over its window without blocking the caller, and deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def present(self, layout: QLayout, width: int, height: int = 0) -> None:
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self.resize(
            width, max(height, layout.totalHeightForWidth(width))
        )  # wrapped labels need their lines
        self.open()
