"""The confusion matrix beside a list of its commonest mix-ups. Either selects a cell's rows."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from workbench.model.insight.results.confusion_cells import Confusion
from workbench.runtime.answer import Array
from workbench.runtime.figures import show_total
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.confusion_plot import ConfusionPlot
from workbench.ui.views.tables.field_view import BOLD_FACTOR, CELL_MARGIN, WIDEST, FieldView
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import row

FEW_CLASSES = 4  # their mix-ups are seen at a glance
LIST_WIDTH = 230
NAME_WIDTH = 76
NARROWEST_MATRIX = 560


def _mix_up_fields(confusion: Confusion) -> list[Field]:
    cells = confusion.mix_ups
    actual = [confusion.short_names[cell.actual] for cell in cells]
    predicted = [confusion.short_names[cell.predicted] for cell in cells]
    total_title = "Weight" if confusion.weight else "Rows"
    return [
        text_field("Actual", actual)._replace(width=NAME_WIDTH),
        text_field("Taken for", predicted)._replace(width=NAME_WIDTH),
        number_field(total_title, [cell.rows for cell in cells], show_total)._replace(key=None),
    ]


class CountsView(FieldView):
    def __init__(self) -> None:
        super().__init__("Confusion counts")

    def show_confusion(self, confusion: Confusion) -> None:
        width_of = self.fontMetrics().horizontalAdvance
        fields = [text_field("Actual ↓  Predicted →", confusion.class_names)]
        for name, counts in zip(confusion.prediction_names, confusion.counts.T, strict=True):
            # A measured width rests on a sample of the lines, which may lack the largest count.
            longest = max(map(show_total, counts), key=len)
            needed = max(width_of(longest), min(WIDEST, BOLD_FACTOR * width_of(name)))
            width = int(needed) + 2 * CELL_MARGIN
            fields.append(number_field(name, counts, show_total)._replace(width=width, key=None))
        self.show_items(fields, len(confusion.class_names))


class Matrix(QFrame):
    def __init__(self, saver: Saver, select_rows: Callable[[Array], object]) -> None:
        super().__init__()
        self.plot = ConfusionPlot(saver, select_rows)
        self.mix_ups = FieldView("Commonest mix-ups")
        self.mix_ups.setMaximumWidth(LIST_WIDTH)
        self.mix_ups.picked.connect(self._select_mix_up)
        self.mix_ups.hide()
        self.setObjectName("plain")
        self.setLayout(row((self.plot, 1), self.mix_ups, spacing=4))

    def show_confusion(self, confusion: Confusion) -> None:
        self.plot.show_confusion(confusion)
        self.mix_ups.show_items(_mix_up_fields(confusion), len(confusion.mix_ups))
        self._arrange()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        confusion = self.plot.confusion
        has_many = confusion is not None and len(confusion.class_names) > FEW_CLASSES
        self.mix_ups.setVisible(has_many and self.width() > NARROWEST_MATRIX + LIST_WIDTH)

    def _select_mix_up(self) -> None:
        confusion = self.plot.confusion
        if confusion and self.mix_ups.current is not None:
            cell = confusion.mix_ups[self.mix_ups.current]
            self.plot.select_cell(cell.actual, cell.predicted)
