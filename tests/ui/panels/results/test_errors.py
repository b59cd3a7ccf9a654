import numpy as np
import pandas as pd

from tests.making import LINEAR, VOTE, mixed_frame
from tests.ui.driving import panel, settle, train
from tests.ui.views.mouse import LEFT, lasso_everything, pixel_of


def test_a_confusion_cell_selects_its_rows_and_they_export(window, answers, tmp_path, qtbot):
    run = train(window, VOTE)
    errors = panel(window, "errors")
    plot = errors.matrix.plot
    qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel_of(plot, 0.5, 1.5))
    settle(window)
    missed = run.rows[(run.y == 1) & (run.result.answer.labels == 0)]
    assert sorted(window.session.rows) == sorted(missed)

    answers.append(tmp_path / "rows.csv")
    errors.table.export.click()
    errors.for_classes.buttons["roc"].click()
    settle(window)
    errors.curve.save(tmp_path / "plot.csv")
    settle(window)
    assert sorted(pd.read_csv(tmp_path / "rows.csv").row - 1) == sorted(missed)
    assert "Voting" in set(pd.read_csv(tmp_path / "plot.csv").series)


def test_a_lasso_of_residuals_explains_the_largest(open_frame, qtbot):
    window = open_frame(mixed_frame(classes=0))
    run = train(window, LINEAR)
    errors = panel(window, "errors")
    errors.for_numbers.buttons["residuals"].click()
    settle(window)
    lasso_everything(qtbot, errors.curve)
    settle(window)
    assert len(window.session.rows) == 200
    worst = run.rows[np.abs(run.result.answer.predictions - run.y).argmax()]
    assert panel(window, "explain").one_row.number.value() == worst + 1
