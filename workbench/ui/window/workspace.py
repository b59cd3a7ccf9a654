"""The three columns, and how the user has shared the room among them."""

from __future__ import annotations

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QSplitter, QWidget

PALETTE_WIDTH = 182
DESIGN_WIDTH = 310
LEAST_PANELS_WIDTH = 420
LEAST_PANELS_HEIGHT = 360
DESIGN_SHARES = [6500, 3500]  # larger than any screen, so they act as shares
COLUMNS_KEY = "layout/columns"
DESIGN_COLUMN_KEY = "layout/design_column"


class Workspace(QSplitter):
    """Any pane but the panels can be dragged shut."""

    def __init__(
        self, *, palette: QWidget, designer: QWidget, inspector: QWidget, panels: QWidget
    ) -> None:
        super().__init__()
        self.design_column = QSplitter(Qt.Orientation.Vertical)
        self.design_column.addWidget(designer)
        self.design_column.addWidget(inspector)
        self.addWidget(palette)
        self.addWidget(self.design_column)
        self.addWidget(panels)

        # Stated, so that no view can push the window off the screen.
        panels.setMinimumSize(LEAST_PANELS_WIDTH, LEAST_PANELS_HEIGHT)
        self.setCollapsible(self.indexOf(panels), False)
        self.setStretchFactor(self.indexOf(panels), 1)
        self.reset()

    def reset(self) -> None:
        self.setSizes([PALETTE_WIDTH, DESIGN_WIDTH, LEAST_PANELS_WIDTH])
        self.design_column.setSizes(DESIGN_SHARES)

    def toggle_palette(self) -> None:
        palette, design, panels = self.sizes()
        width = 0 if palette else PALETTE_WIDTH
        self.setSizes([width, design, panels + palette - width])

    def reveal_palette(self) -> None:
        if not self.sizes()[0]:
            self.toggle_palette()

    def reveal_design(self) -> None:
        palette, design, panels = self.sizes()
        if not design:
            self.setSizes([palette, DESIGN_WIDTH, panels - DESIGN_WIDTH])
        if not self.design_column.sizes()[0]:
            self.design_column.setSizes(DESIGN_SHARES)

    def store(self, settings: QSettings) -> None:
        settings.setValue(COLUMNS_KEY, self.saveState())
        settings.setValue(DESIGN_COLUMN_KEY, self.design_column.saveState())

    def restore(self, settings: QSettings) -> None:
        for key, splitter in ((COLUMNS_KEY, self), (DESIGN_COLUMN_KEY, self.design_column)):
            if settings.contains(key):
                splitter.restoreState(settings.value(key))
