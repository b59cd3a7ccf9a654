"""Where there is room for only some of the selected rows, they are those that matter most."""

import numpy as np
from PySide6.QtCore import QPoint, Qt

from tests.making import ADABOOST, LINEAR, mixed_frame
from tests.ui.driving import panel, settle, train

LEFT = Qt.MouseButton.LeftButton


def lasso_everything(window, qtbot, plot):
    area = plot.viewport().rect().adjusted(1, 1, -1, -1)
    qtbot.mousePress(plot.viewport(), LEFT, pos=area.topLeft())
    corners = (
        area.topLeft() + QPoint(1, 0),
        area.topRight(),
        area.bottomRight(),
        area.bottomLeft(),
    )
    for corner in corners:
        qtbot.mouseMove(plot.viewport(), corner)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=area.bottomLeft())
    settle(window)
    assert len(window.session.rows) == 200


def test_a_lasso_traces_and_explains_the_heaviest_rows(window, qtbot):
    (history,) = train(window, ADABOOST).histories.values()
    weights = panel(window, "weights")
    lasso_everything(window, qtbot, weights.map.plot)
    final = history.weights(len(history))
    traced = [row for row, _ in weights.by_round.paths]
    assert final[traced].tolist() == sorted(final, reverse=True)[:4]
    assert weights.arithmetic.text().startswith(f"Row {traced[0] + 1},")
    assert final[int(panel(window, "explain").number.value()) - 1] == final.max()


def test_a_lasso_of_residuals_explains_the_largest(open_frame, qtbot):
    window = open_frame(mixed_frame(classes=0))
    run = train(window, LINEAR)
    lasso_everything(window, qtbot, panel(window, "errors").curve)
    worst = run.rows[np.abs(run.result.answer.predictions - run.y).argmax()]
    assert panel(window, "explain").number.value() == worst + 1
