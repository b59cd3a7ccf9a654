import numpy as np
from PySide6.QtWidgets import QPushButton

from tests.making import LINEAR, planted_frame
from tests.ui.driving import cells, choose, panel, train


def test_a_weak_spot_and_a_segment_select_their_rows(open_frame):
    frame = planted_frame(600)
    window = open_frame(frame)
    train(window, LINEAR)
    view = panel(window, "segments")
    view.spot_lines.itemAt(0).widget().findChild(QPushButton).click()
    planted = np.flatnonzero((frame.plan == "monthly") & (frame.age > 60))
    assert window.session.rows.tolist() == planted.tolist()

    choose(window, view.by, "age")
    assert [line[0] for line in cells(view.table)][:3] == ["All rows", "20", "30"]
    view.table.setCurrentIndex(view.table.items.index(2, 0))
    assert window.session.rows.tolist() == np.flatnonzero(frame.age == 30).tolist()
    view.plot.bar_clicked(1)
    assert window.session.rows.tolist() == np.flatnonzero(frame.age == 20).tolist()
