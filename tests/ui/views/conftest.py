import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent


class PlainHost:
    """All that a view needs, with no panel, session or thread behind it."""

    def __init__(self):
        self.rows = np.arange(0)
        self._slots = []

    def background(self):
        return self

    def start(self, work, done):
        done(work())

    def follow(self, work, done):
        done(work())

    def selected_rows(self):
        return self.rows

    def select_rows(self, rows):
        self.rows = np.asarray(rows)
        for slot in self._slots:
            slot()

    def on_rows_selected(self, slot):
        self._slots.append(slot)

    def write_file(self, _path, write):
        write()


@pytest.fixture
def host():
    return PlainHost()


@pytest.fixture
def show(qtbot):
    """Shows a view on its own, and deletes it after the test."""
    views = []

    def show_view(view):
        views.append(view)
        view.resize(400, 300)
        view.show()
        qtbot.waitExposed(view)
        return view

    yield show_view
    for view in views:
        view.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
