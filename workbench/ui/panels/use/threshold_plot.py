"""What every threshold would catch and cost, with a line to drag to the one in use."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from workbench.model.insight.use.threshold import UNSET_THRESHOLD, ThresholdCurves
from workbench.ui import theme
from workbench.ui.views.host import Saver
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale


class ThresholdPlot(Plot):
    def __init__(
        self,
        saver: Saver,
        *,
        dragged: Callable[[float], object],
        dropped: Callable[[float], object],
    ) -> None:
        super().__init__("Decision threshold", saver)
        self.in_use = self.marker(UNSET_THRESHOLD)
        self.clicked = lambda x, _y: dropped(x)  # which a drag ends in too
        self._dragged = dragged
        self._curves: ThresholdCurves | None = None
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor)

    def show_curves(self, curves: ThresholdCurves) -> None:
        if self._curves and curves.draws_as(self._curves):
            return
        self._curves = curves
        name = curves.positive_name
        self.begin(
            f"Threshold: the least chance of “{name}” that raises a flag",
            "Share",
            legend=Corner.BOTTOM_LEFT,
            up_scale=Scale.PERCENT,
            title=f"What each threshold catches of “{name}”, and costs",
        )
        thresholds = curves.thresholds
        self.line(thresholds, curves.recall, theme.SERIES[0], "caught (recall)")
        self.line(thresholds, curves.precision, theme.SERIES[1], "flags right (precision)")
        self.line(thresholds, curves.relative_cost, theme.SERIES[2], "cost, as share of the worst")
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.02)
        self.in_use = self.marker(self.in_use.value())
        self.in_use.setPen(theme.colours.text, width=2)
        self.in_use.addMarker("<|>", position=0.5, size=9)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Zoomed in, a drag pans, as in every plot."""
        if event.buttons() & Qt.MouseButton.LeftButton and not self.zoom.is_in:
            x, _ = self.coordinates_at(event.position().toPoint())
            self._dragged(x)
        else:
            super().mouseMoveEvent(event)
