import gc
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.making import mixed_frame
from tests.ui.driving import settle
from workbench.engine.core.pool import THREAD_NAME as POOL
from workbench.runtime.errors import UserError
from workbench.ui.widgets import files
from workbench.ui.window.main_window import MainWindow


@pytest.fixture
def make_window(qtbot):
    """Every window must leave no widget, thread or unexpected error behind."""
    windows, errors, threads = [], [], set(threading.enumerate())

    def make():
        window = MainWindow()
        window.errors = errors
        window.session.failed.connect(errors.append)
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        windows.append(window)
        return window

    gc.disable()  # as in the program, garbage is collected on the GUI thread only
    yield make
    for window in windows:
        assert window.session.jobs.shut_down(30)
        window.storage.close()
        window.deleteLater()
    windows.clear()
    for _ in range(2):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    gc.enable()
    assert [error for error in errors if not isinstance(error, UserError)] == []
    assert QApplication.topLevelWidgets() == []
    assert [
        thread.name for thread in set(threading.enumerate()) - threads if thread.name != POOL
    ] == []


@pytest.fixture
def open_frame(make_window, tmp_path):
    def opened(frame):
        window = make_window()
        frame.to_csv(tmp_path / "data.csv", index=False)
        window.opening.open_path(tmp_path / "data.csv", preview=False)
        settle(window)
        return window

    return opened


@pytest.fixture
def window(open_frame):
    return open_frame(mixed_frame())


@pytest.fixture
def answers(monkeypatch):
    """What the user will say to the next file dialogs (paths) and questions (button texts)."""
    queue = []

    def press(box):
        wanted = queue.pop(0)
        next(button for button in box.buttons() if button.text() == wanted).click()

    monkeypatch.setattr(files, "_chosen", lambda dialog: dialog.deleteLater() or queue.pop(0))
    monkeypatch.setattr(QMessageBox, "exec", press)
    yield queue
    assert queue == []
