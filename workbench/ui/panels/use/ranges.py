"""The range around each predicted number, and how often held-out rows lie within theirs."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.target import target_of
from workbench.model.insight.use.coverage import (
    Coverage,
    Examples,
    check_in_words,
    coverage_of,
    promise_in_words,
)
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError
from workbench.runtime.figures import show_short
from workbench.runtime.intervals import show_level
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.cloud import Cloud
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import Choice, button, column, label, row

NEEDS_A_NUMBER = "Ranges are for a number. Choose a target that is one."
LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)
TABLE_WIDTH = 310


def _coverage_or_obstacle(run: Run, level: float) -> Coverage | str:
    """Too few rows for one level must leave the choice of another on show."""
    try:
        return coverage_of(run, level)
    except UserError as error:
        return str(error)


def _fifth_fields(coverage: Coverage) -> list[Field]:
    slices = [*coverage.fifths, coverage.whole]
    spans = [f"{show_short(each.least)} to {show_short(each.most)}" for each in coverage.fifths]
    return [
        text_field("Predicted", [*spans, "All rows"], hint="Each line is a fifth of the rows"),
        number_field(
            "Within",
            [each.covered for each in slices],
            lambda share: f"{share:.1%}",
            hint="The share of held-out rows whose true value lies within their range",
        ),
        text_field("Typical range", [each.typical_range for each in slices], right=True),
    ]


def _draw_examples(plot: RowPlot, examples: Examples, level: float) -> None:
    cloud = Cloud(examples.actual)
    lowest, highest = examples.extent
    cloud.bounds = cloud.bounds._replace(bottom=lowest, height=highest - lowest or 1.0)
    plot.show_cloud(cloud, cloud.look())
    places = examples.actual.across.values
    name = f"{show_level(level)} range"
    plot.band(places, examples.lower, examples.upper, theme.SERIES[0], name)
    plot.line(places, examples.predictions, theme.colours.muted, "predicted")
    plot.colour_key(name, theme.faded(theme.SERIES[0], 0.3), square=True)
    plot.show_keys()
    plot.legend.anchor((0, 0), (0, 0), (4, 4))  # the rows rise to the right, and leave this free


class RangesPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.promise = label("", "heading", wrap=True)
        self.check = label("", wrap=True)
        self.plot = RowPlot("Ranges", self)
        self.table = FieldView("Held-out rows by prediction. Click a line for its rows", stretch=0)
        self.table.setFixedWidth(TABLE_WIDTH)
        self.table.picked.connect(self._select_fifth)
        self.level = Choice("The share that a range should hold", self.session.set_range_level)
        self.make_list = button(
            "Make the list", lambda: self.view_requested.emit("list"), "primary"
        )
        self.coverage: Coverage | None = None
        self._working = self.background()
        self._drawn = Watch()
        layout = column(
            self.promise,
            self.check,
            (row((self.plot, 1), self.table), 1),
            row(label("A range should hold", "muted"), self.level, None, self.make_list),
            spacing=5,
        )
        self.fill(layout, trainer.run_changed, trainer.began, self.session.range_level_changed)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("how far off each prediction may be")
        if target_of(run).has_classes:
            return NEEDS_A_NUMBER
        level = self.session.range_level
        self.level.offer([(each, f"{show_level(each)} of true values") for each in LEVELS], level)
        if self._drawn.changed(run, level):
            self._working.follow(lambda: _coverage_or_obstacle(run, level), self._show)
        return None

    def _show(self, coverage: Coverage | str) -> None:
        if isinstance(coverage, str):
            self.coverage = None
            self.promise.setText(coverage)
            self.check.clear()
            self.table.show_items([], 0)
            self.plot.begin()
            return
        self.coverage = coverage
        self.promise.setText(promise_in_words(coverage))
        self.check.setText(check_in_words(coverage))
        self.table.show_items(_fifth_fields(coverage), len(coverage.fifths) + 1)
        _draw_examples(self.plot, coverage.examples, coverage.level)

    def _select_fifth(self) -> None:
        if self.coverage is not None and self.table.current is not None:
            slices = [*self.coverage.fifths, self.coverage.whole]
            self.select_rows(slices[self.table.current].rows)
