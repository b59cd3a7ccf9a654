"""Driving a MainWindow as a user would, for tests, the soak, benchmarks and the manual's pictures."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from workbench.model.design.design_json import design_from_record
from workbench.ui.designer.dragging import mime_for

PATIENCE_SECONDS = 180


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)


def settle(window):
    """Until no job has run for a few turns of the event loop."""
    quiet = []

    def calm():
        quiet[:] = [] if window.session.jobs.running else [*quiet, True]
        return len(quiet) > 5

    wait_until(calm)


def design(window, record):
    window.session.edit_design("Design", design_from_record(record))
    settle(window)


def train(window, record=None):
    if record:
        design(window, record)
    window.menus.actions["train"].trigger()
    settle(window)
    return window.trainer.run


def panel(window, name):
    window.tabs.show_panel(name)
    wait_until(lambda: name in window.tabs.panels)
    settle(window)
    return window.tabs.panels[name]


def cells(view):
    return [
        [field.text(int(item)) for field in view.items.fields] for item in view.items.order[:50]
    ]


def send_drop(widget, mime, point, finish=True):
    """Offscreen, Qt never completes a real drag, so its events are sent."""
    rest = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    events = [
        QDragEnterEvent(QPointF(point).toPoint(), *rest),
        QDragMoveEvent(QPointF(point).toPoint(), *rest),
        *[QDropEvent(QPointF(point), *rest)] * finish,
    ]
    for event in events:
        QApplication.sendEvent(widget, event)


def drop(window, name, place=None, finish=True):
    """Drop a catalogue id or a card's uid on a slot, or on the middle of the canvas."""
    view = window.designer.view
    socket = next((socket for socket in view.cards.layout.sockets if socket.place == place), None)
    point = (
        view.mapFromScene(socket.rect.topLeft() + QPointF(12, 10))
        if socket
        else view.viewport().rect().center()
    )
    send_drop(view.viewport(), mime_for(name), point, finish)
