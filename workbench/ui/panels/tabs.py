"""The row of tabs. A panel is built when first shown, which keeps pyqtgraph and the engine out of start-up."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabWidget

from workbench.controller.trainer import Trainer
from workbench.data.table import Table
from workbench.ui.panels.panel import Panel
from workbench.ui.widgets import boxed, column, label

TITLES = {
    "data": "Data",
    "results": "Results",
    "training": "Training",
    "weights": "Sample weights",
    "combine": "Combine",
    "errors": "Errors",
    "explain": "Explain",
    "search": "Search",
    "runs": "Runs",
}
NEED_ENGINE = ("weights", "combine", "explain")


class Tabs(QTabWidget):
    import_options_requested = Signal()

    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer, self.panels = trainer, dict[str, Panel]()
        self.setAccessibleName("Panels")
        self.tabBar().setDrawBase(False)
        for title in TITLES.values():
            self.addTab(boxed(column()), title)
        self.stale = label("Results are out of date  ", "warning")
        self.setCornerWidget(self.stale)
        self._brought_forward = False
        self.currentChanged.connect(self._opened)
        self._table = trainer.session.document.table
        trainer.session.edited.connect(self._edited)
        self._run_subject: tuple[Table, str] | None = None
        trainer.run_changed.connect(self._follow_run)
        trainer.began.connect(self._began)
        trainer.ended.connect(self._ended)
        for signal in (trainer.run_changed, trainer.assessed):
            signal.connect(self._mark)
        self._mark()
        self._opened()

    @property
    def current(self) -> str:
        return list(TITLES)[self.currentIndex()]

    def show_panel(self, name: str) -> Any:
        self.setCurrentIndex(list(TITLES).index(name))
        return self.panels.get(name)

    def _opened(self) -> None:
        self._brought_forward = False
        self._build_current()

    def _build_current(self) -> None:
        name = self.current
        if name in self.panels:
            return
        if name in NEED_ENGINE and self.trainer.session.importing_engine.running:
            # Importing here too would wait on that thread.
            QTimer.singleShot(50, self, self._build_current)
            return
        panel = self.panels[name] = getattr(
            import_module(f"{__package__}.{name}.panel"), f"{name.title()}Panel"
        )(self.trainer)
        self.currentWidget().layout().addWidget(panel)  # type: ignore[union-attr]
        panel.restart_requested.connect(self._restart_current)
        if name == "data":
            panel.options_requested.connect(self.import_options_requested)

    def rebuild(self) -> None:
        """Plots take their colours when they are made."""
        self._retire(TITLES)
        self._build_current()

    def _restart_current(self) -> None:
        self._retire([self.current])
        self._build_current()

    def _retire(self, names: Iterable[str]) -> None:
        """A panel that is built again has its default sort and filters, and no what-if edits."""
        for name in names:
            if panel := self.panels.pop(name, None):
                panel.hide()
                panel.retire()

    def _follow_run(self) -> None:
        run = self.trainer.run
        before = self._run_subject
        self._run_subject = (run.problem.table, run.problem.setup.target) if run else None
        if before is not None and before != self._run_subject:
            self._retire(TITLES.keys() - {"data", "runs"})
            self._build_current()

    def _mark(self) -> None:
        self.stale.setVisible(
            self.trainer.stale and not self.trainer.foreign_source
        )  # panels name that

    def _edited(self) -> None:
        before, self._table = self._table, self.trainer.session.document.table
        if self._table is before:
            return
        self._retire(TITLES.keys() - {"runs"})
        if not self.trainer.matches:  # new data, whose notices should be seen
            self.show_panel("data")
        self._build_current()

    def _began(self) -> None:
        if self.trainer.live and self.trainer.live.budget:
            self.show_panel("search")
        elif self.current in ("data", "results", "search"):
            self.show_panel("training")
            self._brought_forward = True

    def _ended(self) -> None:
        if self._brought_forward and self.trainer.run:
            self.show_panel("results")
