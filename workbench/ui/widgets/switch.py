"""A row of buttons, of which one is down."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QFrame

from workbench.ui.widgets.controls import button
from workbench.ui.widgets.layouts import row


class Switch(QFrame):
    """For a few options that should all be in sight. `titles` are by value; the first is down."""

    def __init__(self, titles: Mapping[str, str], chosen: Callable[[], object]) -> None:
        super().__init__()
        self.value = next(iter(titles))
        self.buttons = {
            value: button(title, partial(self.choose, value), style="view")
            for value, title in titles.items()
        }
        self._chosen = chosen
        self.setObjectName("plain")
        self.setLayout(row(*self.buttons.values(), spacing=4))
        for option in self.buttons.values():
            option.setCheckable(True)
        self.buttons[self.value].setChecked(True)

    def choose(self, value: str) -> None:
        self.value = value
        for candidate, option in self.buttons.items():
            option.setChecked(candidate == value)
        self._chosen()
