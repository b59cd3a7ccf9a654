"""Fields as a Qt item model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    Qt,
)
from PySide6.QtWidgets import (
    QTableView,
)

from workbench.runtime.answer import Array
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import tip

Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class FieldModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.fields: Sequence[Field] = ()
        self.order: Array = np.arange(0)
        self.marked: Array | None = None
        self.sorted_by: tuple[int | None, bool] = None, True

    def rowCount(self, _parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, _parent: Any = None) -> int:
        return len(self.fields)

    def headerData(self, at: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or at >= len(self.fields):
            return None
        field = self.fields[at]
        if role == Role.DisplayRole and at == self.sorted_by[0]:
            return f"{field.title} {'▾' if self.sorted_by[1] else '▴'}"
        if role == Role.TextAlignmentRole:
            return (
                RIGHT if field.right else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
            )
        return (
            field.title
            if role == Role.DisplayRole
            else tip(field.hint or field.title)
            if role == Role.ToolTipRole
            else None
        )

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.CheckStateRole):
            return None
        field, item = self.fields[index.column()], int(self.order[index.row()])
        if role == Role.CheckStateRole:
            return field.checked and (
                Qt.CheckState.Checked if field.checked(item) else Qt.CheckState.Unchecked
            )
        return tip(field.text(item)[:1000]) if role == Role.ToolTipRole else field.text(item)

    def flags(self, index: Any) -> Qt.ItemFlag:
        field = self.fields[index.column()]
        if not field.edit:
            return SELECTABLE
        return SELECTABLE | (
            Qt.ItemFlag.ItemIsUserCheckable if field.checked else Qt.ItemFlag.ItemIsEditable
        )

    def setData(self, index: Any, value: Any, _role: int = Role.EditRole) -> bool:
        field, item = self.fields[index.column()], int(self.order[index.row()])
        if field.edit:
            field.edit(item, not field.checked(item) if field.checked else value)
        return True
