"""The row of tabs, which builds each view when it is first shown."""

from __future__ import annotations

from collections.abc import Iterable
from pkgutil import resolve_name

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabWidget

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.data.table import Table
from workbench.ui.panels.page import Page
from workbench.ui.panels.panel import Panel
from workbench.ui.panels.registry import TABS, Lifetime, View

ENGINE_POLL_MS = 50


class Tabs(QTabWidget):
    import_options_requested = Signal()
    scoring_requested = Signal()
    rescoring_requested = Signal()
    step_requested = Signal(object)

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer = trainer
        self.session = trainer.session
        self.panels: dict[str, Panel] = {}  # those that are built, by their view's name
        self.pages = {name: Page(tab, self.session) for name, tab in TABS.items()}
        self._views = {view.name: view for tab in TABS.values() for view in tab.views}
        self._table = self.session.document.table
        self._run_subject: tuple[Table, str] | None = None
        self._opened_by_training = False

        self.setAccessibleName("Panels")
        self.tabBar().setDrawBase(False)
        for name, page in self.pages.items():
            self.addTab(page, TABS[name].title)
            page.view_changed.connect(self._on_view_changed)
            page.chosen.connect(self._stay)
        self.currentChanged.connect(self._on_view_changed)
        self.session.block_selected.connect(self._stay)
        self.session.edited.connect(self._follow_table)
        self.session.file_scored.connect(self._show_scored_file)
        trainer.run_changed.connect(self._follow_run)
        trainer.began.connect(self._on_training_began)
        trainer.ended.connect(self._on_training_ended)
        self._show_current()

    @property
    def current(self) -> str:
        """The name of the view on show."""
        return self._page.view.name

    @property
    def _page(self) -> Page:
        return list(self.pages.values())[self.currentIndex()]

    def show_tab(self, name: str) -> None:
        """With the view that it last showed."""
        self.setCurrentWidget(self.pages[name])

    def show_panel(self, name: str) -> Panel | None:
        """By its view's name. None while it waits for the engine to load.

        If the view does not suit the selected block, the first block that it suits is selected.
        """
        view = self._views[name]
        suited = [block.uid for block in self.session.design.blocks() if view.applies_to(block)]
        if suited and self.session.selected not in suited:
            self.session.select_block(suited[0])
        tab_name = next(tab_name for tab_name, tab in TABS.items() if view in tab.views)
        self.pages[tab_name].choose(view)
        self.show_tab(tab_name)
        return self.panels.get(name)

    def rebuild(self) -> None:
        """Plots take their colours when they are made."""
        self._retire(self._views)
        self._show_current()

    def _stay(self) -> None:
        """The user has taken an interest in what is on show, so the end of training leaves it."""
        self._opened_by_training = False

    def _on_view_changed(self) -> None:
        self._stay()
        self._show_current()

    def _show_current(self) -> None:
        view = self._page.view
        panel = self.panels.get(view.name)
        self._page.show_only(panel)
        if panel is not None:
            return
        if view.needs_engine and self.session.importing_engine.running:
            # Importing it here too would make the window wait on that thread.
            QTimer.singleShot(ENGINE_POLL_MS, self, self._show_current)
            return
        self._build(view)
        # Laying it out takes about as long again, so the window gets a turn between.
        QTimer.singleShot(0, self, self._show_current)

    def _build(self, view: View) -> None:
        panel_class = resolve_name(f"{__package__}.{view.panel}")
        panel = panel_class(self.trainer)
        panel.restart_requested.connect(self._restart_current)
        panel.import_options_requested.connect(self.import_options_requested)
        panel.scoring_requested.connect(self.scoring_requested)
        panel.rescoring_requested.connect(self.rescoring_requested)
        panel.step_requested.connect(self.step_requested)
        panel.view_requested.connect(self.show_panel)
        self.panels[view.name] = panel
        self._page.add(panel)

    def _restart_current(self) -> None:
        self._retire([self.current])
        self._show_current()

    def _retire(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self.panels:
                self.panels.pop(name).retire()

    def _views_lasting(self, *lifetimes: Lifetime) -> list[str]:
        return [name for name, view in self._views.items() if view.lifetime in lifetimes]

    def _follow_table(self) -> None:
        table = self.session.document.table
        if table is self._table:
            return
        is_first = self._table is None
        self._table = table
        self._retire(self._views_lasting(Lifetime.TABLE, Lifetime.RUN))
        if not self.trainer.matches:  # new data, whose notices should be seen
            self.show_panel("data")
        elif is_first:  # a project that was saved trained
            self.show_panel("results")
        self._show_current()

    def _follow_run(self) -> None:
        before = self._run_subject
        self._run_subject = ResultSource.of(self.session, self.trainer.run).subject
        if before is not None and before != self._run_subject:
            self._retire(self._views_lasting(Lifetime.RUN))
            self._show_current()

    def _show_scored_file(self) -> None:
        if self.session.scored_file is not None and self.current != "drift":
            self.show_panel("list")

    def _on_training_began(self) -> None:
        if self.trainer.live and self.trainer.live.budget:
            self.show_panel("search")
        elif self._page is self.pages["data"] or self.current in ("results", "search"):
            self.pages["inside"].visit(self._views["training"])
            self.show_tab("inside")
            self._opened_by_training = True

    def _on_training_ended(self) -> None:
        if self._opened_by_training and self.trainer.run:
            self.show_panel("results")
            self.pages["inside"].end_visit()
