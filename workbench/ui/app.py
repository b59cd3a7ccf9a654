"""Starting and ending the windowed program."""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.controller.storage import home
from workbench.model.resources import resource
from workbench.ui.dialogs.messages import LOG_NAME
from workbench.ui.window.main_window import MainWindow

EXIT_SECONDS = 2.0
COLLECT_MS = 500
SWITCH_SECONDS = 0.001  # how long a worker may hold the interpreter while the window waits for it
BACKGROUND_IMPORTS = (
    "model.training.training",
    "model.insight.recombination",
    "model.insight.explanation",
    "engine.warm_up",
    "evaluation.suspects",
)


class Collector(QObject):
    """Collects garbage on the GUI thread only: a cycle may hold a widget, and freeing it elsewhere crashes."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self.timer = QTimer(self, interval=COLLECT_MS)
        self.timer.timeout.connect(self.collect)
        self.timer.start()

    def collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 5 else 1 if middle > 5 else 0)


def prepare_engine(session: Session, collector: Collector) -> None:
    """Import and compile behind the open window. What that creates lives for good, so no collection need visit it."""

    def settle(_: object) -> None:
        gc.freeze()
        collector.timer.start()

    def imported(_: object) -> None:
        settle(None)
        import_module("workbench.ui.views.plots.plot")
        session.compiling_engine.start(
            Job(work=lambda: import_module("workbench.engine.warm_up").warm_up(), done=settle)
        )

    collector.timer.stop()
    session.importing_engine.start(
        Job(
            work=lambda: [import_module(f"workbench.{name}") for name in BACKGROUND_IMPORTS],
            done=imported,
        )
    )


def start(file: str | None = None) -> MainWindow:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    collector = Collector(app)
    sys.setswitchinterval(SWITCH_SECONDS)
    QApplication.setApplicationName("Ensemble Workbench")
    QApplication.setDesktopFileName("ensemble-workbench")
    QApplication.setWindowIcon(QIcon(str(resource("icon.svg"))))
    log = RotatingFileHandler(
        home() / LOG_NAME, maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True
    )
    log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("workbench").addHandler(log)
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: window.session.failed.emit(error)
    window.show()
    gc.freeze()
    QTimer.singleShot(50, window, lambda: prepare_engine(window.session, collector))
    if file:
        window.opening.open_path(Path(file), preview=False)
    QTimer.singleShot(100, window, window.opening.offer_recovery)
    return window


def open_window(file: str | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = start(file)
    code = QApplication.exec()
    window.session.jobs.shut_down(EXIT_SECONDS)
    logging.shutdown()
    # All is saved. A foreign fit or the compiler may still be running, and Python's own exit could crash under it.
    os._exit(code)
