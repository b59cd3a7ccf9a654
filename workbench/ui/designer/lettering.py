"""The cards' text, as far as their sizes depend on it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from workbench.model.design.design import Block


def title_font(plain: QFont, block: Block, *, compact: bool) -> QFont:
    """On cards of one line only ensembles are bold, which leaves the others more room."""
    font = QFont(plain)
    font.setBold(block.takes_many or not compact)
    return font


def wrapped(text: str, metrics: QFontMetricsF, width: float) -> list[str]:
    """On one line or two. What is left out is from the middle: names often differ at their end."""

    def shortened(line: str) -> str:
        return metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, width)

    words = text.split()
    count = len(words)
    while count and metrics.horizontalAdvance(" ".join(words[:count])) > width:
        count -= 1
    lines = [" ".join(words[:count]), shortened(" ".join(words[count:]))]
    return [line for line in lines if line] or [""]


@dataclass(frozen=True, kw_only=True)
class Lettering:
    font: QFont
    titles: Mapping[str, str]  # by uid
    score_width: float

    @property
    def line_height(self) -> float:
        return QFontMetricsF(self.font).height()

    def title_lines(self, block: Block, width: float, *, compact: bool) -> list[str]:
        metrics = QFontMetricsF(title_font(self.font, block, compact=compact))
        return wrapped(self.titles[block.uid], metrics, width)

    def width_of_title(self, block: Block, lines: list[str], *, compact: bool) -> float:
        metrics = QFontMetricsF(title_font(self.font, block, compact=compact))
        return max(metrics.horizontalAdvance(line) for line in lines)
