"""The main window, which only assembles its parts."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QSplitter, QStackedWidget

from workbench.controller.session import Session
from workbench.controller.storage import Storage
from workbench.controller.trainer import Trainer
from workbench.ui import theme
from workbench.ui.designer.palette import Palette
from workbench.ui.designer.pane import Designer
from workbench.ui.dialogs.export_dialogs import ExportDialogs
from workbench.ui.dialogs.messages import show_error
from workbench.ui.dialogs.opening import Opening
from workbench.ui.dialogs.settings import budget
from workbench.ui.panels.tabs import Tabs
from workbench.ui.widgets import boxed, column
from workbench.ui.window.inspector import Inspector
from workbench.ui.window.menus import Menus
from workbench.ui.window.status_bar import StatusBar
from workbench.ui.window.toolbar import Toolbar
from workbench.ui.window.welcome import Welcome


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = Session(self)
        self.trainer = Trainer(self.session)
        self.storage = Storage(self.session, self.trainer)
        settings, self._may_close = self.storage.settings, False
        theme.apply_theme(str(settings.value("theme", "system")))
        self.opening, self.export_dialogs = (
            Opening(self, self.storage),
            ExportDialogs(self, self.trainer),
        )
        self.block_palette, self.inspector = Palette(self.session), Inspector(self.session)
        self.designer, self.tabs = (
            Designer(self.trainer, lambda: budget(settings)),
            Tabs(self.trainer),
        )
        self.welcome, self.status = Welcome(self.opening), StatusBar(self.trainer)
        self._arrange()
        self.menus = Menus(self)
        self.toolbar = Toolbar(self.trainer, self.menus.actions)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.block_palette.chosen.connect(self.designer.commands.add)
        self.tabs.import_options_requested.connect(self.opening.import_options)
        self.opening.progressed.connect(self.status.show_progress)
        self.session.failed.connect(self.show_error)
        self.storage.changed.connect(self._follow_document)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_settings)
        self.resize(
            self.screen()
            .availableSize()
            .boundedTo(self.sizeHint().scaled(1500, 940, Qt.AspectRatioMode.IgnoreAspectRatio))
        )
        for name, (_, restore) in self._remembered().items():
            if settings.contains(name):
                restore(settings.value(name))
        self.apply_settings()
        self._follow_document()
        self.welcome.open.setFocus()

    def _arrange(self) -> None:
        self.dock = QDockWidget(
            "Models",
            self,
            allowedAreas=Qt.DockWidgetArea.LeftDockWidgetArea
            | Qt.DockWidgetArea.RightDockWidgetArea,
        )
        self.dock.setObjectName("palette")
        self.dock.setFeatures(
            QDockWidget.DockWidgetFeature.DockWidgetMovable
            | QDockWidget.DockWidgetFeature.DockWidgetClosable
        )
        self.dock.setWidget(boxed(column(self.block_palette)))
        self.dock.widget().setContentsMargins(6, 0, 0, 0)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.dock)
        self.resizeDocks([self.dock], [206], Qt.Orientation.Horizontal)
        self.across, self.down = (
            QSplitter(childrenCollapsible=False),
            QSplitter(Qt.Orientation.Vertical),
        )
        self.across.addWidget(self.designer)
        self.across.addWidget(self.inspector)
        self.across.setStretchFactor(0, 1)
        self.across.setSizes([880, 280])
        self.down.addWidget(self.across)
        self.down.addWidget(boxed(column(self.tabs, margin=1), "card"))
        self.down.setSizes([4300, 5700])
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.down)
        self.pages.setContentsMargins(0, 6, 6, 0)
        self.setCentralWidget(self.pages)

    def _remembered(self) -> dict[str, tuple[Any, Any]]:
        return {
            "geometry": (self.saveGeometry, self.restoreGeometry),
            "docks": (self.saveState, self.restoreState),
            "across": (self.across.saveState, self.across.restoreState),
            "down": (self.down.saveState, self.down.restoreState),
        }

    def apply_settings(self) -> None:
        self.trainer.scheduler = str(self.storage.settings.value("scheduler", ""))
        if theme.apply_theme(str(self.storage.settings.value("theme", "system"))):
            self.block_palette.fill()
            self.tabs.rebuild()

    def show_error(self, error: BaseException) -> None:
        show_error(self, error)

    def _follow_document(self) -> None:
        document, path = self.session.document, self.storage.path
        self.pages.setCurrentWidget(
            self.down if document.table or document.design.root else self.welcome
        )
        name = path.name if path else document.table.name if document.table else ""
        unsaved = self.storage.unsaved
        mark = (
            "[*] (unsaved changes)" if unsaved else "[*]"
        )  # Qt's own is one small star, or a dot on macOS
        self.setWindowTitle(
            f"{name}{mark} – Ensemble Workbench" if name else f"Ensemble Workbench{mark}"
        )
        self.setWindowModified(unsaved)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile())
        QTimer.singleShot(
            0, self, lambda: self.opening.open_path(path)
        )  # a dialog opened now would hold up the drag's source

    def close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.outputs.writes.running:  # let files that were asked for be written whole
            event.ignore()
            QTimer.singleShot(100, self, self.close)
        elif self.storage.unsaved and not self._may_close:
            event.ignore()
            self.opening.after_saving(self.close_now)
        else:
            for name, (save, _) in self._remembered().items():
                self.storage.settings.setValue(name, save())
            self.trainer.stop()
            self.session.jobs.cancel_all()
            self.storage.close()
