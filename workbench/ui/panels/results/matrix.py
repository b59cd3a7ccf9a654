"""The confusion matrix, in which a cell selects its rows."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

from workbench.model.insight.results.confusion import Confusion
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.tables.field_view import CELL_MARGIN, FieldView
from workbench.ui.views.tables.fields import Field, text_field

FEW_CLASSES = 8  # with more, a column is only as wide as its counts
USUAL_HEIGHT = 200
LOWEST_LINE = 20
TALLEST_LINE = 56
RIGHT_COLOUR = theme.SERIES[0]
WRONG_COLOUR = theme.SERIES[5]


def _prediction_field(confusion: Confusion, predicted: int, width: int) -> Field:
    def text(actual: int) -> str:
        count = confusion.counts[actual, predicted]
        if len(confusion.class_names) == 2:
            return f"{count:,} ({confusion.shares[actual, predicted]:.0%})"
        return f"{count:,}" if count else ""

    def fill(actual: int) -> QColor:
        colour = RIGHT_COLOUR if actual == predicted else WRONG_COLOUR
        # The power keeps a rare mistake visible.
        return theme.faded(colour, 0.55 * confusion.shares[actual, predicted] ** 0.4)

    title = confusion.prediction_names[predicted]
    hint = f"Predicted {title}. Click a cell to select its rows."
    return Field(title, text, right=True, fill=fill, width=width, hint=hint)


class ConfusionView(FieldView):
    def __init__(self, select_rows: Callable[[Array], object]) -> None:
        super().__init__("Confusion matrix")
        self._select_rows = select_rows
        self._confusion: Confusion | None = None
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.picked.connect(self._select_cell)

    def show_confusion(self, confusion: Confusion) -> None:
        self._confusion = confusion
        class_count = len(confusion.class_names)
        width = 0
        if class_count > FEW_CLASSES:
            widest = f"{confusion.largest_count:,}"
            width = self.fontMetrics().horizontalAdvance(widest) + CELL_MARGIN
        height = max(LOWEST_LINE, min(TALLEST_LINE, USUAL_HEIGHT // class_count))
        self.verticalHeader().setDefaultSectionSize(height)
        fields = [text_field("", confusion.class_names)]
        for predicted in range(len(confusion.prediction_names)):
            fields.append(_prediction_field(confusion, predicted, width))
        self.show_items(fields, class_count)

    def _select_cell(self) -> None:
        """The first column holds the names, and stands for a whole line."""
        index = self.currentIndex()
        if self._confusion is None or not index.isValid():
            return
        predicted = index.column() - 1 if index.column() else None
        self._select_rows(self._confusion.rows_in(actual=index.row(), predicted=predicted))
