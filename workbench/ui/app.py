"""Starting and ending the windowed program."""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
import traceback
from functools import partial
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.controller.home import LOG_NAME, home
from workbench.model.resources import resource
from workbench.ui.window.loading import Loading
from workbench.ui.window.main_window import MainWindow

EXIT_SECONDS = 2.0
SWITCH_SECONDS = 0.001  # how long a worker may hold the interpreter while the window waits for it
LOG_BYTES = 2**20
# These wait for the window to be painted.
LOADING_DELAY_MS = 300  # at most: one that starts minimised is not painted
ENGINE_DELAY_MS = 50
RECOVERY_DELAY_MS = 100
HEAD_START_SECONDS = 1.0  # of a table that is being read, which the engine's imports would slow

COLLECT_MS = 500
NEW_OBJECTS_BEFORE_COLLECTING = 700
COLLECTIONS_BEFORE_OLDER = 5  # of one generation, before the next older one is visited too

BACKGROUND_IMPORTS = (
    "model.training.training",
    "model.insight.inside.recombination",
    "model.insight.inside.playing.bags",
    "model.insight.inside.playing.rounds",
    "model.insight.inside.playing.stopping",
    "model.insight.inside.telling_columns",
    "model.insight.explain.account",
    "engine.warm_up",
    "evaluation.suspects",
)


class Collector(QObject):
    """Collects garbage on the GUI thread only.

    A cycle may hold a widget, and freeing that on another thread crashes.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=COLLECT_MS)
        self._timer.timeout.connect(self.collect)
        self._timer.start()

    def collect(self) -> None:
        new_objects, young_collections, middle_collections = gc.get_count()
        if new_objects <= NEW_OBJECTS_BEFORE_COLLECTING:
            return
        if middle_collections > COLLECTIONS_BEFORE_OLDER:
            gc.collect(generation=2)
        elif young_collections > COLLECTIONS_BEFORE_OLDER:
            gc.collect(generation=1)
        else:
            gc.collect(generation=0)

    def pause(self) -> None:
        self._timer.stop()

    def freeze_and_resume(self) -> None:
        """What exists now lives for good, so no collection need visit it."""
        gc.freeze()
        self._timer.start()


def _import_engine(may_begin: Event) -> None:
    may_begin.wait(HEAD_START_SECONDS)
    for name in BACKGROUND_IMPORTS:
        import_module(f"workbench.{name}")


def _compile_engine() -> None:
    from workbench.engine.warm_up import warm_up

    warm_up()


def prepare_engine(window: MainWindow, collector: Collector) -> None:
    """Import and compile behind the open window."""
    from workbench.controller.jobs import Job

    session = window.session

    def compiled(_: None) -> None:
        collector.freeze_and_resume()

    def imported(_: None) -> None:
        collector.freeze_and_resume()
        import_module("workbench.ui.views.plots.plot")  # pyqtgraph belongs on the GUI thread
        session.compiling_engine.start(Job(work=_compile_engine, done=compiled))

    may_begin = Event()
    if session.reading.running:
        session.edited.connect(may_begin.set)
    else:
        may_begin.set()
    collector.pause()
    session.importing_engine.start(Job(work=partial(_import_engine, may_begin), done=imported))


def _start_log() -> None:
    handler = RotatingFileHandler(
        home() / LOG_NAME, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("workbench").addHandler(handler)


def _offer_recovery(window: MainWindow) -> None:
    if QApplication.activeModalWidget():  # the user was quicker, and is choosing a file
        QTimer.singleShot(RECOVERY_DELAY_MS, window, partial(_offer_recovery, window))
    else:
        window.opening.offer_recovery()


def _complete(window: MainWindow, collector: Collector) -> None:
    if not window.isVisible():  # closed meanwhile
        return
    window.assemble()
    collector.freeze_and_resume()
    QTimer.singleShot(ENGINE_DELAY_MS, window, partial(prepare_engine, window, collector))
    QTimer.singleShot(RECOVERY_DELAY_MS, window, partial(_offer_recovery, window))


def _report(window: MainWindow, error: BaseException) -> None:
    if window.is_assembled:
        window.session.failed.emit(error)
        return
    traceback.print_exception(error)
    logging.getLogger("workbench").error("The start failed.", exc_info=error)
    text = f"The program could not start. Install it again; {home() / LOG_NAME} has the details."
    QMessageBox.critical(window, "Ensemble Workbench", text)
    QApplication.exit(1)


def start(file: str | None = None) -> MainWindow:
    """Show the window, without entering the event loop. Its parts load once that runs."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    collector = Collector(app)
    collector.pause()
    sys.setswitchinterval(SWITCH_SECONDS)
    QApplication.setApplicationName("Ensemble Workbench")
    QApplication.setDesktopFileName("ensemble-workbench")
    QApplication.setWindowIcon(QIcon(str(resource("icon.svg"))))
    _start_log()

    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: _report(window, error)
    if file:
        window.requests.open_path(Path(file), preview=False)
    loading = Loading(window, done=partial(_complete, window, collector))
    window.painted.connect(loading.start, Qt.ConnectionType.QueuedConnection)
    QTimer.singleShot(LOADING_DELAY_MS, loading, loading.start)
    window.show()
    return window


def pdf_without_window(page: str) -> bytes:
    """For the command line. Linux may have no display; elsewhere, Qt finds no fonts offscreen."""
    from workbench.ui.views.pdf import pdf_bytes

    if QApplication.instance() is None:
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QApplication([*sys.argv[:1], *platform])
    return pdf_bytes(page)


def open_window(file: str | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = start(file)
    exit_code = QApplication.exec()
    if window.is_assembled:
        window.session.jobs.shut_down(EXIT_SECONDS)
    logging.shutdown()
    # All is saved. A foreign fit or the compiler may still be running, and Python's own exit
    # could crash under it.
    os._exit(exit_code)
