"""What the user may ask to open from the first moment, before anything can be read."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.model.project.sample_cards import CARDS
from workbench.ui.widgets import files

if TYPE_CHECKING:
    from workbench.ui.dialogs.opening import Opening


class Requests(QObject):
    """Passes each on to `Opening`. Until that has loaded, the latest one waits."""

    announced = Signal(str)  # what is waiting

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._opening: Opening | None = None
        self._waiting: Callable[[Opening], None] | None = None

    def pass_to(self, opening: Opening) -> None:
        self._opening = opening
        request = self._waiting
        self._waiting = None
        if request:
            request(opening)

    def _pass_on(self, name: str, request: Callable[[Opening], None]) -> None:
        if self._opening:
            request(self._opening)
        else:
            self._waiting = request
            self.announced.emit(f"Opening {name}…")

    def open_path(self, path: Path, *, preview: bool = True) -> None:
        self._pass_on(path.name, lambda opening: opening.open_path(path, preview=preview))

    def open_data(self) -> None:
        if path := files.ask_open_path(self._window, "Open data", files.DATA):
            self.open_path(path)

    def open_project(self) -> None:
        if path := files.ask_open_path(self._window, "Open a project", files.PROJECTS):
            self._pass_on(path.name, lambda opening: opening.open_project_at(path))

    def open_sample(self, name: str) -> None:
        self._pass_on(CARDS[name].title, lambda opening: opening.open_sample(name))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self._pass_on("the pasted table", lambda opening: opening.paste(text))
