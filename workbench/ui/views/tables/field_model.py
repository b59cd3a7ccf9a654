"""Fields as a Qt item model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workbench.runtime.answer import Array
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
ANSWERED_ROLES = (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.CheckStateRole)
LONGEST_TIP = 1000


class Sort(NamedTuple):
    column: int | None
    descending: bool = True


class FieldModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.fields: Sequence[Field] = ()
        self.order: Array = np.arange(0)  # the item on each line
        self.marked: Array | None = None  # a mask of items, shown in place of Qt's selection
        self.sorted_by = Sort(column=None)

    def cell(self, index: Index) -> tuple[Field, int]:
        """The field and the item."""
        return self.fields[index.column()], int(self.order[index.row()])

    def rowCount(self, _parent: Index | None = None) -> int:
        return len(self.order)

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(self.fields)

    def headerData(
        self, column: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical or column >= len(self.fields):
            return None
        field = self.fields[column]
        if role == Role.DisplayRole:
            return field.title + self._sort_mark(column)
        if role == Role.TextAlignmentRole:
            return RIGHT if field.right else LEFT
        if role == Role.ToolTipRole:
            return tip(field.hint or field.title)
        return None

    def _sort_mark(self, column: int) -> str:
        if column != self.sorted_by.column:
            return ""
        return " ▾" if self.sorted_by.descending else " ▴"

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in ANSWERED_ROLES:
            return None
        field, item = self.cell(index)
        if role == Role.ToolTipRole:
            return tip(field.text(item)[:LONGEST_TIP])
        if role != Role.CheckStateRole:
            return field.text(item)
        if field.checked is None:
            return None
        return Qt.CheckState.Checked if field.checked(item) else Qt.CheckState.Unchecked

    def flags(self, index: Index) -> Qt.ItemFlag:
        field = self.fields[index.column()]
        if field.edit is None:
            return SELECTABLE
        if field.checked:
            return SELECTABLE | Qt.ItemFlag.ItemIsUserCheckable
        return SELECTABLE | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: object, _role: int = Role.EditRole) -> bool:
        field, item = self.cell(index)
        if field.checked:
            value = not field.checked(item)
        if field.edit:
            field.edit(item, value)
        return True
