"""The program as users start it on data.csv, with a timer that writes state.json.

That file says where things are on the screen, and how they stand.
"""

import json
import sys
from pathlib import Path

from PySide6.QtCore import QTimer

from workbench.cli.main import main
from workbench.engine.trees.walk import answer_compiled
from workbench.ui import app

start_unwatched = app.start


def on_screen(widget, point):
    return widget.mapToGlobal(point).toTuple()


def drop_spot(view):
    """The outermost ensemble's drop area, or the middle of an empty canvas."""
    for socket in view.cards.layout.sockets:
        if not socket.caption:
            return on_screen(view.viewport(), view.mapFromScene(socket.rect.center()))
    return on_screen(view.viewport(), view.viewport().rect().center())


def spots(window):
    by_name = {"slot": drop_spot(window.designer.view)}
    blocks = window.block_palette.list
    for row in range(blocks.count()):
        item = blocks.item(row)
        by_name[item.text()] = on_screen(blocks.viewport(), blocks.visualItemRect(item).center())
    for name, button in window.toolbar.buttons.items():
        by_name[name] = on_screen(button, button.rect().center())
    return by_name


def probabilities(run):
    if run is None:
        return None
    return answer_compiled(run.model, run.problem.data.X).values[:, 1].tolist()


def write_state(window):
    if not window.is_assembled:
        return
    session = window.session
    live = window.trainer.live
    state = {
        "spots": spots(window),
        "ready": session.problem is not None and not session.importing_engine.running,
        "kinds": [block.kind for block in session.design.blocks()],
        "training": live is not None and bool(live.under_way),
        "predicted": probabilities(window.trainer.run),
    }
    draft = Path("state.part")  # so that the test never reads half a file
    draft.write_text(json.dumps(state))
    draft.replace("state.json")


def start_watched(file):
    window = start_unwatched(file)
    timer = QTimer(window, interval=100)
    timer.timeout.connect(lambda: write_state(window))
    timer.start()
    return window


if __name__ == "__main__":
    app.start = start_watched
    sys.exit(main(["data.csv"]))
