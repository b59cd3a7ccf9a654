"""A table of a few lines under a plot."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.ui.views.tables.field_view import ROW_HEIGHT, FieldView
from workbench.ui.views.tables.fields import Field

MOST_LINES = 6  # more are scrolled, which leaves the plot its room


class ShortTable(FieldView):
    """It is only as tall as its lines."""

    def __init__(self, name: str, stretch: int = 0) -> None:
        super().__init__(name, stretch=stretch)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT - 4)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)

    def show_lines(self, fields: Sequence[Field], count: int) -> None:
        self.show_items(fields, count)
        self._fit_height()

    def _fit_height(self, *_: object) -> None:
        lines = min(len(self.items.order), MOST_LINES)
        height = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        height += lines * self.verticalHeader().defaultSectionSize()
        scroll_bar = self.horizontalScrollBar()
        if scroll_bar.maximum():
            height += scroll_bar.sizeHint().height()
        self.setFixedHeight(height)
