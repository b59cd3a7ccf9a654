"""Labels and tips. Text given to them stays text, whatever it looks like."""

from __future__ import annotations

import html
from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QLabel,
    QPlainTextEdit,
)

NOTICES_MARGIN = 2  # with more, the top of one more line would show


def tip(text: str) -> str:
    """For a tooltip, which Qt wraps only if it is rich text."""
    if not text:
        return ""
    escaped = html.escape(text).replace("\n", "<br>")
    return f"<qt>{escaped}</qt>"


def menu_text(text: str) -> str:
    """For a menu or a button, where a single & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """`style`, here and in the other widgets, is a name that style.qss knows."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setObjectName(style)
    return widget


class ElidedLabel(QLabel):
    """One line that shortens itself to fit, and shows the whole on hover."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def shortened(self) -> str:
        return self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.shortened())


class Readout(ElidedLabel):
    """An ElidedLabel that changes many times a second.

    A label's new text would lay out and repaint its whole tab, so QLabel's own stays blank.
    """

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(text, style)
        QLabel.setText(self, " ")

    def setText(self, text: str) -> None:
        self.setAccessibleName(text)
        self.setToolTip(tip(text))
        self.update()

    def text(self) -> str:
        return self.accessibleName()


class Caption(Readout):
    """A Readout with room for two lines, so that what is beneath it stays put."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(text, style)
        QLabel.setText(self, " \n ")

    def paintEvent(self, _event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        wrapped = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        words = self.text().split(" ")
        text = self.text()
        while words and metrics.boundingRect(self.rect(), wrapped, text).height() > self.height():
            words.pop()
            text = " ".join(words) + "…"
        with QPainter(self) as painter:
            painter.drawText(self.rect(), wrapped, text)


class Notices(QPlainTextEdit):
    """A few lines of text that scroll, and can be copied."""

    def __init__(self, lines: int, text: str = "", name: str = "Notices") -> None:
        super().__init__(text, readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # the lines wrap
        self.document().setDocumentMargin(NOTICES_MARGIN)
        edges = 2 * (NOTICES_MARGIN + self.frameWidth()) + 1  # Qt scrolls without a pixel to spare
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + edges)

    def show_all(self, notices: Iterable[str], otherwise: str = "") -> None:
        text = "\n".join(f"• {notice}" for notice in notices) or otherwise
        self.setPlainText(text)
        self.setHidden(not text)
