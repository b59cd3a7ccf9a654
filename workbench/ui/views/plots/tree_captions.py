"""The text in a tree's box: its condition, then its answer and its rows, as far as they fit."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from workbench.model.insight.inside.trees.worded_tree import Caption
from workbench.runtime.errors import counted
from workbench.ui import theme

# In pixels.
TEXT_SIZE = 12
TEXT_LINE = 14
BASELINE = 11
WORD_GAP = 5


class _Type:
    def __init__(self, family: QFont, weight: QFont.Weight) -> None:
        self.font = QFont(family)
        self.font.setPixelSize(TEXT_SIZE)
        self.font.setWeight(weight)
        self._metrics = QFontMetrics(self.font)

    def width(self, text: str) -> int:
        return self._metrics.horizontalAdvance(text)

    def fitted(self, text: str, width: float) -> str:
        one_line = " ".join(text.split())
        return self._metrics.elidedText(one_line, Qt.TextElideMode.ElideRight, int(width))


class CaptionWriter:
    def __init__(self, font: QFont) -> None:
        self._plain = _Type(font, QFont.Weight.Normal)
        self._bold = _Type(font, QFont.Weight.DemiBold)

    def write(self, painter: QPainter, area: QRectF, caption: Caption) -> None:
        room = int(area.height() // (TEXT_LINE - 1))  # lines may be squeezed a little
        heads = [caption.subject, caption.says]
        if room < 3 or not caption.subject:
            heads = [" ".join(heads)]
        n_lines = min(room, len(heads) + 1)
        baseline = area.center().y() - n_lines * TEXT_LINE / 2 + BASELINE
        painter.setPen(QColor(theme.colours.text))
        painter.setFont(self._plain.font)
        for head in heads:
            painter.drawText(QPointF(area.left(), baseline), self._plain.fitted(head, area.width()))
            baseline += TEXT_LINE
        if n_lines > len(heads):
            self._write_figures(painter, area, baseline, caption)

    def _write_figures(
        self, painter: QPainter, area: QRectF, baseline: float, caption: Caption
    ) -> None:
        rows = counted(caption.rows, "row")
        if self._bold.width(caption.answer) + WORD_GAP + self._plain.width(rows) > area.width():
            rows = f"{caption.rows:,}"
        rows_left = area.right() - self._plain.width(rows)
        answer = self._bold.fitted(caption.answer, rows_left - area.left() - WORD_GAP + 1)
        painter.drawText(QPointF(rows_left, baseline), rows)
        painter.setFont(self._bold.font)
        painter.drawText(QPointF(area.left(), baseline), answer)
