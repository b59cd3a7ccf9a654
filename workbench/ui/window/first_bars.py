"""The menus, toolbar and status bar, as they are until the window's parts have loaded."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar

from workbench.ui.widgets import ElidedLabel, boxed, button, row
from workbench.ui.window.requests import Requests

Key = QKeySequence.StandardKey


class MenuRow(NamedTuple):
    file: QMenu
    edit: QMenu
    design: QMenu
    run: QMenu
    view: QMenu
    help: QMenu


class FirstBars:
    """They offer the ways to open something, and hold the room of the full bars."""

    def __init__(self, window: QMainWindow, requests: Requests) -> None:
        self._window = window
        titles = ("&File", "&Edit", "&Design", "&Run", "&View", "&Help")
        self.menus = MenuRow(*(window.menuBar().addMenu(title) for title in titles))
        self._add(self.menus.file, "&Open data…", requests.open_data, Key.Open)
        self._add(self.menus.file, "Open a &project…", requests.open_project, "Ctrl+Shift+O")
        self._add(self.menus.file, "&Quit", window.close, "Ctrl+Q")
        self._add(self.menus.edit, "&Paste a table", requests.paste, Key.Paste)
        for menu in self.menus:
            menu.addAction("Loading…").setEnabled(False)

        open_button = button("Open data…", requests.open_data)
        open_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._toolbar = QToolBar("Toolbar", movable=False)
        self._toolbar.toggleViewAction().setVisible(False)
        self._toolbar.addWidget(boxed(row(open_button, None)))
        window.addToolBar(self._toolbar)

        self.status = ElidedLabel("", "muted")
        status_bar = window.statusBar()
        status_bar.setSizeGripEnabled(False)
        status_bar.setContentsMargins(8, 0, 8, 0)
        status_bar.addWidget(self.status, stretch=1)
        requests.announced.connect(self.status.setText)

    def _add(self, menu: QMenu, text: str, command: Callable[[], object], keys: Key | str) -> None:
        action = QAction(text, self._window)
        action.triggered.connect(lambda: command())  # without Qt's `checked` argument
        action.setShortcut(QKeySequence(keys))
        menu.addAction(action)

    def withdraw(self) -> None:
        """No button or command is deleted, since its file dialog may still be open."""
        for menu in self.menus:
            menu.clear()
        self._window.removeToolBar(self._toolbar)
