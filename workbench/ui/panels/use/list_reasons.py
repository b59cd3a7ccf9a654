"""The list's reasons: the tick that asks for them, their progress, and one row's waterfall."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.controller.jobs import ReportingJob
from workbench.model.insight.use.list_reasons import ExplainedList, explain_list
from workbench.model.insight.use.listing import Listing
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.waterfall_plot import WaterfallPlot
from workbench.ui.widgets import button, tick_box

HINT = "Add each row's three strongest reasons. Select a row to see them drawn"
WATERFALL_HEIGHT = 190


class ListReasons:
    def __init__(self, panel: Panel, progressed: Callable[[str], object]) -> None:
        self.wanted = tick_box("Reasons", clicked=panel.invalidate, hint=HINT)
        self.stop = button("Stop", self.wanted.click)
        self.stop.hide()
        self.waterfall = WaterfallPlot("Why the selected row", panel)
        self.waterfall.setFixedHeight(WATERFALL_HEIGHT)
        self.waterfall.hide()
        self._panel = panel
        self._progressed = progressed
        self._slot = panel.job_slot()
        self._explained: ExplainedList | None = None

    def clear(self) -> None:
        self._slot.cancel()
        self._explained = None
        self.stop.hide()
        self.waterfall.hide()

    def start(self, listing: Listing, done: Callable[[Listing], object]) -> None:
        def explained(result: ExplainedList) -> None:
            self._explained = result
            self.stop.hide()
            done(result.listing)

        self.stop.show()
        self._show_progress(0)
        job = ReportingJob(
            work=partial(explain_list, listing),
            on_event=self._show_progress,
            done=explained,
            failed=partial(self._panel.show_failure, self._panel.trainer.run),
        )
        self._slot.start(job)

    def _show_progress(self, share: float) -> None:
        self._progressed(f"Working out the reasons: {share:.0%}")

    def show_row(self, listed_row: int | None) -> None:
        waterfall = None
        if self._explained is not None and listed_row is not None:
            waterfall = self._explained.waterfall(listed_row)
        self.waterfall.setVisible(waterfall is not None)
        self.waterfall.show_waterfall(waterfall)
