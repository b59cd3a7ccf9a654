"""Every table and plot of every registered view has the habits that users expect."""

import csv
import html
import io
import re
from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLabel, QTableView

from tests.making import mixed_frame
from tests.ui.driving import cells, panel, settle, train
from tests.ui.views.mouse import double_click, turn_wheel
from workbench.ui.panels.registry import TABS
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.tables.field_view import FieldView

VIEWS = [view for tab in TABS.values() for view in tab.views]
EXPONENT = re.compile(r"\de[-+]\d")
TREE = {"block": "tree", "params": {"max_depth": 2}}
EVERY_FAMILY = {
    "block": "voting",
    "members": [
        {"block": "adaboost", "params": {"n_estimators": 4}},
        {"block": "random_forest", "params": {"n_estimators": 4}},
        {"block": "gradient_boosting", "params": {"n_estimators": 4}},
        {"block": "experts", "members": [TREE, {"block": "linear"}]},
        {"block": "stacking", "members": [TREE, {"block": "linear"}]},
    ],
}


def shown(view, kind):
    return [widget for widget in view.findChildren(kind) if widget.isVisible()]


def every_view(window):
    """Each is shown for the first block that it suits."""
    blocks = list(window.session.design.blocks())
    for view in VIEWS:
        block = next(block for block in blocks if view.applies_to(block))
        window.session.select_block(block.uid)
        yield panel(window, view.name)


def check_table(window, table, qtbot, folder):
    assert isinstance(table, FieldView)
    table.setFocus()
    table.clearSelection()
    qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    table.save(folder / "table.csv")
    settle(window)
    copied = list(csv.reader(io.StringIO(QApplication.clipboard().text()), delimiter="\t"))
    saved = list(csv.reader(io.StringIO((folder / "table.csv").read_text("utf-8-sig"))))
    assert len(copied) == len(saved) == 1 + len(table.items.order)
    assert copied[0] == saved[0]
    assert {title.lstrip("'") for title in copied[0]} <= {f.title for f in table.items.fields}
    assert not EXPONENT.search(str(cells(table)))


def check_zoom(plot, qtbot):
    plot.grab()
    whole = np.array(plot.box.viewRange())
    turn_wheel(plot, 2)
    assert (np.ptp(plot.box.viewRange(), axis=1) < 0.7 * np.ptp(whole, axis=1)).all()
    double_click(qtbot, plot)
    plot.grab()
    assert (abs(plot.box.viewRange() - whole).max(axis=1) < 0.02 * np.ptp(whole, axis=1)).all()


def check_filling(window, view, plot, qtbot):
    holder = plot.parentWidget()
    QApplication.sendEvent(plot, QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert plot.fill_button.isVisible()
    plot.fill_button.click()
    settle(window)
    assert plot.width() > 0.9 * view.width()
    assert plot.height() > 0.8 * view.height()
    qtbot.keyClick(plot, Qt.Key.Key_Escape)
    settle(window)
    assert plot.parentWidget() is holder
    assert plot.isVisible()


def check_slide(window, plot, path):
    plot.save(path)
    settle(window)
    texts = ElementTree.parse(path).iterfind(".//{*}text")
    words = " ".join(text.text or "" for text in texts)
    keys = [key.name for key in plot.slide_keys()]
    axes = [html.unescape(plot.getAxis(side).labelText) for side in ("left", "bottom")]
    for wanted in (plot.heading, *axes, *keys):
        assert wanted[:12].strip() in words
    assert not EXPONENT.search(words)


@pytest.mark.parametrize("classes", [2, 0])
def test_every_table_and_plot_has_the_habits(open_frame, qtbot, tmp_path, classes):
    frame = mixed_frame(120, classes)
    numbers = frame.select_dtypes("float").columns
    frame[numbers] *= 9e6
    window = open_frame(frame)
    train(window, EVERY_FAMILY)
    checked = []
    for view in every_view(window):
        for table in shown(view, QTableView):
            check_table(window, table, qtbot, tmp_path)
            checked.append(FieldView)
        for plot in shown(view, pg.GraphicsView):
            assert isinstance(plot, Plot)
            check_zoom(plot, qtbot)
            check_filling(window, view, plot, qtbot)
            check_slide(window, plot, tmp_path / f"{len(checked)}.svg")
            checked.append(Plot)
        for widget in shown(window, QLabel) + shown(window, QAbstractSpinBox):
            assert not EXPONENT.search(widget.text())
    assert checked.count(Plot) >= 6
    assert checked.count(FieldView) >= 6
