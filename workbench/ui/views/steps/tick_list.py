"""A searchable list in which values are ticked. It stays quick with a great many."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from workbench.model.insight.data.steps.value_counts import BLANK, ValueCounts
from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import text_key
from workbench.ui import theme
from workbench.ui.views.host import Background
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import ElidedLabel, button, column, row

SWEEP_HINT = "A click with Shift ticks every line from the last click to there"


class TickView(FieldView):
    """A click or the space bar anywhere on a line stands for its tick box."""

    toggled = Signal(int)
    swept = Signal(object)  # the items from the line of the last click to one with Shift

    def __init__(self, name: str) -> None:
        super().__init__(name, stretch=1)
        self._last_line: int | None = None
        self.items.modelReset.connect(self._forget_line)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        line = self.rowAt(int(event.position().y()))
        if event.button() == Qt.MouseButton.LeftButton and line >= 0:
            self._act_on(line, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._act_on(self.currentIndex().row(), event.modifiers())
        else:
            super().keyPressEvent(event)

    def _act_on(self, line: int, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & Qt.KeyboardModifier.ShiftModifier and self._last_line is not None:
            first, last = sorted((line, self._last_line))
            self.swept.emit(self.items.order[first : last + 1])
        else:
            self.toggled.emit(int(self.items.order[line]))
        self._last_line = line

    def _forget_line(self) -> None:
        self._last_line = None


class TickList(QFrame):
    """`noun` is what one line is, such as "Value"."""

    changed = Signal()

    def __init__(self, noun: str, background: Callable[[], Background]) -> None:
        super().__init__()
        self._noun = noun
        self._count: Callable[[], ValueCounts] | None = None  # until it has been started
        self._values: ValueCounts | None = None
        self._ticked: dict[str, str] = {}  # the texts, by their keys
        self._counting = background()
        self._searching = background()
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName(f"Search the {noun.lower()}s")
        self.view = TickView(f"{noun}s to tick")
        self.tally = ElidedLabel("", "muted")
        self.all = button("Tick all shown", self._tick_shown, "link", hint=SWEEP_HINT)
        self.none = button("Untick all", self._untick_all, "link")
        self.search.textChanged.connect(self._search)
        self.view.toggled.connect(self.toggle)
        self.view.swept.connect(self._tick)
        self.setObjectName("plain")
        foot = row((self.tally, 1), self.all, self.none, spacing=2)
        self.setLayout(column(self.search, (self.view, 1), foot, spacing=4))

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(self._ticked.values())

    def offer(self, count: Callable[[], ValueCounts], ticked: Collection[str] = ()) -> None:
        """`count` runs in the background, once the list is in sight."""
        self._count = count
        self._values = None
        self._ticked = {text_key(text): text for text in ticked}
        self._searching.cancel()
        self.search.clear()
        self.view.show_items([], 0)
        self.tally.setText("Counting…")
        self._counting.cancel()
        if self.isVisible():
            self._start_counting()

    def showEvent(self, _event: QShowEvent) -> None:
        self._start_counting()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends a search. The dialog would take it for its default button."""
        is_leaving = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down)
        if is_leaving and self.search.hasFocus():
            self.view.setFocus()
            self.view.selectRow(0)
        else:
            super().keyPressEvent(event)

    def toggle(self, item: int) -> None:
        assert self._values is not None
        key = self._values.keys[item]
        if self._ticked.pop(key, None) is None:
            self._ticked[key] = self._values.texts[item]
        self._ticks_changed()

    def _start_counting(self) -> None:
        if self._count is not None:
            self._counting.start(self._count, self._counted)
            self._count = None

    def _counted(self, values: ValueCounts) -> None:
        self._values = values
        self._show_tally()
        self._search()

    def _search(self) -> None:
        if values := self._values:
            matching = partial(values.matching, self.search.text())
            self._searching.follow(matching, partial(self._show, values))

    def _show(self, values: ValueCounts, order: Array) -> None:
        fields = [
            Field(
                "", lambda _: "", checked=lambda item: values.keys[item] in self._ticked, width=28
            ),
            Field(
                self._noun,
                lambda item: values.texts[item] or BLANK,
                colour=lambda item: None if values.texts[item] else theme.colours.muted,
                width=100,
            ),
        ]
        if counts := values.counts:
            fields.append(Field("Rows", lambda item: f"{counts[item]:,}", right=True, width=76))
        self.view.show_items(fields, order)

    def _tick_shown(self) -> None:
        self._tick(self.view.items.order)

    def _tick(self, items: Array) -> None:
        if values := self._values:
            self._ticked |= {values.keys[item]: values.texts[item] for item in items.tolist()}
            self._ticks_changed()

    def _untick_all(self) -> None:
        self._ticked = {}
        self._ticks_changed()

    def _ticks_changed(self) -> None:
        self.view.viewport().update()
        self._show_tally()
        self.changed.emit()

    def _show_tally(self) -> None:
        if self._values:
            self.tally.setText(f"{len(self._ticked):,} of {len(self._values.texts):,} ticked")
