"""Every command of the window, with its place in the menus and its shortcut."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from workbench import __version__
from workbench.model.project.samples import SAMPLES
from workbench.ui.dialogs.help import Help
from workbench.ui.dialogs.settings import CheckBy, Preferences
from workbench.ui.panels.tabs import TITLES
from workbench.ui.widgets import menu_text

if TYPE_CHECKING:
    from workbench.ui.window.main_window import MainWindow

Key = QKeySequence.StandardKey


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.session, self.trainer = window, window.session, window.trainer
        self.actions: dict[str, QAction] = {}
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._design(bar.addMenu("&Design"))
        self._run(bar.addMenu("&Run"))
        self._view(bar.addMenu("&View"))
        self._add(
            bar.addMenu("&Help"),
            "help",
            f"&Guide to Ensemble Workbench {__version__}",
            lambda: Help(window),
            Key.HelpContents,
        )
        for signal in (
            self.session.edited,
            self.session.jobs.changed,
            self.trainer.run_changed,
            self.trainer.began,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def _add(
        self, menu: QMenu, name: str, text: str, act: Callable[[], object], keys: Key | str = ""
    ) -> None:
        action = self.actions[name] = menu.addAction(text)
        action.triggered.connect(lambda: act())
        action.setShortcut(QKeySequence(keys))

    def _file(self, menu: QMenu) -> None:
        opening, export_dialogs, add = (
            self.window.opening,
            self.window.export_dialogs,
            partial(self._add, menu),
        )
        add("open", "&Open data…", opening.open_data, Key.Open)
        samples = menu.addMenu("Open a sa&mple")
        for name, sample in SAMPLES.items():
            samples.addAction(sample.title, partial(opening.open_sample, name))
        self.recent = menu.addMenu("Open r&ecent")
        menu.aboutToShow.connect(self._list_recent)
        add("options", "&Import options…", opening.import_options)
        add("reload", "Re&load data", opening.reload, "Ctrl+Shift+L")
        menu.addSeparator()
        add("new", "&New project", opening.new_project, Key.New)
        add("project", "Open a &project…", opening.open_project, "Ctrl+Shift+O")
        add("save", "&Save project", opening.save, Key.Save)
        add("save_as", "Save project &as…", partial(opening.save, ask_name=True), "Ctrl+Shift+S")
        menu.addSeparator()
        add("score", "S&core a file…", export_dialogs.score, "Ctrl+Shift+F")
        add("score_export", "Score a file &with an export…", export_dialogs.score_with_export)
        add("export", "E&xport the model…", export_dialogs.export, "Ctrl+E")
        add("report", "Write a &report…", export_dialogs.report, "Ctrl+Shift+R")
        menu.addSeparator()
        add("quit", "&Quit", self.window.close, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self.window.storage.recent():
            self.recent.addAction(
                menu_text(str(path)), partial(self.window.opening.open_path, path)
            )
        self.recent.setEnabled(not self.recent.isEmpty())

    def _edit(self, menu: QMenu) -> None:
        stack, add = self.session.undo_stack, partial(self._add, menu)
        self.actions |= {
            "undo": stack.createUndoAction(self, "&Undo"),
            "redo": stack.createRedoAction(self, "&Redo"),
        }
        for name, keys in (("undo", Key.Undo), ("redo", Key.Redo)):
            self.actions[name].setShortcuts(keys)
            menu.addAction(self.actions[name])
        menu.addSeparator()
        add("paste", "&Paste a block or a table", self._paste, Key.Paste)
        add(
            "deselect",
            "&Clear the row selection",
            lambda: self.session.select_rows(self.session.rows[:0]),
            "Ctrl+Shift+A",
        )
        menu.addSeparator()
        add(
            "preferences",
            "Pre&ferences…",
            lambda: Preferences(self.window, self.window.storage.settings).finished.connect(
                self.window.apply_settings
            ),
            "Ctrl+,",
        )

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        (
            self.window.designer.commands.paste
            if text.lstrip().startswith("{")
            else self.window.opening.paste
        )(text)

    def _design(self, menu: QMenu) -> None:
        designer, opening = self.window.designer, self.window.opening
        menu.addActions(designer.block_menu.actions())
        designer.block_menu.addAction(self.actions["paste"])
        menu.addSeparator()
        menu.addMenu(designer.template_menu)
        self._add(menu, "load_design", "Load a &design…", opening.load_design)
        self._add(menu, "save_design", "&Save the design…", opening.save_design)

    def _run(self, menu: QMenu) -> None:
        add = partial(self._add, menu)
        add("train", "&Train", self._train, "Ctrl+R")
        add("stop", "&Stop", self._stop, "Ctrl+.")
        add("keep", "Stop and &keep", self.trainer.stop_and_keep, "Ctrl+Shift+K")
        add("build", "&Build it for me", self.window.designer.auto_build, "Ctrl+B")
        menu.addSeparator()
        add("check", "&How scores are checked…", lambda: CheckBy(self.window, self.session))

    def _train(self) -> None:
        if focused := QApplication.focusWidget():  # a number that is still being typed should count
            focused.clearFocus()
            focused.setFocus()
        self.trainer.train()

    def _stop(self) -> None:
        self.trainer.stop()
        if self.session.reading.running:
            self.session.reading.cancel()
            self.session.announced.emit("Stopped reading.")

    def _view(self, menu: QMenu) -> None:
        window, view, add = self.window, self.window.designer.view, partial(self._add, menu)
        for number, (name, title) in enumerate(TITLES.items(), start=1):
            add(name + " tab", title, partial(window.tabs.show_panel, name), f"Ctrl+{number}")
        menu.addSeparator()
        add("focus_design", "Go to the &design", view.setFocus, "Ctrl+G")
        add("find", "&Search the models", self._search, Key.Find)
        add("zoom_in", "Zoom &in", partial(view.zoom_by, 1.2), Key.ZoomIn)
        add("zoom_out", "Zoom &out", partial(view.zoom_by, 1 / 1.2), Key.ZoomOut)
        add("zoom_fit", "Zoom to &fit", view.zoom_to_fit, "Ctrl+0")
        menu.addAction(window.dock.toggleViewAction())

    def _search(self) -> None:
        self.window.dock.show()
        self.window.block_palette.search.setFocus()
        self.window.block_palette.search.selectAll()

    def refresh(self) -> None:
        session, table, busy = (
            self.session,
            self.session.document.table,
            bool(self.trainer.live),
        )
        enabled = {
            ("train", "build"): table is not None and not busy,
            ("options", "check"): table is not None,
            ("reload",): bool(table and table.path),
            ("stop",): busy or session.reading.running,
            ("keep",): busy,
            ("score", "export", "report"): self.trainer.run is not None,
            ("save_design",): session.design.root is not None,
        }
        for names, wanted in enabled.items():
            for name in names:
                self.actions[name].setEnabled(wanted)
