"""Rewrites the manual's generated parts: python -m tests.make_docs."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
from PIL import Image, ImageQt
from PySide6.QtGui import QColor, QCursor, QPainter

from tests.benchmarks.window import in_real_window
from tests.ui.driving import act, choose, panel, settle, train
from workbench.model.design.design_json import named_design
from workbench.model.design.reference import reference_page
from workbench.model.problem.stakes import Stakes
from workbench.model.project.document import Document
from workbench.model.project.project import Project
from workbench.model.project.samples import SAMPLES
from workbench.ui import app
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.widgets import files

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "pictures"
COLOURS = 256
SHADE = QColor(0, 0, 0, 70)  # over the window behind a dialog


def with_palette(image):
    """That makes its file small. An entry is the commonest of its colours, so fills stay exact."""
    indexed = image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    pixels = pd.DataFrame(np.asarray(image).reshape(-1, 3), columns=["red", "green", "blue"])
    counts = pixels.assign(entry=np.asarray(indexed).ravel()).value_counts()
    palette = np.zeros((COLOURS, 3), dtype=np.uint8)
    for *colour, entry in reversed(counts.index):
        palette[entry] = colour
    indexed.putpalette(palette.tobytes())
    return indexed


def take_picture(window, name):
    """Of the window, with any open dialog, which is then closed."""
    settle(window)
    picture = window.grab()
    for dialog in window.findChildren(Dialog):
        if dialog.isVisible():
            with QPainter(picture) as painter:
                painter.fillRect(picture.rect(), SHADE)
                painter.drawPixmap(picture.rect().center() - dialog.rect().center(), dialog.grab())
            dialog.reject()
    image = ImageQt.fromqpixmap(picture).convert("RGB")
    with_palette(image).save(PICTURES / f"{name}.png", optimize=True)


def open_sample(window, name):
    window.storage.begin(Project(Document()), None)  # or the sample would ask about unsaved work
    window.opening.open_sample(name)
    settle(window)


def act_on_file(window, command, frame, name):
    with TemporaryDirectory() as folder:
        path = Path(folder) / name
        frame.to_csv(path, index=False)
        with patch.object(files, "ask_open_path", return_value=path):
            act(window, command)


def picture_churn(window):
    open_sample(window, "churn")
    panel(window, "explore")
    take_picture(window, "prepare")

    run = train(window)
    panel(window, "results")
    take_picture(window, "first")

    choose(window, panel(window, "segments").by, "Months as customer")
    take_picture(window, "judge")

    likeliest = run.rows[run.result.answer.values[:, run.problem.positive].argmax()]
    window.session.select_rows([likeliest])
    panel(window, "explain").shown.choose("why")
    take_picture(window, "explain")
    act(window, "deselect")

    window.session.edit_setup("Stakes", stakes=Stakes(hit_value=50, action_cost=10, budget=3000))
    panel(window, "campaign")
    take_picture(window, "decide")


def picture_next_month(window):
    newer = SAMPLES["churn"].make(np.random.default_rng(1))
    act_on_file(window, "score", newer.drop(columns="Churn"), "customers.csv")
    panel(window, "list").reasons.wanted.click()
    take_picture(window, "list")

    panel(window, "runs")
    changed = newer.drop(columns="Payment").assign(Refund=newer["Monthly bill"] // 10)
    act_on_file(window, "again", changed, "next month.csv")
    take_picture(window, "again")


def picture_a_stack(window):
    window.session.edit_design("Template", named_design("stack"))
    settle(window)
    train(window)
    window.session.select_block(window.session.design.root.members[-1].uid)
    panel(window, "training")
    take_picture(window, "design")


def picture_a_price(window):
    open_sample(window, "rents")
    window.session.edit_setup("Target", log_target=True, rising=("Area",))
    panel(window, "data")
    act(window, "target")
    take_picture(window, "target")


def picture_sample_weights(window):
    open_sample(window, "moons")
    train(window)
    weights = panel(window, "weights")
    weights.slider.setValue(37)
    settle(window)
    heaviest_row = weights.frame.weight.argmax()
    window.session.select_rows([heaviest_row])
    take_picture(window, "weights")


def take_pictures():
    PICTURES.mkdir(exist_ok=True)
    window = app.start()
    window.resize(1366, 768)
    QCursor.setPos(window.screen().geometry().bottomRight())  # nothing is to look hovered over
    settle(window)
    picture_churn(window)
    picture_next_month(window)
    picture_a_stack(window)
    picture_a_price(window)
    picture_sample_weights(window)
    window.session.jobs.shut_down(seconds=5)


if __name__ == "__main__":
    if sys.argv[1:] == ["pictures"]:  # this file again, on a screen of its own
        take_pictures()
    else:
        (DOCS / "reference/blocks.md").write_text(reference_page(), encoding="utf-8")
        in_real_window("-m", "tests.make_docs", "pictures")
