"""The slider over the rounds, and the button that plays them."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, QSignalBlocker, QTimer

from workbench.ui import theme
from workbench.ui.widgets import button, slider

PLAY_MS = 15_000  # for all rounds, within these limits for one:
FASTEST_MS = 33
SLOWEST_MS = 400


class RoundPlayer(QObject):
    """While `is_growing` says that more rounds are coming, playing waits for them at the end."""

    def __init__(
        self, parent: QObject, *, moved: Callable[[int], object], is_growing: Callable[[], bool]
    ) -> None:
        super().__init__(parent)
        self._is_growing = is_growing
        self.button = button("", self.toggle, hint="Play or pause the rounds")
        self.button.setAccessibleName("Play or pause")
        self.slider = slider("Round", 0, moved)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._step)
        self._show_state()

    @property
    def _is_at_end(self) -> bool:
        return self.slider.value() == self.slider.maximum()

    def set_round_count(self, count: int, *, is_new_history: bool) -> None:
        """A slider at the end stays there as rounds are added, unless it is held or playing."""
        goes_to_end = self._is_at_end or is_new_history
        is_free = not self.slider.isSliderDown() and not self._timer.isActive()
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(count)
            if goes_to_end and is_free:
                self.slider.setValue(count)

    def toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
            return
        if self._is_at_end:
            self.slider.setValue(0)
        interval = PLAY_MS // max(1, self.slider.maximum())
        self._timer.start(min(SLOWEST_MS, max(FASTEST_MS, interval)))
        self._show_state()

    def pause(self) -> None:
        self._timer.stop()
        self._show_state()

    def _step(self) -> None:
        if not self._is_at_end:
            self.slider.setValue(self.slider.value() + 1)
        elif not self._is_growing():
            self.pause()

    def _show_state(self) -> None:
        glyph = "pause" if self._timer.isActive() else "play"
        self.button.setIcon(theme.glyph(glyph, theme.colours.text))
