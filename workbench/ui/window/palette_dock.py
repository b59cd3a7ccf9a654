"""The palette's place at the side of the window."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from workbench.ui.designer.palette import Palette
from workbench.ui.widgets import boxed, column

Area = Qt.DockWidgetArea
Feature = QDockWidget.DockWidgetFeature


class PaletteDock(QDockWidget):
    def __init__(self, parent: QWidget, palette: Palette) -> None:
        super().__init__("Models", parent)
        self._search = palette.search
        self.setObjectName("palette")  # the window's stored state finds it by this name
        self.setAllowedAreas(Area.LeftDockWidgetArea | Area.RightDockWidgetArea)
        self.setFeatures(Feature.DockWidgetMovable | Feature.DockWidgetClosable)
        content = boxed(column(palette))
        self.setWidget(content)
        content.setContentsMargins(6, 0, 0, 0)

    def begin_search(self) -> None:
        self.show()
        self._search.setFocus()
        self._search.selectAll()
