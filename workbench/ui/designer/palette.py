"""The list of blocks that can be dragged into the design."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem

from workbench.controller.session import Session
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BlockSpec
from workbench.ui import theme
from workbench.ui.designer.dragging import start_drag
from workbench.ui.widgets import column, label

KIND = Qt.ItemDataRole.UserRole


class BlockList(QListWidget):
    def startDrag(self, _actions: Qt.DropAction) -> None:
        if (item := self.currentItem()) and item.data(KIND):
            start_drag(self, item.data(KIND), item.icon())


class Palette(QFrame):
    chosen = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session = session
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the models")
        self.list = BlockList()
        self.list.setDragEnabled(True)
        self.list.setMouseTracking(True)
        self.list.setIconSize(QSize(19, 19))
        self.list.setAccessibleName("Models. Drag one into the design, or press Enter")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.help = label("Drag a model into the design, or double-click it.", "help", wrap=True)
        self.help.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 10)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.search, (self.list, 1), self.help, margin=8))
        self.search.textChanged.connect(self.fill)
        self.search.returnPressed.connect(lambda: self._choose(self.list.currentItem()))
        self.search.installEventFilter(self)
        self.list.installEventFilter(self)
        self.list.itemDoubleClicked.connect(self._choose)
        self.list.itemEntered.connect(self._explain)
        self.list.currentItemChanged.connect(self._explain)
        session.problem_changed.connect(self.fill)
        self.fill()

    def _obstacle(self, spec: BlockSpec) -> str:
        if not spec.available:
            return spec.how_to_get
        return "" if self.session.task in spec.tasks else f"{spec.name} can only predict classes."

    def fill(self) -> None:
        wanted, task, group = self.search.text().casefold().strip(), self.session.task, ""
        named = [
            s
            for s in CATALOGUE.values()
            if wanted in f"{s.name_for(task)} {s.id} {s.group}".casefold()
        ]
        self.list.clear()
        for spec in named or [
            spec for spec in CATALOGUE.values() if wanted in spec.help.casefold()
        ]:
            if spec.group != group:
                group, heading = spec.group, QListWidgetItem(spec.group.upper(), self.list)
                font = self.font()
                font.setBold(True)
                font.setPointSizeF(font.pointSizeF() * 0.85)
                heading.setFont(font)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setForeground(QColor(theme.colours.muted))
                heading.setSizeHint(QSize(0, 24))
            item = QListWidgetItem(theme.block_icon(spec), spec.name_for(task), self.list)
            item.setData(KIND, spec.id)
            item.setSizeHint(QSize(0, 25))
            if self._obstacle(spec):
                item.setForeground(QColor(theme.colours.faint))
                item.setIcon(
                    theme.block_icon(spec).pixmap(QSize(48, 48), mode=item.icon().Mode.Disabled)
                )
            if wanted and (
                self.list.currentItem() is None or spec.name_for(task).casefold().startswith(wanted)
            ):
                self.list.setCurrentItem(item)

    def _explain(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.data(KIND):
            spec = CATALOGUE[item.data(KIND)]
            self.help.setText(self._obstacle(spec) or spec.help)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.data(KIND):
            self.chosen.emit(item.data(KIND))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if watched is self.search and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
                self.list.keyPressEvent(event)
                return True
            if watched is self.list and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose(self.list.currentItem())
                return True
        return False
