"""Letting one view fill its panel for a while."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QWidget

from workbench.ui.views.host import Saver, holder_of
from workbench.ui.widgets import ElidedLabel, button, column, row


class StandIn(QWidget):
    """Keeps a view's place in its layout."""

    def __init__(self, view: QWidget) -> None:
        super().__init__()
        self._hint = view.sizeHint()
        self.setSizePolicy(view.sizePolicy())
        self.setMinimumSize(view.minimumSize())
        self.setMaximumSize(view.maximumSize())

    def sizeHint(self) -> QSize:
        return self._hint


class Cover(QFrame):
    """Lies over a panel with one of its views, until either would have been hidden."""

    closed = Signal()

    def __init__(self, view: QWidget, title: str) -> None:
        panel = holder_of(view, Saver) or view.window()  # type: ignore[type-abstract]
        assert isinstance(panel, QWidget)
        super().__init__(panel)
        self.setObjectName("cover")
        self._view = view
        self._panel = panel
        self._stand_in = StandIn(view)
        _exchange(view, self._stand_in)

        view.setMinimumSize(0, 0)
        view.setMaximumSize(self.maximumSize())
        self.back = button("Back (Esc)", self.give_back)
        self.heading = ElidedLabel(title, "heading")
        self.setLayout(column(row((self.heading, 1), self.back), (view, 1), margin=8))
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.give_back)
        self.setGeometry(panel.rect())
        self.show()
        self._stand_in.show()
        view.show()  # a stack hides what leaves it
        view.setFocus()

        for watched in (panel, view, self._stand_in):
            watched.installEventFilter(self)
        view.destroyed.connect(self._stand_in.deleteLater)
        self._stand_in.destroyed.connect(self.deleteLater)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self._panel:
            self.setGeometry(self._panel.rect())
        elif event.type() == QEvent.Type.Hide and not event.spontaneous():
            # Not at once: Qt is still going through the children that it hides.
            QTimer.singleShot(0, self, self.give_back)
        return False

    def give_back(self) -> None:
        if self.isHidden():
            return
        view = self._view
        if view.parentWidget() is self:  # else its owner has found it a new place
            was_hidden = view.isHidden()
            view.setMinimumSize(self._stand_in.minimumSize())
            view.setMaximumSize(self._stand_in.maximumSize())
            _exchange(self._stand_in, view)
            view.setHidden(was_hidden)
            view.setFocus()
        self.hide()
        self._stand_in.hide()
        self._stand_in.deleteLater()
        self.closed.emit()


def _exchange(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    assert parent is not None
    layout = parent.layout()
    if isinstance(parent, QSplitter):
        parent.replaceWidget(parent.indexOf(old), new)
    elif isinstance(parent, QStackedWidget):
        shown = parent.currentIndex()
        parent.insertWidget(parent.indexOf(old), new)
        parent.removeWidget(old)
        parent.setCurrentIndex(shown)
    elif layout is not None:
        layout.replaceWidget(old, new)
