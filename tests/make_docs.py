"""Rewrites the manual's generated parts: python -m tests.make_docs."""

import sys
from pathlib import Path

from tests.benchmarks.window import in_real_window
from tests.ui.driving import drop, panel, settle, train
from workbench.model.design.design import Place
from workbench.model.design.reference import reference_page
from workbench.model.problem.stakes import Stakes
from workbench.model.project.document import Document
from workbench.model.project.project import Project
from workbench.ui import app

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "pictures"


def take_picture(window, name):
    settle(window)
    window.grab().save(str(PICTURES / f"{name}.png"))


def picture_a_vote(window):
    window.opening.open_sample("churn")
    take_picture(window, "data")

    drop(window, "gradient_boosting", Place(window.session.design.root.uid))
    train(window)
    take_picture(window, "results")

    window.session.select_block(window.session.design.root.uid)
    panel(window, "member_maps")
    take_picture(window, "inside")

    window.session.edit_setup("Stakes", stakes=Stakes(hit_value=50, action_cost=10, budget=3000))
    panel(window, "campaign")
    take_picture(window, "use")


def picture_sample_weights(window):
    window.storage.begin(Project(Document()), None)  # or the sample would ask about unsaved work
    window.opening.open_sample("moons")
    settle(window)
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
    take_picture(window, "welcome")
    picture_a_vote(window)
    picture_sample_weights(window)
    window.session.jobs.shut_down(seconds=5)


if __name__ == "__main__":
    if sys.argv[1:] == ["pictures"]:  # this file again, on a screen of its own
        take_pictures()
    else:
        (DOCS / "reference/blocks.md").write_text(reference_page(), encoding="utf-8")
        in_real_window("-m", "tests.make_docs", "pictures")
