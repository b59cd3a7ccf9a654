"""Colours and icons, light and dark."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.model.design.blocks.spec import BlockSpec
from workbench.model.resources import resource


@dataclass(frozen=True)
class Colours:
    window: str = "#f2f4f7"
    card: str = "#ffffff"
    border: str = "#d8dde5"
    text: str = "#1b2230"
    muted: str = "#5f6b7f"
    faint: str = "#929bab"
    accent: str = "#2563eb"
    on_accent: str = "#ffffff"
    tint: str = "#e9f0fe"
    warning: str = "#9a5b00"
    warning_tint: str = "#fdf3dc"
    error: str = "#b42318"
    error_tint: str = "#fde8e6"


DARK = Colours(
    "#14171d",
    "#1e222b",
    "#373e4c",
    "#e6e9ef",
    "#9ba5b7",
    "#7a8498",
    "#6b9bff",
    "#0d1526",
    "#26324d",
    "#f0b859",
    "#40351c",
    "#ff8a80",
    "#472525",
)
GROUP_COLOURS = {
    "Combine": "#8250ee",
    "Bagging": "#0d9488",
    "Boosting": "#d96c06",
    "Learners": "#5b6b82",
}
# Okabe and Ito's set, which colour-blind readers tell apart. Later classes repeat it, lighter and then darker.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8ad1f", "#7f7f7f")
RAMP = ("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#f5d800")

colours = Colours()


def series_colour(at: int) -> QColor:
    return QColor(SERIES[at % len(SERIES)]).lighter((100, 145, 62, 120)[at // len(SERIES) % 4])


def rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def faded(colour: str | QColor, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


def apply_theme(choice: str) -> bool:
    """`choice` is light, dark or system. Returns whether anything changed."""
    global colours
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = choice == "dark" or (
        choice == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    wanted = DARK if dark else Colours()
    if wanted == colours and app.styleSheet():
        return False
    colours = wanted
    role, palette = QPalette.ColorRole, QPalette(QColor(colours.card))
    for colour, roles in (
        (colours.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (colours.card, (role.Base, role.Window, role.Button, role.ToolTipBase)),
        (colours.accent, (role.Highlight, role.Accent, role.Link)),
        (colours.on_accent, (role.HighlightedText,)),
        (colours.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = Template(resource("style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.safe_substitute(asdict(colours), resources=resource("").as_posix()))
    return True


def glyph(name: str, colour: str = "#7d8799") -> QIcon:
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=colour)


@cache
def _badge(name: str, colour: str) -> QIcon:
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
