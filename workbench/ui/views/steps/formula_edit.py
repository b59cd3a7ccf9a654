"""The box that a formula is typed in: it completes names, and underlines what is wrong."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QPlainTextEdit, QTextEdit

from workbench.model.insight.data.steps.completion import Completions, completions_at, function_at
from workbench.runtime.formulas.functions import FormulaFunction
from workbench.ui import theme

LINES = 4
POPUP_WIDTH = 260
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
POPUP_KEYS = (*ENTER_KEYS, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


def _qt_position(text: str, position: int) -> int:
    """Qt counts an emoji as two characters, and Python as one."""
    return len(text[:position].encode("utf-16-le", "surrogatepass")) // 2


class FormulaEdit(QPlainTextEdit):
    submitted = Signal()  # Enter was pressed. With Shift it begins a new line

    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__(tabChangesFocus=True)
        self._columns = columns
        self._options = QStringListModel(self)
        self.completer = QCompleter(self._options, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self.setAccessibleName("Formula")
        self.setFixedHeight(LINES * self.fontMetrics().lineSpacing() + 14)

    @property
    def popup(self) -> QAbstractItemView:
        popup = self.completer.popup()
        assert popup is not None
        return popup

    @property
    def function(self) -> FormulaFunction | None:
        """The one that the cursor is in."""
        return function_at(self.toPlainText(), self._cursor_position())

    def set_formula(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def underline(self, place: tuple[int, int] | None) -> None:
        text = self.toPlainText()
        if place is None or not text.strip():
            self.setExtraSelections([])
            return
        start, end = place
        start = min(start, len(text.rstrip()) - 1)  # what is missing at the end has no width
        look = QTextCharFormat()
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(QColor(theme.colours.error))
        look.setBackground(QColor(theme.colours.error_tint))
        mark = QTextEdit.ExtraSelection()
        mark.cursor = self._selecting(start, max(end, start + 1))
        mark.format = look
        self.setExtraSelections([mark])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.popup.isVisible() and event.key() in POPUP_KEYS:
            event.ignore()  # the completer then acts on it
            return
        if event.key() in ENTER_KEYS and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.submitted.emit()
            return
        super().keyPressEvent(event)
        if event.text() or self.popup.isVisible():
            self._offer_completions()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab takes the completion on offer, if there is one."""
        return not self.popup.isVisible() and super().focusNextPrevChild(forwards)

    def _cursor_position(self) -> int:
        units = self.toPlainText().encode("utf-16-le", "surrogatepass")
        return len(units[: 2 * self.textCursor().position()].decode("utf-16-le", "surrogatepass"))

    def _selecting(self, start: int, end: int) -> QTextCursor:
        text = self.toPlainText()
        cursor = self.textCursor()
        cursor.setPosition(_qt_position(text, start))
        cursor.setPosition(_qt_position(text, end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _completions(self) -> Completions:
        return completions_at(self.toPlainText(), self._cursor_position(), self._columns)

    def _offer_completions(self) -> None:
        options = self._completions().options
        if not options:
            self.popup.hide()
            return
        self._options.setStringList(options)
        place = self.cursorRect()
        place.setWidth(POPUP_WIDTH)
        self.completer.complete(place.translated(0, 4))
        self.popup.setCurrentIndex(self.popup.model().index(0, 0))

    def _complete(self, option: str) -> None:
        start, end, _ = self._completions()
        cursor = self._selecting(start, end)
        cursor.insertText(option)
        self.setTextCursor(cursor)
