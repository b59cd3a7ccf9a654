"""Importing the window's parts behind the welcome screen, which goes on answering."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from threading import Thread

from PySide6.QtCore import QObject, QTimer

POLL_MS = 4

# What the parts need of the layers without Qt. One that is missed here only holds up a turn below.
ON_A_THREAD = (
    "workbench.model.project.project",
    "workbench.model.project.samples",
    "workbench.model.export.export",
)
# Qt's classes are set up on first use, which is safe only on the GUI thread. Each takes one turn.
IN_TURNS = (
    "workbench.controller.storage",
    "workbench.ui.designer.pane",
    "workbench.ui.dialogs.opening",
    "workbench.ui.dialogs.steps.editors",
    "workbench.ui.panels.data.panel",
    "workbench.ui.window.parts",
    "qtpy.QtGui",
    "qtawesome",
)


def _import_models() -> None:
    for name in ON_A_THREAD:
        import_module(name)


class Loading(QObject):
    def __init__(self, parent: QObject, *, done: Callable[[], object]) -> None:
        super().__init__(parent)
        self._done = done
        self._thread = Thread(target=_import_models, daemon=True)
        self._left = list(IN_TURNS)

    def start(self) -> None:
        """Only the first call counts."""
        if self._thread.ident is None:
            self._thread.start()
            self._take_turn()

    def _take_turn(self) -> None:
        if self._thread.is_alive():
            QTimer.singleShot(POLL_MS, self, self._take_turn)
        elif self._left:
            import_module(self._left.pop(0))
            QTimer.singleShot(0, self, self._take_turn)
        else:
            self._done()
