"""Every command of the window, with its place in the menus and its shortcut."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from workbench import __version__
from workbench.controller.session import NO_ROWS
from workbench.controller.trainer import Trainer
from workbench.model.project.sample_cards import CARDS
from workbench.ui.designer.palette import Palette
from workbench.ui.designer.pane import Designer
from workbench.ui.dialogs.export_dialogs import ExportDialogs
from workbench.ui.dialogs.help import Help
from workbench.ui.dialogs.opening import Opening
from workbench.ui.dialogs.settings import CheckBy, Preferences
from workbench.ui.dialogs.target_options import TargetOptions
from workbench.ui.panels.registry import TABS
from workbench.ui.panels.tabs import Tabs
from workbench.ui.views.steps.kinds import offer_steps
from workbench.ui.widgets import menu_text
from workbench.ui.window.first_bars import MenuRow
from workbench.ui.window.requests import Requests
from workbench.ui.window.workspace import Workspace

Key = QKeySequence.StandardKey


class Menus(QObject):
    """Fills a window's menu bar. `actions` holds each command by name, for the toolbar."""

    preferences_closed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        *,
        menus: MenuRow,
        trainer: Trainer,
        requests: Requests,
        opening: Opening,
        export_dialogs: ExportDialogs,
        designer: Designer,
        tabs: Tabs,
        palette: Palette,
        workspace: Workspace,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._trainer = trainer
        self._session = trainer.session
        self._storage = opening.storage
        self._requests = requests
        self._opening = opening
        self._designer = designer
        self._palette = palette
        self._workspace = workspace
        self.actions: dict[str, QAction] = {}

        self._fill_file_menu(menus.file, export_dialogs)
        self._fill_edit_menu(menus.edit, tabs)
        self._fill_design_menu(menus.design)
        self._fill_run_menu(menus.run)
        self._fill_view_menu(menus.view, tabs)
        self._fill_help_menu(menus.help)

        self._session.edited.connect(self.refresh)
        self._session.jobs.changed.connect(self.refresh)
        trainer.run_changed.connect(self.refresh)
        trainer.waiting_changed.connect(self.refresh)
        trainer.began.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        table = self._session.document.table
        has_table = table is not None
        is_training = self._trainer.live is not None
        self._enable("train", "build", "again", when=has_table and not is_training)
        self._enable("add_step", "options", "target", "check", when=has_table)
        self._enable("reload", when=table is not None and bool(table.files))
        is_busy = is_training or self._trainer.is_waiting or self._session.reading.running
        self._enable("stop", when=is_busy)
        self._enable("keep", when=is_training)
        self._enable("score", "export", "report", when=self._trainer.run is not None)
        self._enable("save_design", when=self._session.design.root is not None)

    def _enable(self, *names: str, when: bool) -> None:
        for name in names:
            self.actions[name].setEnabled(when)

    def _add(
        self, menu: QMenu, name: str, text: str, command: Callable[[], object], keys: Key | str = ""
    ) -> None:
        action = menu.addAction(text)
        action.triggered.connect(lambda: command())  # without Qt's `checked` argument
        action.setShortcut(QKeySequence(keys))
        self.actions[name] = action

    def _fill_file_menu(self, menu: QMenu, export_dialogs: ExportDialogs) -> None:
        add = partial(self._add, menu)
        opening = self._opening
        add("open", "&Open data…", self._requests.open_data, Key.Open)
        samples = menu.addMenu("Open a sa&mple")
        for name, sample in CARDS.items():
            samples.addAction(sample.title, partial(opening.open_sample, name))
        self.recent = menu.addMenu("Open r&ecent")
        menu.aboutToShow.connect(self._list_recent)
        add("options", "&Import options…", opening.import_options)
        add("reload", "Re&load data", opening.reload, "Ctrl+Shift+L")
        add("again", "&Train again on a newer file…", opening.train_again)
        menu.addSeparator()
        add("new", "&New project", opening.new_project, Key.New)
        add("project", "Open a &project…", self._requests.open_project, "Ctrl+Shift+O")
        add("save", "&Save project", opening.save, Key.Save)
        add("save_as", "Save project &as…", partial(opening.save, ask_name=True), "Ctrl+Shift+S")
        menu.addSeparator()
        add("score", "S&core a file…", export_dialogs.score, "Ctrl+Shift+F")
        add("score_export", "Score a file &with an export…", export_dialogs.score_with_export)
        add("export", "E&xport the model…", export_dialogs.export, "Ctrl+E")
        add("report", "Write a &report…", export_dialogs.report, "Ctrl+Shift+R")
        menu.addSeparator()
        add("quit", "&Quit", self._window.close, "Ctrl+Q")

    def _fill_edit_menu(self, menu: QMenu, tabs: Tabs) -> None:
        add = partial(self._add, menu)
        undo = self._session.undo_stack.createUndoAction(self, "&Undo")
        undo.setShortcuts(Key.Undo)
        redo = self._session.undo_stack.createRedoAction(self, "&Redo")
        redo.setShortcuts(Key.Redo)
        menu.addActions([undo, redo])
        self.actions.update(undo=undo, redo=redo)
        menu.addSeparator()
        steps = menu.addMenu("Add a &step")
        offer_steps(steps, tabs.step_requested.emit)
        self.actions["add_step"] = steps.menuAction()
        add("paste", "&Paste a block or a table", self._paste, Key.Paste)
        deselect = partial(self._session.select_rows, NO_ROWS)
        add("deselect", "&Clear the row selection", deselect, "Ctrl+Shift+A")
        menu.addSeparator()
        add("preferences", "Pre&ferences…", self._open_preferences, "Ctrl+,")

    def _fill_design_menu(self, menu: QMenu) -> None:
        add = partial(self._add, menu)
        menu.addActions(self._designer.block_menu.actions())
        self._designer.block_menu.addAction(self.actions["paste"])
        menu.addSeparator()
        menu.addMenu(self._designer.template_menu)
        add("load_design", "Load a &design…", self._opening.load_design)
        add("save_design", "&Save the design…", self._opening.save_design)

    def _fill_run_menu(self, menu: QMenu) -> None:
        add = partial(self._add, menu)
        add("train", "&Train", self._train, "Ctrl+R")
        add("stop", "&Stop", self._stop, "Ctrl+.")
        add("keep", "Stop and &keep", self._trainer.stop_and_keep, "Ctrl+Shift+K")
        add("build", "&Build it for me", self._designer.auto_build, "Ctrl+B")
        menu.addSeparator()
        target_options = partial(TargetOptions, self._window, self._session)
        add("target", "&More about the target…", target_options)
        add("check", "&How scores are checked…", partial(CheckBy, self._window, self._session))

    def _fill_view_menu(self, menu: QMenu, tabs: Tabs) -> None:
        add = partial(self._add, menu)
        for number, (name, tab) in enumerate(TABS.items(), start=1):
            add(f"{name} tab", tab.title, partial(tabs.show_tab, name), f"Ctrl+{number}")
        menu.addSeparator()
        add("focus_design", "Go to the &design", self._go_to_design, "Ctrl+G")
        add("find", "&Search the models", self._search_models, Key.Find)
        menu.addSeparator()
        add("palette", "Show or hide the &models", self._workspace.toggle_palette)
        add("reset_layout", "&Reset layout", self._workspace.reset)

    def _fill_help_menu(self, menu: QMenu) -> None:
        text = f"&Guide to Ensemble Workbench {__version__}"
        self._add(menu, "help", text, partial(Help, self._window), Key.HelpContents)

    def _go_to_design(self) -> None:
        self._workspace.reveal_design()
        self._designer.view.setFocus()

    def _search_models(self) -> None:
        self._workspace.reveal_palette()
        self._palette.search.setFocus()
        self._palette.search.selectAll()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._storage.recent():
            self.recent.addAction(menu_text(str(path)), partial(self._opening.open_path, path))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        is_block = text.lstrip().startswith("{")  # blocks are copied as JSON
        if is_block:
            self._designer.commands.paste(text)
        else:
            self._opening.paste(text)

    def _open_preferences(self) -> None:
        dialog = Preferences(self._window, self._storage.settings)
        dialog.finished.connect(self.preferences_closed)

    def _train(self) -> None:
        # A number that is still being typed should count.
        if focused := QApplication.focusWidget():
            focused.clearFocus()
            focused.setFocus()
        self._trainer.train()

    def _stop(self) -> None:
        self._trainer.stop()
        if self._session.reading.running:
            self._session.reading.cancel()
            self._session.announced.emit("Stopped reading.")
