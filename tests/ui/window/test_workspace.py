from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QSplitter, QWidget

from tests.making import VOTE, block
from tests.ui.driving import act, design, settle, train
from workbench.model.design.blocks import CATALOGUE


def sizes(window):
    return window.workspace.sizes() + window.workspace.design_column.sizes()


def test_reset_layout_brings_back_every_collapsed_pane(window):
    at_first = sizes(window)
    window.workspace.design_column.setSizes([1, 0])
    window.workspace.setSizes([0, 0, 1])
    assert sizes(window)[:2] == [0, 0]
    act(window, "reset_layout")
    assert sizes(window) == at_first


def test_searching_the_models_brings_back_the_palette(window):
    at_first = sizes(window)
    act(window, "palette")
    assert sizes(window)[0] == 0
    act(window, "find")
    assert sizes(window) == at_first


def test_the_layout_is_kept_for_the_next_window(window, make_window):
    act(window, "palette")
    window.close_now()
    settle(window)
    reopened = make_window()
    design(reopened, VOTE)
    assert sizes(reopened)[:2] == sizes(window)[:2]


def test_a_layout_stored_by_the_first_release_is_left_aside(window, make_window):
    collapsed = QSplitter(Qt.Orientation.Vertical, window)
    collapsed.addWidget(QWidget())
    collapsed.addWidget(QWidget())
    collapsed.setSizes([0, 500])
    for name in ("across", "down"):
        window.storage.settings.setValue(name, collapsed.saveState())
    window.storage.settings.sync()
    reopened = make_window()
    design(reopened, VOTE)
    assert sizes(reopened) == sizes(window)


def test_the_window_fits_half_of_a_wide_screen(window):
    train(window, VOTE)
    window.resize(960, 768)
    settle(window)
    assert window.minimumSizeHint().width() <= 960
    assert window.tabs.width() >= window.tabs.tabBar().sizeHint().width()
    assert window.toolbar.buttons["train"].isVisible()
    assert window.toolbar.outputs.isVisible()
    assert window.menus.actions["report"] in window.toolbar.outputs.menu().actions()


def test_no_setting_is_cut_off_in_the_narrow_column(window):
    inspector = window.inspector
    design(window, block("random_forest"))
    inspector.editors["advanced"].click()
    long_name = {"name": "A member whose name is far wider than the column"}
    by_hand = block("voting", block("tree") | long_name, block("knn"), weights=[1, 2])
    for record in [*map(block, CATALOGUE), by_hand]:
        kind = record["block"]
        design(window, record)
        assert inspector.area.widget().width() <= inspector.area.viewport().width(), kind
        for part in inspector.area.findChildren(QComboBox) + inspector.area.findChildren(QLabel):
            is_users_text = isinstance(part, QLabel) and part.text() == long_name["name"]
            if part.isVisible() and part is not inspector.help and not is_users_text:
                assert part.width() >= part.sizeHint().width(), kind
