"""The Training panel: error round by round, live."""

from __future__ import annotations

from workbench.controller.live import Live
from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.learning_curves import (
    ErrorKind,
    LearnerSays,
    LearningCurves,
    ResidualSpread,
    curves_of_run,
    curves_so_far,
)
from workbench.model.insight.inside.trained_blocks import (
    BlockState,
    blocks_of_run,
    blocks_so_far,
)
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import ElidedLabel, button, row, section

ERROR_COLOURS = {
    ErrorKind.HELD_OUT: theme.SERIES[0],
    ErrorKind.TRAINING: theme.SERIES[1],
    ErrorKind.OUT_OF_BAG: theme.SERIES[2],
}


class TrainingPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.blocks = FieldView("Blocks", stretch=0)
        self.errors = Plot("Error by round", self)
        self.detail = Plot("Training detail", self)
        self.errors_title = ElidedLabel("", "heading")
        self.detail_title = ElidedLabel("", "heading")
        self.keep = button(
            "Stop and keep",
            trainer.stop_and_keep,
            hint="Keep the rounds finished so far as a usable model",
        )
        self.detail_box = section(self.detail_title, (self.detail, 1))
        self._listed_uids: list[str] = []
        self._chosen_uid: str | None = None
        self._curves_drawn = Watch()
        layout = row(
            (section("Blocks", (self.blocks, 1), self.keep), 5),
            (section(self.errors_title, (self.errors, 1)), 8),
            (self.detail_box, 7),
            spacing=12,
        )
        self.blocks.picked.connect(self._follow_list)
        self.session.block_selected.connect(self._follow_designer)
        self.fill(layout, trainer.run_changed, trainer.progressed, trainer.began)

    def _live_training(self) -> Live | None:
        """A search is live too, but has no curves."""
        live = self.trainer.live
        return live if live and not live.budget else None

    def source(self) -> ResultSource:
        return ResultSource.of(self.session, self._live_training() or self.trainer.run)

    def draw(self) -> str | None:
        live = self._live_training()
        run = self.trainer.run
        self.keep.setVisible(live is not None)
        if live is not None:
            block = self._list_blocks(blocks_so_far(live))
            if self._curves_drawn.changed(live, block.uid, block.rounds_reported):
                self._show_curves(block, curves_so_far(live, block.uid))
        elif run is not None:
            block = self._list_blocks(blocks_of_run(run))
            if self._curves_drawn.changed(run, block.uid):
                self._show_curves(block, curves_of_run(run, block.uid))
        else:
            return self.untrained("training and held-out error, round by round")
        return None

    def _block_to_plot(self, blocks: list[BlockState]) -> BlockState:
        chosen = [block for block in blocks if block.uid == self._chosen_uid]
        with_rounds = [block for block in blocks if block.has_rounds]
        return (chosen or with_rounds or blocks)[0]

    def _list_blocks(self, blocks: list[BlockState]) -> BlockState:
        """Returns the one to plot."""
        plotted = self._block_to_plot(blocks)

        def colour(item: int) -> str | None:
            return theme.colours.accent if blocks[item] is plotted else None

        fields = [
            Field("Block", lambda item: blocks[item].title, colour=colour),
            Field("State", lambda item: blocks[item].state, width=86),
        ]
        self._listed_uids = [block.uid for block in blocks]
        self.blocks.show_items(fields, len(blocks))
        return plotted

    def _show_curves(self, block: BlockState, curves: LearningCurves) -> None:
        self.errors_title.setText(f"{block.title}: error by {'round' if curves.lines else 'fold'}")
        self.errors.begin(curves.step_title, curves.error_title)
        for line in curves.lines:
            colour = ERROR_COLOURS[line.kind]
            if line.fold_range is not None:
                low, high = line.fold_range
                self.errors.band(line.rounds, low, high, colour, line.kind.value)
            self.errors.line(line.rounds, line.mean, colour, line.name)
        if curves.by_fold is not None:
            folds = range(1, len(curves.by_fold) + 1)
            held_out = ErrorKind.HELD_OUT
            self.errors.points(folds, curves.by_fold, ERROR_COLOURS[held_out], held_out.value)
            self.errors.name_ticks("bottom", [(fold, str(fold)) for fold in folds])
        self.detail_box.setVisible(curves.detail is not None)
        if isinstance(curves.detail, LearnerSays):
            self._show_says(curves.detail)
        elif curves.detail is not None:
            self._show_residuals(curves.detail)

    def _show_says(self, says: LearnerSays) -> None:
        self.detail_title.setText("Each learner's say and error")
        self.detail.begin("Round", "α, and error")
        self.detail.line(says.rounds, says.alphas, theme.SERIES[5], "say (α)")
        self.detail.line(says.rounds, says.weighted_errors, theme.SERIES[2], "weighted error")

    def _show_residuals(self, residuals: ResidualSpread) -> None:
        rounds = residuals.rounds
        spread = residuals.spread
        colour = theme.SERIES[0]
        self.detail_title.setText("Residuals on the training rows")
        self.detail.begin("Round", residuals.title)
        self.detail.band(rounds, spread.lowest, spread.highest, colour, "90% of rows")
        self.detail.band(rounds, spread.low, spread.high, colour, "half of the rows")
        self.detail.line(rounds, spread.median, colour, "median, with 50% and 90%")

    def _follow_list(self) -> None:
        if self.blocks.current is not None:
            self._chosen_uid = self._listed_uids[self.blocks.current]
            self.invalidate()

    def _follow_designer(self) -> None:
        if self.session.selected in self._listed_uids:
            self._chosen_uid = self.session.selected
            self.invalidate()
