"""What a newcomer meets on the way from a file to a score."""

from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtWidgets import QFileDialog

from tests.making import LINEAR, block, mixed_frame
from tests.ui.driving import act, design, panel, send_drop, settle, train, wait_until
from workbench.ui.dialogs.import_preview import ImportPreview
from workbench.ui.dialogs.steps.dialog import StepDialog
from workbench.ui.views.steps.kinds import NewStep, StepKind
from workbench.ui.widgets import files


def test_a_column_that_holds_the_rate_is_called_a_leak(open_frame):
    rng = np.random.default_rng(0)
    area = rng.uniform(1, 50, size=150)
    fish = rng.poisson(area * rng.gamma(2, size=150))
    window = open_frame(pd.DataFrame({"density": fish / area, "area": area, "fish": fish}))
    window.session.edit_setup("Rate", target="fish", exposure="area")
    settle(window)
    assert "'density'" in window.session.problem.leak
    assert "'fish per area'" in window.session.problem.leak


def test_too_few_rows_are_reported_by_train_and_not_by_every_edit(open_frame):
    window = open_frame(pd.DataFrame({"a": [1.5, 2.5], "y": ["no", "yes"]}))
    design(window, block("stacking", LINEAR, block("tree")))
    assert window.errors == []
    act(window, "train")
    assert "too few rows" in str(window.errors[0])


def test_a_template_and_a_search_keep_the_calibration(window):
    design(window, LINEAR)
    window.session.calibrate(True)
    window.designer.offers["stack"].click()
    settle(window)
    assert window.session.design.root.kind == "stacking"
    assert window.session.design.decision.calibrated

    window.trainer.auto_build(budget=0.2)
    settle(window)
    assert window.trainer.run.design.searched
    assert window.trainer.run.design.decision.calibrated
    assert window.trainer.matches


def test_file_dialogs_start_beside_a_dropped_parquet_file_and_then_follow_the_user(
    make_window, tmp_path, monkeypatch
):
    def save_elsewhere(dialog):
        started_in.append(Path(dialog.directory().path()))
        dialog.selectFile(str(elsewhere / "list.csv"))
        dialog.accept()
        return dialog.result()

    started_in = []
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    monkeypatch.setattr(QFileDialog, "exec", save_elsewhere)
    mixed_frame(60).to_parquet(tmp_path / "own.parquet")
    window = make_window()
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "own.parquet")])
    send_drop(window, mime, QPoint(600, 300))
    settle(window)
    window.findChild(ImportPreview).use.click()
    settle(window)
    assert len(window.session.problem.rows) == 60

    for parent in (panel(window, "data"), window):
        files.ask_save_path(parent, "Save", "list.csv", files.TABLES)
    assert started_in == [tmp_path, elsewhere]


def test_a_new_column_is_named_for_its_formula_and_brought_into_sight(open_frame):
    values = np.random.default_rng(0).normal(size=(50, 30))
    window = open_frame(pd.DataFrame(values).add_prefix("x"))
    columns = panel(window, "data").columns
    window.step_editors.open(NewStep(StepKind.FORMULA))
    dialog = window.findChild(StepDialog)
    dialog.form.formula.edit.set_formula("[x1] / [x2]")
    dialog.go.click()
    wait_until(lambda: window.session.document.setup.steps)
    settle(window)
    assert window.session.prepared_table.columns[30].name == "x1 / x2"
    assert columns.viewport().rect().contains(columns.visualRect(columns.items.index(30, 1)))


def test_a_legend_keeps_off_the_dots(open_frame):
    a = np.linspace(0, 1, 80) ** 2
    b = a + np.random.default_rng(0).normal(scale=0.02, size=80)
    window = open_frame(pd.DataFrame({"a": a, "b": b, "y": ["no", "yes"] * 40}))
    train(window, LINEAR)
    plot = panel(window, "map").map
    covered = plot.box.mapSceneToView(plot.legend.sceneBoundingRect()).boundingRect()
    assert plot.legend.isVisible()
    assert not any(map(covered.contains, plot.dots.cloud.x, plot.dots.cloud.y))


def test_a_map_of_rates_holds_other_columns_where_most_of_the_exposure_is(open_frame):
    rng = np.random.default_rng(0)
    holders = np.tile([5, 5, 200], 20)
    columns = {"a": rng.normal(size=60), "age": ["young", "young", "old"] * 20}
    columns |= {"size": [1.5, 2.5, 9.5] * 20, "holders": holders, "claims": rng.poisson(holders)}
    window = open_frame(pd.DataFrame(columns))
    window.session.edit_setup("Rate", target="claims", task="regression", exposure="holders")
    window.session.map_columns = ("a", None)
    settle(window)
    train(window, LINEAR)
    assert panel(window, "map").stage.plane.held == {"age": "old", "size": "9.5"}
