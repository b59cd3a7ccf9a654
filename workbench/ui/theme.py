"""Colours and icons, light and dark."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.model.resources import resource

if TYPE_CHECKING:
    from workbench.model.design.blocks.spec import BlockSpec

Role = QPalette.ColorRole


@dataclass(frozen=True, kw_only=True)
class Colours:
    """style.qss refers to these by name."""

    window: str
    card: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    good: str
    good_tint: str
    warning: str
    warning_tint: str
    error: str
    error_tint: str


LIGHT = Colours(
    window="#f2f4f7",
    card="#ffffff",
    border="#d8dde5",
    text="#1b2230",
    muted="#5f6b7f",
    faint="#929bab",
    accent="#2563eb",
    on_accent="#ffffff",
    tint="#e9f0fe",
    good="#15703a",
    good_tint="#e3f7ea",
    warning="#9a5b00",
    warning_tint="#fdf3dc",
    error="#b42318",
    error_tint="#fde8e6",
)
DARK = Colours(
    window="#14171d",
    card="#1e222b",
    border="#373e4c",
    text="#e6e9ef",
    muted="#9ba5b7",
    faint="#7a8498",
    accent="#6b9bff",
    on_accent="#0d1526",
    tint="#26324d",
    good="#6fd695",
    good_tint="#1c3a29",
    warning="#f0b859",
    warning_tint="#40351c",
    error="#ff8a80",
    error_tint="#472525",
)
GROUP_COLOURS = {
    "Combine": "#8250ee",
    "Bagging": "#0d9488",
    "Boosting": "#d96c06",
    "Learners": "#5b6b82",
}
# Okabe and Ito's set, which colour-blind readers tell apart.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8ad1f", "#7f7f7f")
RAMP = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#f5d800")
# Later classes repeat the series, lighter and then darker. These are percentages of its lightness.
SERIES_LIGHTNESS = (100, 145, 62, 120)

colours = LIGHT  # those in use; `apply_theme` replaces them


def series_colour(index: int) -> QColor:
    repeat, position = divmod(index, len(SERIES))
    lightness = SERIES_LIGHTNESS[repeat % len(SERIES_LIGHTNESS)]
    return QColor(SERIES[position]).lighter(lightness)


def rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def faded(colour: str | QColor, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


def _colours_for(choice: str) -> Colours:
    if choice == "system":
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    else:
        is_dark = choice == "dark"
    return DARK if is_dark else LIGHT


def _palette() -> QPalette:
    palette = QPalette(QColor(colours.card))

    def paint(colour: str, *roles: Role) -> None:
        for role in roles:
            palette.setColor(role, QColor(colour))

    paint(colours.text, Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText)
    paint(colours.card, Role.Base, Role.Window, Role.Button, Role.ToolTipBase)
    paint(colours.accent, Role.Highlight, Role.Accent, Role.Link)
    paint(colours.on_accent, Role.HighlightedText)
    paint(colours.muted, Role.PlaceholderText)
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours.faint))
    return palette


def _style_sheet() -> str:
    template = Template(resource("style.qss").read_text(encoding="utf-8"))
    return template.safe_substitute(asdict(colours), resources=resource("").as_posix())


def apply_theme(choice: str) -> bool:
    """`choice` is light, dark or system. Returns whether anything changed."""
    global colours
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    chosen = _colours_for(choice)
    if chosen == colours and app.styleSheet():
        return False
    colours = chosen
    app.setStyle("Fusion")
    app.setPalette(_palette())
    app.setStyleSheet(_style_sheet())
    return True


def glyph(name: str, colour: str = "#7d8799") -> QIcon:
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=colour)


@cache
def _badge(name: str, colour: str) -> QIcon:
    """A white glyph on a rounded square, drawn large so that it scales down cleanly."""
    picture = QPixmap(96, 96)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(0, 0, 96, 96), 24, 24)
        glyph(name, "#ffffff").paint(painter, 12, 12, 72, 72)
    return QIcon(picture)


def block_icon(spec: BlockSpec) -> QIcon:
    return _badge(spec.icon, GROUP_COLOURS[spec.group])
