"""Most of the controller is tested through a real window."""

from tests.ui.conftest import answers, make_window, open_frame, window

__all__ = ["answers", "make_window", "open_frame", "window"]
