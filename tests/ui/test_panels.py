import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QScrollBar,
)

from tests.making import ADABOOST, FOREST, LINEAR, VOTE, block, mixed_frame
from tests.ui.driving import cells, design, panel, settle, train, wait_until
from workbench.ui import theme
from workbench.ui.panels.tabs import TITLES
from workbench.ui.views.plots.plot import Plot
from workbench.ui.widgets import Choice

LEFT = Qt.MouseButton.LeftButton


def choose(window, choice, value):
    choice.offer(choice.options, value)
    assert choice.value == value
    choice.activated.emit(choice.currentIndex())
    settle(window)


def test_an_empty_panel_says_what_to_do_next(window):
    for name in list(TITLES)[1:]:
        assert panel(window, name).message.text()


@pytest.mark.parametrize(
    ("classes", "top", "shade"),
    [(0, "experts", "light"), (2, "voting", "dark"), (3, "stacking", "light")],
)
def test_every_view_of_every_panel_draws(open_frame, classes, top, shade):
    window = open_frame(mixed_frame(classes=classes))
    train(window, block(top, LINEAR, ADABOOST, block("gradient_boosting", n_estimators=10), FOREST))
    window.storage.settings.setValue("theme", shade)
    window.apply_settings()
    assert (theme.colours == theme.DARK) == (shade == "dark")
    for name in TITLES.keys() - {"search"}:
        shown = panel(window, name)
        assert shown.message.text() == ""
        for choice in shown.findChildren(Choice):
            for value, _ in choice.options[:4] if choice.isVisible() and name != "results" else ():
                choose(window, choice, value)
                assert not shown.grab().isNull()
                assert [
                    plot.accessibleName()
                    for plot in shown.findChildren(Plot)
                    if plot.isVisible() and not plot.all_series()
                ] == []
    controls = [
        w
        for kind in (
            QAbstractItemView,
            QAbstractSlider,
            QAbstractSpinBox,
            QComboBox,
            QAbstractButton,
        )
        for w in window.findChildren(kind)
    ]
    own = [
        w
        for w in controls
        if not isinstance(w, QHeaderView | QScrollBar)
        and w.window() is window
        and w.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    assert [w for w in own if not (w.accessibleName() or getattr(w, "text", str)())] == []
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700


def test_scrubbing_selecting_and_correcting_rows(make_window, qtbot):
    window = make_window()
    window.welcome.samples["moons"].click()
    settle(window)
    run, weights = train(window), panel(window, "weights")
    (history,) = run.histories.values()
    weights.slider.setValue(37)
    settle(window)
    heaviest = history.weights(37).argmax()
    assert weights.round.text() == "Round 37 of 100" and cells(weights.table.view)[0][0] == str(
        heaviest + 1
    )
    assert weights.map.plot.regions.isVisible() and "→" in weights.words.text()
    plot = weights.map.plot

    def spot(x, y):
        return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))

    qtbot.mousePress(plot.viewport(), LEFT, pos=spot(-1.3, 0.7))
    for corner in ((-1.3, 0.71), (2.3, 0.7), (2.3, 1.4), (-1.3, 1.4), (-1.3, 0.75)):
        qtbot.mouseMove(plot.viewport(), spot(*corner))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=spot(-1.3, 0.75))
    settle(window)
    assert len(window.session.rows) == pytest.approx((run.problem.data.X[:, 1] > 0.7).sum(), abs=5)
    assert np.array_equal(
        np.flatnonzero(panel(window, "data").rows.items.marked), np.sort(window.session.rows)
    )
    choose(window, panel(window, "weights").table.filter, "wrong")
    weights.table.view.selectAll()
    settle(window)
    assert len(window.session.rows) == 8 and "× " in weights.arithmetic.text()
    weights.table.labels.aboutToShow.emit()
    weights.table.labels.actions()[0].trigger()
    corrected = train(window)
    assert (
        "8 relabelled" in " ".join(corrected.all_notices)
        and corrected.result.scores["accuracy"] > run.result.scores["accuracy"]
    )
    window.menus.actions["undo"].trigger()
    assert window.trainer.run is run


def test_weights_and_curves_fill_live_and_stop_and_keep_keeps_them(window):
    design(window, block("adaboost", n_estimators=20_000))
    window.trainer.train()
    wait_until(
        lambda: "training" in window.tabs.panels and window.tabs.panels["training"].errors.series
    )
    weights = window.tabs.show_panel("weights")
    wait_until(lambda: weights.frame is not None and weights.frame.rounds > 0)
    assert window.trainer.live is not None
    window.menus.actions["keep"].trigger()
    settle(window)
    assert not window.trainer.run.complete and 0 < weights.slider.maximum() < 20_000


