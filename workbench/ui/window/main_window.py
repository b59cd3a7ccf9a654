"""The main window, which only assembles its parts."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from workbench.controller.home import chosen_theme
from workbench.controller.session import Session
from workbench.controller.storage import Storage
from workbench.controller.trainer import Trainer
from workbench.ui import theme
from workbench.ui.designer.palette import Palette
from workbench.ui.designer.pane import Designer
from workbench.ui.dialogs.export_dialogs import ExportDialogs
from workbench.ui.dialogs.messages import show_error
from workbench.ui.dialogs.opening import Opening
from workbench.ui.dialogs.settings import chosen_scheduler, search_budget
from workbench.ui.dialogs.steps.editors import StepEditors
from workbench.ui.dialogs.two_models import FileTestDialogs
from workbench.ui.panels.tabs import Tabs
from workbench.ui.widgets import boxed, column
from workbench.ui.window.inspector import Inspector
from workbench.ui.window.menus import Menus
from workbench.ui.window.status_bar import StatusBar
from workbench.ui.window.suggestion_bar import SuggestionBar
from workbench.ui.window.toolbar import Toolbar
from workbench.ui.window.verdict_bar import VerdictBar
from workbench.ui.window.welcome import Welcome
from workbench.ui.window.workspace import Workspace

FIRST_SIZE = QSize(1500, 940)
CLOSE_RETRY_MS = 100


def _local_files(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._may_close = False

        self.session = Session(self)
        self.outputs = self.session.outputs  # where tables look for it: see `ui.views.host`
        self.trainer = Trainer(self.session)
        self.storage = Storage(self.session, self.trainer)
        theme.apply_theme(chosen_theme(self.storage.settings))  # parts take colours when made
        self.opening = Opening(self, self.storage)
        self.step_editors = StepEditors(self, self.session)
        self.export_dialogs = ExportDialogs(self, self.trainer)
        self.file_test_dialogs = FileTestDialogs(self, self.trainer)

        self.block_palette = Palette(self.session)
        self.inspector = Inspector(self.session)
        self.designer = Designer(self.trainer, partial(search_budget, self.storage.settings))
        self.verdict = VerdictBar(self.trainer)
        self.suggestion = SuggestionBar(self.trainer)
        self.tabs = Tabs(self.trainer)
        self.welcome = Welcome(self.opening)
        self.status = StatusBar(self.trainer)
        self._arrange()

        self.menus = Menus(
            self,
            trainer=self.trainer,
            opening=self.opening,
            export_dialogs=self.export_dialogs,
            designer=self.designer,
            tabs=self.tabs,
            palette=self.block_palette,
            workspace=self.workspace,
        )
        self.toolbar = Toolbar(self.trainer, self.menus.actions)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)

        self._connect_parts()
        self._restore_arrangement()
        self.apply_settings()
        self._follow_document()
        self.welcome.open.setFocus()

    def _arrange(self) -> None:
        above_tabs = column(self.verdict, self.suggestion, spacing=2)
        above_tabs.setContentsMargins(6, 6, 6, 0)
        self.workspace = Workspace(
            palette=self.block_palette,
            designer=self.designer,
            inspector=self.inspector,
            panels=boxed(column(above_tabs, (self.tabs, 1), spacing=0, margin=1), "card"),
        )
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.workspace)
        self.pages.setContentsMargins(6, 6, 6, 0)
        self.setCentralWidget(self.pages)

    def _connect_parts(self) -> None:
        self.block_palette.chosen.connect(self.designer.commands.add)
        self.designer.refusal_changed.connect(self.verdict.show_refusal)
        self.tabs.import_options_requested.connect(self.opening.import_options)
        self.tabs.step_requested.connect(self.step_editors.open)
        self.tabs.scoring_requested.connect(self.export_dialogs.score)
        self.tabs.rescoring_requested.connect(self.export_dialogs.score_again)
        self.session.file_scored.connect(self._follow_document)
        self.opening.progressed.connect(self.status.show_progress)
        self.session.failed.connect(self.show_error)
        self.storage.changed.connect(self._follow_document)
        self.menus.preferences_closed.connect(self.apply_settings)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_settings)

    def _restore_arrangement(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(FIRST_SIZE))
        settings = self.storage.settings
        if settings.contains("geometry"):
            self.restoreGeometry(settings.value("geometry"))
        self.workspace.restore(settings)

    def _store_arrangement(self) -> None:
        settings = self.storage.settings
        settings.setValue("geometry", self.saveGeometry())
        self.workspace.store(settings)

    def apply_settings(self) -> None:
        settings = self.storage.settings
        self.trainer.scheduler = chosen_scheduler(settings)
        colours_changed = theme.apply_theme(chosen_theme(settings))
        if colours_changed:
            self.block_palette.fill()
            self.tabs.rebuild()

    def show_error(self, error: BaseException) -> None:
        show_error(self, error)

    def _follow_document(self) -> None:
        document = self.session.document
        is_empty = document.table is None and document.design.root is None
        shows_nothing = is_empty and self.session.scored_file is None
        self.pages.setCurrentWidget(self.welcome if shows_nothing else self.workspace)
        unsaved = self.storage.unsaved
        self.setWindowTitle(self._title(unsaved=unsaved))
        self.setWindowModified(unsaved)

    def _title(self, *, unsaved: bool) -> str:
        # Qt's own mark, put in place of [*], is one small star, or a dot on macOS.
        mark = "[*] (unsaved changes)" if unsaved else "[*]"
        source = self.storage.path or self.session.document.table
        if source is None or not source.name:
            return f"Ensemble Workbench{mark}"
        return f"{source.name}{mark} – Ensemble Workbench"

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_local_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        path = _local_files(event.mimeData())[0]
        # A dialog opened now would hold up the drag's source.
        QTimer.singleShot(0, self, lambda: self.opening.open_path(path))

    def close_now(self) -> None:
        """Close without asking about unsaved work."""
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.outputs.writes.running:  # let files that were asked for be written whole
            event.ignore()
            QTimer.singleShot(CLOSE_RETRY_MS, self, self.close)
        elif self.storage.unsaved and not self._may_close:
            event.ignore()
            self.opening.after_saving(self.close_now)
        else:
            self._store_arrangement()
            self.trainer.stop()
            self.session.jobs.cancel_all()
            self.storage.close()
