from PySide6.QtWidgets import QLabel

from tests.ui.driving import settle
from workbench.model.project.samples import SAMPLES
from workbench.ui.window.welcome import Welcome


def test_every_sample_fits_a_laptops_screen_beside_the_recent_files(make_window):
    window = make_window()
    welcome = window.findChild(Welcome)
    for widget in (welcome.recent_title, *welcome.recent):
        widget.show()
    settle(window)
    assert list(welcome.samples) == list(SAMPLES)
    assert window.minimumSizeHint().height() <= 690  # 768, less the task bar and the title bar
    for tile in welcome.samples.values():
        for text in tile.findChildren(QLabel):
            assert text.heightForWidth(text.width()) <= text.height()
