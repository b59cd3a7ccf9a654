"""One tab's page: a button for each of its views, above the view on show."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from workbench.controller.session import Session
from workbench.model.insight.target import Target
from workbench.ui.panels.panel import Panel
from workbench.ui.panels.registry import Tab, View
from workbench.ui.widgets import ElidedLabel, boxed, button, column, menu_text, row
from workbench.ui.widgets.flow import Flow

WIDEST_BLOCK_NAME = 170


class Page(QFrame):
    """It shows the view last chosen of those that suit the block and target, or else the first."""

    view_changed = Signal()
    chosen = Signal()  # even if the view was on show already

    def __init__(self, tab: Tab, session: Session) -> None:
        super().__init__()
        self.setObjectName("plain")
        self.view = tab.views[0]
        self._tab = tab
        self._session = session
        self._choices: list[View] = []  # the latest first
        self._visiting: View | None = None
        self._n_classes = 2  # the last known, so that buttons stay while a new problem is built

        self.block_name = ElidedLabel("", "heading")
        self.block_name.setMaximumWidth(WIDEST_BLOCK_NAME)
        self.block_name.setContentsMargins(0, 0, 8, 0)
        self.buttons = {view: self._button_for(view) for view in tab.views}
        self._controls = row()
        flow = Flow(
            self.block_name, *self.buttons.values(), at_right=boxed(self._controls), spacing=4
        )
        head = column(boxed(flow))
        head.setContentsMargins(10, 6, 10, 0)
        self._column = column(head, spacing=0)
        self.setLayout(self._column)

        session.block_selected.connect(self.end_visit)
        session.edited.connect(self._refresh)
        session.problem_changed.connect(self._refresh)
        self._refresh()

    def _button_for(self, view: View) -> QPushButton:
        view_button = button(menu_text(view.title), partial(self.choose, view), "view")
        view_button.setCheckable(True)
        return view_button

    def choose(self, view: View) -> None:
        self._choices = [view, *(earlier for earlier in self._choices if earlier is not view)]
        self.visit(view)
        self.chosen.emit()

    def visit(self, view: View) -> None:
        """Show a view for now, without counting it as the user's choice."""
        self._visiting = view
        self._show(view)

    def end_visit(self) -> None:
        self._visiting = None
        self._refresh()

    def _suitable(self) -> list[View]:
        views = [view for view in self._tab.views if view.suits(self._n_classes)]
        if not self._tab.follows_block:
            return views
        block = self._session.block
        return [] if block is None else [view for view in views if view.applies_to(block)]

    def _refresh(self) -> None:
        session = self._session
        if problem := session.problem:
            self._n_classes = len(Target.of(problem).class_names)
        suitable = self._suitable()
        preferred = [self._visiting, *self._choices, *suitable]
        self._show(next((view for view in preferred if view in suitable), self.view))

    def _show(self, view: View) -> None:
        offered = {view, *self._suitable()}
        for candidate, view_button in self.buttons.items():
            view_button.setChecked(candidate is view)
            view_button.setVisible(candidate in offered and len(self._tab.views) > 1)

        titles = self._session.design.titles(self._session.task)
        name = titles.get(self._session.selected or "", "")
        self.block_name.setText(name)
        self.block_name.setVisible(self._tab.follows_block and bool(name))
        if view is not self.view:
            self.view = view
            self.view_changed.emit()

    def add(self, panel: Panel) -> None:
        self._column.addWidget(panel, stretch=1)
        self._controls.addWidget(panel.head_controls)

    def show_only(self, shown: Panel | None) -> None:
        for panel in self.findChildren(Panel):
            panel.setVisible(panel is shown)
