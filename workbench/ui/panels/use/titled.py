"""A box for a number, after its title."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame, QSizePolicy

from workbench.ui.widgets import boxed, label, row
from workbench.ui.widgets.number_box import NumberBox

BOX_WIDTH = 96


def titled(title: str, box: NumberBox) -> QFrame:
    box.setFixedWidth(BOX_WIDTH)
    box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return boxed(row(label(title, "muted"), box, spacing=5))
