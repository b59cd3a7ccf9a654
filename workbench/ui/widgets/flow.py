"""A row that wraps."""

from __future__ import annotations

from PySide6.QtCore import QRect, QSize
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

Line = list[QLayoutItem]


class Flow(QLayout):
    """Widgets left to right, on as many lines as they need. `at_right` ends the last line."""

    def __init__(self, *widgets: QWidget, at_right: QWidget | None = None, spacing: int = 6):
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._at_right = at_right
        self.setSpacing(spacing)
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)
        if at_right is not None:
            self.addWidget(at_right)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem:
        return self._items.pop(index)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        heights = [_height(line) for line in self._lines(width)]
        return sum(heights) + self.spacing() * max(0, len(heights) - 1)

    def sizeHint(self) -> QSize:
        """All on one line."""
        shown = self._shown()
        width = sum(item.sizeHint().width() + self.spacing() for item in shown)
        return QSize(width, _height(shown))

    def minimumSize(self) -> QSize:
        return QSize(0, _height(self._shown()))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        shown = self._shown()
        for item in self._items:
            if item not in shown:  # left where it was, an empty box would take the others' clicks
                item.setGeometry(QRect())
        top = rect.top()
        for line in self._lines(rect.width()):
            height = _height(line)
            left = rect.left()
            for item in line:
                width = min(item.sizeHint().width(), rect.width())
                if item.widget() is self._at_right:
                    left = rect.left() + rect.width() - width
                item.setGeometry(QRect(left, top, width, height))
                left += width + self.spacing()
            top += height + self.spacing()

    def _shown(self) -> Line:
        return [item for item in self._items if not item.isEmpty() and item.sizeHint().width()]

    def _lines(self, width: int) -> list[Line]:
        lines: list[Line] = []
        free = 0
        for item in self._shown():
            needed = item.sizeHint().width()
            if not lines or needed > free:
                lines.append([])
                free = width
            lines[-1].append(item)
            free -= needed + self.spacing()
        return lines


def _height(line: Line) -> int:
    return max((item.sizeHint().height() for item in line), default=0)