def test_stopping_a_training_brings_back_the_earlier_suspects_without_judging_again(window):
    train(window, block("adaboost", n_estimators=5))
    weights = panel(window, "weights")
    suspects = weights.table.suspects
    design(window, block("adaboost", n_estimators=20_000))
    window.trainer.train()
    window.tabs.show_panel("weights")
    wait_until(lambda: weights.table.suspects is None)
    window.trainer.stop()
    settle(window)
    assert suspects is not None and weights.table.suspects is suspects


def test_adopting_a_rule_and_moving_the_threshold(window):
    train(window, VOTE)
    combine = panel(window, "combine")
    at = combine.rule_names.index("or")
    promised = cells(combine.rules)[at][2]
    combine.rules.setCurrentIndex(combine.rules.items.index(at, 0))
    combine.rules.activated.emit(combine.rules.currentIndex())
    settle(window)
    assert (
        window.trainer.run.model.rule == "or"
        and f"{window.trainer.run.result.scores['accuracy']:.3f}" == promised
    )
    window.menus.actions["undo"].trigger()
    recall = window.trainer.run.result.scores["recall"]
    combine.decision.slider.setValue(15)
    settle(window)
    run = window.trainer.run
    assert (run.threshold, run.fits_made) == (0.15, 0) and run.result.scores["recall"] > recall


def test_a_confusion_cell_selects_its_rows_and_they_export(window, answers, tmp_path):
    run, errors = train(window, VOTE), panel(window, "errors")
    errors.matrix.setCurrentIndex(errors.matrix.items.index(1, 1))
    settle(window)
    missed = run.rows[(run.y == 1) & (run.result.answer.labels == 0)]
    assert sorted(window.session.rows) == sorted(missed)
    answers.append(tmp_path / "rows.csv")
    errors._export()
    for kind in ("png", "svg", "csv"):
        errors.curve.save(tmp_path / f"plot.{kind}")
    settle(window)
    assert sorted(pd.read_csv(tmp_path / "rows.csv").row - 1) == sorted(missed)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG") and "<path" in (
        tmp_path / "plot.svg"
    ).read_text()
    assert "Voting" in set(pd.read_csv(tmp_path / "plot.csv").series)


def test_what_if_changes_the_answer(window):
    train(window, VOTE)
    explain, said = panel(window, "explain"), []
    for value in ("-3", "3"):
        explain.cells.items.setData(explain.cells.items.index(0, 1), value)
        settle(window)
        said.append(cells(explain.votes)[0][1])
    assert said == ["no", "yes"]


def test_what_if_offers_a_columns_categories(window):
    train(window, VOTE)
    explain = panel(window, "explain")
    at, column = next(
        (at, column)
        for at, (name, _) in enumerate(cells(explain.cells))
        if (column := window.trainer.run.problem.table.column(name)).levels
    )
    other = next(level for level in column.levels if level != cells(explain.cells)[at][1])
    explain.cells.edit(explain.cells.items.index(at, 1))
    editor = explain.cells.findChild(QComboBox)
    assert [editor.itemText(i) for i in range(editor.count())] == list(column.levels)
    editor.setCurrentText(other)
    editor.activated.emit(editor.findText(other))
    settle(window)
    assert cells(explain.cells)[at][1] == other


def test_runs_are_named_and_restored(window):
    first, _ = train(window, LINEAR), train(window, FOREST)
    runs = panel(window, "runs")
    runs.table.setCurrentIndex(runs.table.items.index(1, 0))
    runs.table.items.setData(runs.table.currentIndex(), "Plain")
    settle(window)
    runs.restore.click()
    assert (
        window.trainer.run is first
        and window.session.design == first.design
        and cells(runs.table)[1][0] == "Plain"
    )


def test_auto_build_and_tuning_end_in_undoable_edits(window):
    def search(start):
        start()
        wait_until(lambda: len(window.trainer.trials) >= 3)
        window.trainer.stop_and_keep()
        settle(window)
        return panel(window, "search")

    assert len(cells(search(window.designer.build.click).board)) >= 3 and window.trainer.matches
    design(window, block("tree"))
    search(window.designer._tune).apply.click()
    assert "min_samples_leaf" in window.session.design.root.params
    window.menus.actions["undo"].trigger()
    assert window.session.design.root.params == {}
