"""Rewrites the manual's generated parts: python -m tests.make_docs."""

import sys
from pathlib import Path

from tests.benchmarks.window import in_real_window
from tests.ui.driving import drop, panel, settle, train
from workbench.model.design.design import Place
from workbench.model.design.reference import reference_page
from workbench.model.project.document import Document
from workbench.model.project.project import Project
from workbench.ui import app

DOCS = Path(__file__).parents[1] / "docs"


def take_pictures():
    window = app.start()
    window.resize(1366, 768)
    (DOCS / "pictures").mkdir(exist_ok=True)

    def picture(name):
        settle(window)
        window.grab().save(str(DOCS / "pictures" / f"{name}.png"))

    picture("welcome")
    window.opening.open_sample("churn")
    picture("data")
    drop(window, "gradient_boosting", Place(window.session.design.root.uid))
    train(window)
    picture("results")
    panel(window, "combine").decision.slider.setValue(25)
    picture("combine")
    window.storage.begin(Project(Document()), None)  # or the sample would ask about unsaved work
    window.opening.open_sample("moons")
    settle(window)
    train(window)
    weights = panel(window, "weights")
    weights.slider.setValue(37)
    settle(window)
    window.session.select_rows([weights.frame.weight.argmax()])
    picture("weights")
    window.session.jobs.shut_down(5)


if __name__ == "__main__":
    if sys.argv[1:]:
        take_pictures()
    else:
        (DOCS / "blocks.md").write_text(reference_page(), encoding="utf-8")
        in_real_window("-m", "tests.make_docs", "pictures")
