"""The selected block's error round by round, live."""

from __future__ import annotations

from statistics import fmean

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.learning_curves import (
    ErrorKind,
    LearnerSays,
    LearningCurves,
    ResidualSpread,
)
from workbench.model.insight.inside.training_chart import (
    FitsDone,
    FoldErrors,
    TrainingChart,
    chart_of_run,
    chart_so_far,
)
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.widgets import ElidedLabel, Readout, button, column, section

ERROR_COLOURS = {
    ErrorKind.HELD_OUT: theme.SERIES[0],
    ErrorKind.TRAINING: theme.SERIES[1],
    ErrorKind.OUT_OF_BAG: theme.SERIES[2],
}
FOLD_WIDTH = 0.4  # over which the blocks' dots are spread, so that equal ones are all seen


class TrainingPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.errors = BarPlot("Training curves", self)
        self.detail = Plot("Training detail", self)
        self.errors_title = ElidedLabel("", "heading")
        self.sentence = Readout("", "muted")
        self.keep = button(
            "Stop and keep",
            trainer.stop_and_keep,
            hint="Keep the rounds finished so far as a usable model",
        )
        self._drawn = Watch()
        errors_box = section(self.errors_title, self.sentence, (self.errors, 1))
        self.add_controls(self.keep)
        self.fill(
            column((errors_box, 3), (self.detail, 1)),
            trainer.run_changed,
            trainer.progressed,
            trainer.began,
            trainer.ended,
            self.session.block_selected,
        )

    def source(self) -> ResultSource:
        return ResultSource.of(self.session, self.trainer.live_design or self.trainer.run)

    def draw(self) -> str | None:
        live = self.trainer.live_design
        run = self.trainer.run
        uid = self.session.selected
        self.keep.setVisible(live is not None)
        if live is not None:
            rounds = sum(len(lines) for splits in live.lines.values() for lines in splits.values())
            fits = (live.planned.total(), len(live.began), live.ended.total())
            if self._drawn.changed(live, uid, rounds, fits):
                self._show(chart_so_far(live, uid))
        elif run is not None:
            if self._drawn.changed(run, uid):
                self._show(chart_of_run(run, uid))
        else:
            return self.untrained("training and held-out error, round by round")
        return None

    def _show(self, chart: TrainingChart) -> None:
        self.errors_title.setText(chart.title)
        self.sentence.setText(chart.sentence)

        def begin(across: str) -> None:
            self.errors.begin(
                across,
                chart.error_title,
                up_scale=Scale.PERCENT if chart.has_classes else Scale.PLAIN,
                title=chart.title,
            )

        if chart.own is not None:
            begin(chart.own.step_title)
            self._show_own(chart.own)
        elif chart.inner:
            begin("Rounds or trees")
            self._show_inner(chart)
        elif chart.by_fold:
            begin("Fold")
            self._show_folds(chart.by_fold)
        else:
            self.errors.begin("Fits done", across_scale=Scale.PERCENT, title=chart.title)
            self._show_fits(chart.fits)

        detail = chart.own.detail if chart.own else None
        self.detail.setVisible(detail is not None)
        if isinstance(detail, LearnerSays):
            self._show_says(detail)
        elif detail is not None:
            self._show_residuals(detail)

    def _show_own(self, curves: LearningCurves) -> None:
        for line in curves.lines:
            colour = ERROR_COLOURS[line.kind]
            if line.fold_range is not None:
                low, high = line.fold_range
                self.errors.band(line.rounds, low, high, colour, line.kind.value)
            self.errors.line(line.rounds, line.mean, colour, line.name)

    def _show_inner(self, chart: TrainingChart) -> None:
        for position, (title, line) in enumerate(chart.inner):
            self.errors.line(line.rounds, line.mean, theme.series_colour(position), title)
        ends = [1, max(curve.line.rounds[-1] for curve in chart.inner)]
        for position, (title, errors) in enumerate(chart.by_fold, len(chart.inner)):
            level = [fmean(errors)] * len(ends)
            self.errors.line(ends, level, theme.series_colour(position), title, dashed=True)

    def _show_folds(self, blocks: tuple[FoldErrors, ...]) -> None:
        folds = range(1, len(blocks[0].errors) + 1)
        for position, (title, errors) in enumerate(blocks):
            shift = FOLD_WIDTH * ((position + 0.5) / len(blocks) - 0.5)
            places = [fold + shift for fold in folds]
            name = title if len(blocks) > 1 else ""  # a lone key would pass for one more fold
            self.errors.points(places, errors, theme.series_colour(position), name, size=11)
        self.errors.name_ticks("bottom", [(fold, str(fold)) for fold in folds])

    def _show_fits(self, blocks: tuple[FitsDone, ...]) -> None:
        bars = [Bar(title, share) for title, share in blocks]
        self.errors.show_bars(bars, show="{:.0%}".format)
        self.errors.box.setXRange(0, 1.1, padding=0)

    def _show_says(self, says: LearnerSays) -> None:
        self.detail.begin("Round", "Say, error", title="Each learner's say and weighted error")
        self.detail.line(
            says.rounds, says.alphas, theme.SERIES[5], "each learner's say in the vote"
        )
        self.detail.line(says.rounds, says.weighted_errors, theme.SERIES[2], "its weighted error")

    def _show_residuals(self, residuals: ResidualSpread) -> None:
        rounds = residuals.rounds
        spread = residuals.spread
        colour = theme.SERIES[0]
        self.detail.begin("Round", "Residual", title=f"{residuals.title}, on the training rows")
        self.detail.band(rounds, spread.lowest, spread.highest, colour, "90% of rows")
        self.detail.band(rounds, spread.low, spread.high, colour, "half of the rows")
        self.detail.line(rounds, spread.median, colour, "median, with 50% and 90%")
