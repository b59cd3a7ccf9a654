"""The kinds of step that the window offers, and the request to open an editor for one."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu

from workbench.data.table import Column
from workbench.ui.widgets import menu_text, tip


class StepKind(Enum):
    """Each with its title, and an example."""

    COMBINE = ("Combine columns", "Add, subtract, multiply or divide, or count days between dates")
    FORMULA = ("Formula", 'As in a spreadsheet: IF([seats] > 5, "large", "small")')
    SPLIT = ("Split a column", "Take one part of a text: “Maruti” from “Maruti Swift VDI”")
    MERGE = ("Merge categories", "Give several values one name: “LPG” and “CNG” become “Gas”")
    FILTER = ("Filter rows", "Train only on the rows that pass a test")
    REPEATS = ("Drop repeats", "Leave out rows that repeat an earlier one")

    def __init__(self, title: str, example: str) -> None:
        self.title = title
        self.example = example

    def suits(self, column: Column) -> bool:
        if self is StepKind.COMBINE:
            return not column.is_coded
        if self is StepKind.SPLIT:
            return column.is_coded
        return self is not StepKind.MERGE or column.type != "date"


class NewStep(NamedTuple):
    kind: StepKind
    column: str | None = None  # to start from


class EditStep(NamedTuple):
    position: int


StepRequest = NewStep | EditStep


def offer_steps(
    menu: QMenu, request: Callable[[StepRequest], object], column: Column | None = None
) -> None:
    """All kinds, or those that can start from a column."""
    menu.setToolTipsVisible(True)
    for kind in StepKind:
        if column is None or kind.suits(column):
            wanted = NewStep(kind, column.name if column else None)
            action = menu.addAction(f"{menu_text(kind.title)}…", partial(request, wanted))
            action.setToolTip(tip(kind.example))
