"""The views that set shares of the weight beside shares of the rows."""

from __future__ import annotations

from functools import partial

from workbench.model.insight.weights.breakdown import Breakdown
from workbench.model.insight.weights.frame import Frame
from workbench.model.insight.weights.shares import Share, Shares
from workbench.runtime.answer import Array
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.weights.view import Prepare, Show, WeightsSubject
from workbench.ui.views.plots.share_plot import SharePlot
from workbench.ui.widgets import Caption, Choice, boxed, column, label, row


class SharesView:
    """A sentence above pairs of bars. A click on a pair selects its rows."""

    def __init__(self, panel: Panel, name: str, *, has_long_names: bool = False) -> None:
        self._panel = panel
        self._picking = panel.background()
        self.sentence = Caption("", "heading")
        self.plot = SharePlot(name, panel, has_long_names=has_long_names)
        self.plot.part_clicked = self._pick
        self.widget = boxed(column(self.sentence, (self.plot, 1), spacing=0))
        self._control_row = row(spacing=4)
        self.controls = boxed(self._control_row)
        panel.on_rows_selected(self.plot.unmark)

    def _deferred_show(self, shares: Shares) -> Show:
        return partial(self._show, shares)

    def _show(self, shares: Shares) -> None:
        self.sentence.setText(shares.sentence)
        self.plot.show_shares(shares)

    def _pick(self, part: Share) -> None:
        self._picking.start(part.table_rows, partial(self._select, part))

    def _select(self, part: Share, rows: Array) -> None:
        self._panel.select_rows(rows)
        if not part.is_remainder:  # another round's remainder is other rows
            self.plot.mark(part.name)


class GroupsView(SharesView):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, "Who gets the weight", has_long_names=True)

    def follow(self, subject: WeightsSubject) -> Prepare:
        breakdown = subject.boosting.breakdown
        return lambda frame: self._deferred_show(breakdown.groups(frame.rounds))


class TargetView(SharesView):
    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, "Weight by target")

    def follow(self, subject: WeightsSubject) -> Prepare:
        breakdown = subject.boosting.breakdown
        name = subject.boosting.target.name
        return lambda frame: self._deferred_show(breakdown.by_column(name, frame.rounds))


class ColumnView(SharesView):
    """It opens on the column that says most about the weight."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, "Weight by column")
        self.column = Choice("Column", self._on_column_chosen, characters=16)
        self._control_row.addWidget(label("Column", "muted"))
        self._control_row.addWidget(self.column)
        self._current_column: str | None = None
        self._column_drawn = Watch()

    def follow(self, subject: WeightsSubject) -> Prepare:
        return partial(self._prepare, subject.boosting.breakdown, self._current_column)

    def _prepare(self, breakdown: Breakdown, requested: str | None, frame: Frame) -> Show:
        names = breakdown.column_names
        name = requested if requested and requested in names else breakdown.most_uneven_column()
        shares = breakdown.by_column(name, frame.rounds)
        return partial(self._show_column, shares, names=names, name=name, requested=requested)

    def _show_column(
        self, shares: Shares, *, names: list[str], name: str, requested: str | None
    ) -> None:
        if self._current_column not in (requested, name):  # the user has chosen again meanwhile
            return
        self._current_column = name
        if self._column_drawn.changed(names, name):
            # With only text as input, there is nothing to show but the target.
            self.column.offer(((option, option) for option in names or [name]), name)
            self.plot.unmark()
        self._show(shares)

    def _on_column_chosen(self, name: str) -> None:
        self._current_column = name
        self._panel.invalidate()
