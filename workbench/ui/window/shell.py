"""The window as it first appears. It needs nothing but Qt."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from workbench.controller.home import chosen_theme, open_settings, recent_files
from workbench.ui import theme
from workbench.ui.window.first_bars import FirstBars
from workbench.ui.window.requests import Requests
from workbench.ui.window.welcome import Welcome

FIRST_SIZE = QSize(1500, 940)


def _local_files(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]


class Shell(QMainWindow):
    painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Ensemble Workbench")
        self.setAcceptDrops(True)
        self.settings = open_settings(self)
        theme.apply_theme(chosen_theme(self.settings))  # parts take colours when made
        recent = recent_files(self.settings)
        self.folder = recent[0].parent if recent else None  # where file dialogs start

        self.requests = Requests(self)
        self.welcome = Welcome(self.requests, self.settings)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.setContentsMargins(6, 6, 6, 0)
        self.setCentralWidget(self.pages)
        self.first_bars = FirstBars(self, self.requests)

        self.resize(self.screen().availableSize().boundedTo(FIRST_SIZE))
        if self.settings.contains("geometry"):
            self.restoreGeometry(self.settings.value("geometry"))
        self.welcome.open.setFocus()

    def store_geometry(self) -> None:
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.sync()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        path = _local_files(event.mimeData())[0]
        # A dialog opened now would hold up the drag's source.
        QTimer.singleShot(0, self, lambda: self.requests.open_path(path))
