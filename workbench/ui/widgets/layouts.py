"""Arranging widgets in rows, columns and boxes."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from workbench.ui.widgets.text import ElidedLabel

# None is a spring, which takes up spare room. A pair is a part and its stretch.
Part = QWidget | QLayout | None | tuple[QWidget | QLayout, int]
HEADING_HEIGHT = 24


def _fill(layout: QBoxLayout, parts: Iterable[Part], *, spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing=spacing, margin=margin)
    return layout


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing=spacing, margin=margin)
    return layout


def boxed(layout: QLayout, style: str = "plain") -> QFrame:
    box = QFrame()
    box.setObjectName(style)
    box.setLayout(layout)
    return box


def section(title: str | QWidget, *parts: Part, beside: Iterable[QWidget] = ()) -> QFrame:
    """A headed part of a panel, whose width its stretch alone decides."""
    heading = ElidedLabel(title, "heading") if isinstance(title, str) else title
    head = boxed(row(heading, None, *beside, spacing=2))
    head.setFixedHeight(HEADING_HEIGHT)
    box = boxed(column(head, *parts, spacing=4))
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return box


def one_above_other(above: QWidget, below: QWidget, *, share_above: float) -> QSplitter:
    """With a handle between them. Neither can be dragged out of sight."""
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
    splitter.addWidget(above)
    splitter.addWidget(below)
    # Sizes beyond the room that there is are taken as proportions.
    splitter.setSizes([round(10_000 * share_above), round(10_000 * (1 - share_above))])
    return splitter


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.viewport().setObjectName("plain")
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if content is not None:
        area.setWidget(content)
    return area


def replace_content(area: QScrollArea, content: QWidget) -> None:
    """The old content is deleted later: it may hold the control whose signal is being handled."""
    if old := area.takeWidget():
        old.setParent(area)
        old.hide()
        old.deleteLater()
    area.setWidget(content)
