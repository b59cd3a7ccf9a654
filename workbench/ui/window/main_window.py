"""The main window, which only assembles its parts."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication

from workbench.controller.home import chosen_scheduler, chosen_theme
from workbench.ui import theme
from workbench.ui.dialogs.messages import show_error
from workbench.ui.widgets import boxed, column
from workbench.ui.window.shell import Shell
from workbench.ui.window.workspace import Workspace

CLOSE_RETRY_MS = 100


class MainWindow(Shell):
    """It is shown as a bare `Shell`, and has its parts once `assemble` has been called."""

    def __init__(self) -> None:
        super().__init__()
        self.is_assembled = False
        self._may_close = False

    def assemble(self) -> None:
        from workbench.ui.window import parts  # the first frame does not wait for them

        self.session = parts.Session(self)
        self.outputs = self.session.outputs  # where tables look for it: see `ui.views.host`
        self.trainer = parts.Trainer(self.session)
        self.storage = parts.Storage(self.session, self.trainer)
        self.opening = parts.Opening(self, self.storage)
        self.step_editors = parts.StepEditors(self, self.session)
        self.export_dialogs = parts.ExportDialogs(self, self.trainer)
        self.file_test_dialogs = parts.FileTestDialogs(self, self.trainer)

        self.block_palette = parts.Palette(self.session)
        self.inspector = parts.Inspector(self.session)
        self.designer = parts.Designer(self.trainer, partial(parts.search_budget, self.settings))
        self.verdict = parts.VerdictBar(self.trainer)
        self.suggestion = parts.SuggestionBar(self.trainer)
        self.tabs = parts.Tabs(self.trainer)
        self.status = parts.StatusBar(self.trainer)
        self._arrange()

        self.first_bars.withdraw()
        self.menus = parts.Menus(
            self,
            menus=self.first_bars.menus,
            trainer=self.trainer,
            requests=self.requests,
            opening=self.opening,
            export_dialogs=self.export_dialogs,
            designer=self.designer,
            tabs=self.tabs,
            palette=self.block_palette,
            workspace=self.workspace,
        )
        self.toolbar = parts.Toolbar(self.trainer, self.menus.actions)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.toolbar.show()
        self.status.show()

        self._connect_parts()
        self.workspace.restore(self.settings)
        self.apply_settings()
        self._follow_document()
        self.is_assembled = True
        self.requests.pass_to(self.opening)

    def _arrange(self) -> None:
        above_tabs = column(self.verdict, self.suggestion, spacing=2)
        above_tabs.setContentsMargins(6, 6, 6, 0)
        self.workspace = Workspace(
            palette=self.block_palette,
            designer=self.designer,
            inspector=self.inspector,
            panels=boxed(column(above_tabs, (self.tabs, 1), spacing=0, margin=1), "card"),
        )
        self.pages.addWidget(self.workspace)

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
        self.storage.changed.connect(self.welcome.list_recent)
        self.storage.remembered.connect(self._keep_folder_of)
        self.menus.preferences_closed.connect(self.apply_settings)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_settings)

    def apply_settings(self) -> None:
        self.trainer.scheduler = chosen_scheduler(self.settings)
        colours_changed = theme.apply_theme(chosen_theme(self.settings))
        if colours_changed:
            self.block_palette.fill()
            self.tabs.rebuild()

    def show_error(self, error: BaseException) -> None:
        show_error(self, error)

    def _keep_folder_of(self, path: Path) -> None:
        self.folder = path.parent

    def _follow_document(self) -> None:
        document = self.session.document
        is_empty = document.table is None and document.design.root is None
        shows_nothing = is_empty and self.session.scored_file is None
        if shows_nothing:
            self.pages.setCurrentWidget(self.welcome)
        elif self.pages.currentWidget() is self.welcome:
            self.pages.setCurrentWidget(self.workspace)
            self.designer.view.setFocus()  # Qt would choose the search box, which keeps shortcuts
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

    def close_now(self) -> None:
        """Close without asking about unsaved work."""
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.is_assembled:
            self.store_geometry()
        elif self.session.outputs.writes.running:  # let files that were asked for be written whole
            event.ignore()
            QTimer.singleShot(CLOSE_RETRY_MS, self, self.close)
        elif self.storage.unsaved and not self._may_close:
            event.ignore()
            self.opening.after_saving(self.close_now)
        else:
            self.store_geometry()
            self.workspace.store(self.settings)
            self.trainer.stop()
            self.session.jobs.cancel_all()
            self.storage.close()
