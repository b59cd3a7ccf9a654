import gc
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.making import mixed_frame
from tests.ui.driving import open_csv
from workbench.engine.core.pool import THREAD_NAME as POOL_THREAD
from workbench.runtime.errors import UserError
from workbench.ui.widgets import files
from workbench.ui.window.main_window import MainWindow

SHUT_DOWN_SECONDS = 30


def destroy(windows):
    for window in windows:
        assert window.session.jobs.shut_down(SHUT_DOWN_SECONDS)
        window.storage.close()
        window.deleteLater()
    windows.clear()


def collect_garbage():
    for _ in range(2):  # what one pass frees may leave more to delete
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()


@pytest.fixture
def make_window(qtbot):
    """Every window must leave no widget, thread or unexpected error behind.

    A test that expects such an error takes it out of `window.errors`.
    """
    windows = []
    errors = []
    threads_before = set(threading.enumerate())

    def make(while_loading=lambda _window: None):
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        while_loading(window)
        window.assemble()
        window.errors = errors
        window.session.failed.connect(errors.append)
        window.activateWindow()
        windows.append(window)
        return window

    gc.disable()  # as in the program, garbage is collected on the GUI thread only
    gc.freeze()  # so that collecting visits only what the test made
    yield make
    destroy(windows)
    collect_garbage()
    gc.unfreeze()
    gc.enable()

    new_threads = set(threading.enumerate()) - threads_before
    assert [error for error in errors if not isinstance(error, UserError)] == []
    assert QApplication.topLevelWidgets() == []
    assert [thread.name for thread in new_threads if thread.name != POOL_THREAD] == []


@pytest.fixture
def open_frame(make_window, tmp_path):
    """Makes a window that has a frame open, as data.csv."""

    def open_window(frame):
        window = make_window()
        open_csv(window, frame, tmp_path / "data.csv")
        return window

    return open_window


@pytest.fixture
def window(open_frame):
    return open_frame(mixed_frame())


@pytest.fixture
def answers(monkeypatch):
    """What the user will say to the next file dialogs (paths) and questions (button texts)."""
    queue = []

    def choose_file(dialog):
        dialog.deleteLater()
        return queue.pop(0)

    def press_button(box):
        buttons = {button.text(): button for button in box.buttons()}
        buttons[queue.pop(0)].click()

    monkeypatch.setattr(files, "_chosen", choose_file)
    monkeypatch.setattr(QMessageBox, "exec", press_button)
    yield queue
    assert queue == []
