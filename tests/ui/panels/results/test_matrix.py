import numpy as np
import pytest

from tests.making import block, frame_of
from tests.ui.driving import panel, settle, train
from workbench.ui.views.plots.confusion_plot import count_within


@pytest.mark.parametrize("n_classes", [2, 26, 150])
def test_every_cell_is_in_view_whatever_the_names(open_frame, n_classes):
    classes = np.repeat(np.arange(n_classes), 10)
    X = (classes + np.random.default_rng(0).normal(size=len(classes)))[:, None]
    names = [f"c{position} {'a rather long name ' * 4}" for position in classes]
    window = open_frame(frame_of(X, names))
    window.session.edit_setup("Change the target", target="y")
    train(window, block("naive_bayes"))
    matrix = panel(window, "errors").matrix
    plot = matrix.plot
    assert not plot.grab().isNull()
    assert plot.box.viewRange() == [[0, n_classes], [0, n_classes]]
    assert plot.box.width() > plot.width() / 2
    assert plot.box.height() > plot.height() / 2

    matrix.mix_ups.setCurrentIndex(matrix.mix_ups.items.index(0, 0))
    settle(window)
    assert len(window.session.rows) == plot.confusion.mix_ups[0].rows


@pytest.mark.parametrize(("room", "text"), [(9, "1,234,567"), (8, "1.23M"), (4, "1.2M"), (3, "")])
def test_a_count_is_rounded_rather_than_cut_off(room, text):
    assert count_within(1_234_567, room, len) == text
