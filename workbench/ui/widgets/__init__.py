"""The small controls that every part uses. They know nothing of tables, designs or runs.

Those named here need nothing but Qt, since the welcome screen waits for them.
"""

from workbench.ui.widgets.choice import Choice
from workbench.ui.widgets.controls import HEAVIEST, button, set_quietly, slider, tick_box
from workbench.ui.widgets.layouts import (
    Part,
    boxed,
    column,
    one_above_other,
    replace_content,
    row,
    scrolling,
    section,
)
from workbench.ui.widgets.text import Caption, ElidedLabel, Notices, Readout, label, menu_text, tip

__all__ = [
    "HEAVIEST",
    "Caption",
    "Choice",
    "ElidedLabel",
    "Notices",
    "Part",
    "Readout",
    "boxed",
    "button",
    "column",
    "label",
    "menu_text",
    "one_above_other",
    "replace_content",
    "row",
    "scrolling",
    "section",
    "set_quietly",
    "slider",
    "tick_box",
    "tip",
]
