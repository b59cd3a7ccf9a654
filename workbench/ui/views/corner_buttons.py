"""The small buttons in the corner of a plot or a table."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolButton

from workbench.ui import theme
from workbench.ui.widgets import tip

BUTTON_SIZE = 22
ICON_SIZE = 16


def corner_button(glyph: str, name: str, pressed: Callable[[], object]) -> QToolButton:
    control = QToolButton()
    control.setObjectName("corner")
    control.setIcon(theme.glyph(glyph, theme.colours.muted))
    control.setIconSize(QSize(ICON_SIZE, ICON_SIZE))
    control.setFixedSize(BUTTON_SIZE, BUTTON_SIZE)
    control.setAccessibleName(name)
    control.setToolTip(tip(name))
    control.setCursor(Qt.CursorShape.ArrowCursor)
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keyboard has the view's menu
    control.clicked.connect(lambda: pressed())  # without Qt's `checked` argument
    return control
