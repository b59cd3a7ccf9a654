"""The list of blocks that can be dragged into the design."""

from __future__ import annotations

from itertools import groupby

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from workbench.controller.session import Session
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BlockSpec
from workbench.ui import theme
from workbench.ui.designer.dragging import start_drag
from workbench.ui.widgets import column, label, tip

KIND = Qt.ItemDataRole.UserRole  # an item's id in the catalogue; headings have none
HELP_LINES = 5
PICKER_WIDTH = 250
PICKER_HEIGHT = 440


def _kind_of(item: QListWidgetItem | None) -> str | None:
    return None if item is None else item.data(KIND)


def _matching_blocks(query: str, task: str) -> list[BlockSpec]:
    """By name or group, or failing that, by their help."""
    by_name = [
        spec
        for spec in CATALOGUE.values()
        if query in f"{spec.name_for(task)} {spec.id} {spec.group}".casefold()
    ]
    return by_name or [spec for spec in CATALOGUE.values() if query in spec.help.casefold()]


class BlockList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setDragEnabled(True)
        self.setMouseTracking(True)
        self.setIconSize(QSize(19, 19))
        self.setAccessibleName("Models. Drag one into the design, or press Enter")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def startDrag(self, _actions: Qt.DropAction) -> None:
        item = self.currentItem()
        if kind := _kind_of(item):
            start_drag(self, kind, item.icon())


class Palette(QFrame):
    chosen = Signal(str)  # a block's id in the catalogue

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session = session

        self.title = label("Models", "heading")
        self.search = QLineEdit(placeholderText="Search…", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the models")
        self.list = BlockList()
        self.help = label("Drag a model into the design, or double-click it.", "help", wrap=True)
        self.help.setFixedHeight(HELP_LINES * self.fontMetrics().lineSpacing() + 10)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.title, self.search, (self.list, 1), self.help, margin=8))

        self.search.textChanged.connect(self.fill)
        self.search.returnPressed.connect(self._choose_current)
        self.search.installEventFilter(self)
        self.list.installEventFilter(self)
        self.list.itemDoubleClicked.connect(self._choose)
        self.list.itemEntered.connect(self._explain)
        self.list.currentItemChanged.connect(self._explain)
        session.problem_changed.connect(self.fill)
        self.fill()

    def fill(self) -> None:
        query = self.search.text().casefold().strip()
        self.list.clear()
        blocks = _matching_blocks(query, self.session.task)
        for group, specs in groupby(blocks, key=lambda spec: spec.group):
            self._add_heading(group)
            for spec in specs:
                item = self._add_block(spec)
                is_first = self.list.currentItem() is None
                if query and (is_first or item.text().casefold().startswith(query)):
                    self.list.setCurrentItem(item)  # for Enter to choose

    def _add_heading(self, group: str) -> None:
        font = self.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * 0.85)
        heading = QListWidgetItem(group.upper(), self.list)
        heading.setFont(font)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setForeground(QColor(theme.colours.muted))
        heading.setSizeHint(QSize(0, 24))

    def _add_block(self, spec: BlockSpec) -> QListWidgetItem:
        icon = theme.block_icon(spec)
        item = QListWidgetItem(icon, spec.name_for(self.session.task), self.list)
        item.setData(KIND, spec.id)
        item.setToolTip(tip(self._obstacle(spec) or spec.help))
        item.setSizeHint(QSize(0, 25))
        if self._obstacle(spec):
            item.setForeground(QColor(theme.colours.faint))
            item.setIcon(icon.pixmap(QSize(48, 48), mode=QIcon.Mode.Disabled))
        return item

    def _obstacle(self, spec: BlockSpec) -> str:
        """Why a block cannot be used, if it cannot."""
        if not spec.available:
            return spec.how_to_get
        if self.session.task not in spec.tasks:
            return f"{spec.name} can only predict classes."
        return ""

    def _explain(self, item: QListWidgetItem | None) -> None:
        if kind := _kind_of(item):
            spec = CATALOGUE[kind]
            self._show_help(self._obstacle(spec) or spec.help)

    def _show_help(self, text: str) -> None:
        """As many words as fit: a label that grew would move the list from under the mouse."""
        words = text.split()
        self.help.setText(text)
        while words and self.help.heightForWidth(self.help.width()) > self.help.height():
            words.pop()
            self.help.setText(f"{' '.join(words)}…")

    def _choose(self, item: QListWidgetItem | None) -> None:
        if kind := _kind_of(item):
            self.chosen.emit(kind)

    def _choose_current(self) -> None:
        self._choose(self.list.currentItem())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if watched is self.search and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.list.keyPressEvent(event)
            return True
        if watched is self.list and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose_current()
            return True
        return False


class Picker(Palette):
    """Type-to-add: the palette as a pop-up, in which one click chooses."""

    def __init__(self, session: Session, parent: QWidget, typed: str) -> None:
        super().__init__(session)
        self.setParent(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.chosen.connect(self.close)
        self.list.itemClicked.connect(self._choose)
        self.list.setDragEnabled(False)
        self.help.setText("Type to search, then press Enter.")
        self.search.setText(typed)

    def pop_up(self, top_middle: QPoint) -> None:
        left = top_middle.x() - PICKER_WIDTH // 2
        self.setGeometry(left, top_middle.y(), PICKER_WIDTH, PICKER_HEIGHT)
        self.show()
        self.search.setFocus()
