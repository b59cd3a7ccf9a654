"""Driving a MainWindow as a user would, for tests, benchmarks and the manual's pictures."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.model.design.design_json import design_from_record
from workbench.ui.designer.dragging import mime_for

PATIENCE_SECONDS = 180
QUIET_TURNS = 6  # a job's result may start a timer that starts the next job
ROWS_READ = 50


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.002)


def settle(window):
    """Wait until no job has run for a few turns of the event loop."""
    wait_until(lambda: window.is_assembled)
    quiet_turns = 0

    def is_settled():
        nonlocal quiet_turns
        quiet_turns = 0 if window.session.jobs.running else quiet_turns + 1
        return quiet_turns >= QUIET_TURNS

    wait_until(is_settled)


def act(window, name):
    """Choose a command from the menus."""
    window.menus.actions[name].trigger()
    settle(window)


def choose(window, choice, value):
    """Pick a value from a drop-down."""
    choice.offer(choice.options, value)
    assert choice.value == value
    choice.activated.emit(choice.currentIndex())
    settle(window)


def dismiss(window):
    """Close the message that is on show, and return its text."""
    box = window.findChild(QMessageBox)
    text = box.text() + box.detailedText()
    box.close()
    settle(window)
    return text


def open_csv(window, frame, path):
    """Save `frame`, and open it without the preview."""
    frame.to_csv(path, index=False)
    window.opening.open_path(path, preview=False)
    settle(window)


def design(window, record):
    window.session.edit_design("Design", design_from_record(record))
    settle(window)


def kinds(window):
    """Of the design's blocks, parents first."""
    return [block.kind for block in window.session.design.blocks()]


def train(window, record=None):
    if record:
        design(window, record)
    act(window, "train")
    return window.trainer.run


def panel(window, name):
    window.tabs.show_panel(name)
    wait_until(lambda: name in window.tabs.panels)
    settle(window)
    return window.tabs.panels[name]


def weights_view(window, name):
    """The Sample weights panel, after a click on a view's button, such as "ROWS" or "MAP"."""
    weights = panel(window, "weights")
    weights.buttons[type(weights.shown)[name]].click()
    settle(window)
    return weights


def cells(view):
    """The text of a table's first rows, in the order shown."""
    fields = view.items.fields
    return [[field.text(int(item)) for field in fields] for item in view.items.order[:ROWS_READ]]


def _drag_event(event_type, mime, point):
    action = Qt.DropAction.CopyAction
    button = Qt.MouseButton.LeftButton
    modifiers = Qt.KeyboardModifier.NoModifier
    try:
        return event_type(QPointF(point), action, mime, button, modifiers)
    except TypeError:  # older versions of Qt take only whole pixels, which newer ones deprecate
        return event_type(point, action, mime, button, modifiers)


def send_drop(widget, mime, point, finish=True):
    """Offscreen, Qt never completes a real drag, so its events are sent."""
    QApplication.sendEvent(widget, _drag_event(QDragEnterEvent, mime, point))
    QApplication.sendEvent(widget, _drag_event(QDragMoveEvent, mime, point))
    if finish:
        QApplication.sendEvent(widget, _drag_event(QDropEvent, mime, point))


def drop(window, name, place=None, finish=True):
    """Drop a catalogue id or a card's uid on a slot, or on the middle of the canvas."""
    view = window.designer.view
    sockets = [socket for socket in view.cards.layout.sockets if socket.place == place]
    if sockets:
        point = view.mapFromScene(sockets[0].rect.topLeft() + QPointF(12, 10))
    else:
        point = view.viewport().rect().center()
    send_drop(view.viewport(), mime_for(name), point, finish)
