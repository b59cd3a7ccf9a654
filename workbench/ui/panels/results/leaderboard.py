"""The Search panel: auto-build's leaderboard, or a tuned block's scores against each setting."""

from __future__ import annotations

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.results.search import (
    Leaderboard,
    SettingScores,
    leaderboard,
    setting_scores,
    tuned_settings,
)
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import text_field
from workbench.ui.widgets import Choice, button, row, section

OVER_TIME = ""  # in place of a setting's name
HOW_TO = "Press “Build it for me”, or choose “Tune this block” on a card, to watch a search here."


class SearchPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.board = FieldView("Leaderboard", stretch=0)
        self.plot = Plot("Search", self)
        self.against = Choice("Plot the score against", self.invalidate, "heading")
        self.keep = button("Stop and keep the best", trainer.stop_and_keep)
        self.apply = button(
            "Apply the best", self._apply, style="primary", hint="One edit, which you can undo"
        )
        self._drawn = Watch()
        left = section("Leaderboard", (self.board, 1), row(self.keep, self.apply, None))
        right = section(self.against, (self.plot, 1))
        layout = row((left, 6), (right, 5), spacing=12)
        self.fill(layout, trainer.progressed, trainer.run_changed, trainer.began)

    def source(self) -> ResultSource:
        return ResultSource(self.session, self.trainer.searched)

    def draw(self) -> str | None:
        trials = self.trainer.trials
        is_searching = bool(self.trainer.live and self.trainer.live.budget)
        if not trials:
            return "Trying the first model…" if is_searching else HOW_TO
        block = self.session.design.find(self.trainer.tuned)
        self.keep.setVisible(is_searching)
        self.apply.setVisible(block is not None)
        self._offer_plots(tuned_settings(block, trials) if block else {})
        setting = self.against.value
        if not self._drawn.changed(id(trials), len(trials), setting):
            return None
        board = leaderboard(trials)
        self._show_board(board)
        if block and setting != OVER_TIME:
            self._plot_setting(setting_scores(block, setting, trials), board.metric.title)
        else:
            self._plot_over_time(board, "best so far" if block else "the best together")
        return None

    def _offer_plots(self, settings: dict[str, str]) -> None:
        options = [(name, f"Score against {title.lower()}") for name, title in settings.items()]
        self.against.offer([*options, (OVER_TIME, "Best score over time")])

    def _show_board(self, board: Leaderboard) -> None:
        titles = [trial.title for trial in board.ranked]
        scores = [board.metric.show(trial.score) for trial in board.ranked]
        fields = [text_field("Tried", titles), text_field(board.metric.title, scores, right=True)]
        self.board.show_items(fields, len(titles))

    def _plot_over_time(self, board: Leaderboard, best_name: str) -> None:
        free_corner = Corner.BOTTOM_RIGHT if board.metric.higher_is_better else Corner.TOP_RIGHT
        self.plot.begin("Seconds", board.metric.title, legend=free_corner)
        self.plot.points(board.seconds, board.scores, theme.SERIES[1], "each one alone")
        self.plot.line(board.seconds, board.best_scores, theme.SERIES[0], best_name)

    def _plot_setting(self, setting: SettingScores, metric_title: str) -> None:
        scale = Scale.LOG if setting.choices is None else Scale.PLAIN
        self.plot.begin(setting.title, metric_title, across_scale=scale)
        self.plot.points(setting.positions, setting.scores, theme.SERIES[0])
        if setting.choices is not None:
            self.plot.name_ticks("bottom", enumerate(setting.choices))
            self.plot.box.setXRange(-0.5, len(setting.choices) - 0.5)

    def _apply(self) -> None:
        if self.trainer.trials and self.trainer.tuned:
            best = leaderboard(self.trainer.trials).ranked[0]
            design = self.session.design.tuned(self.trainer.tuned, best.params)
            self.session.edit_design("Apply the tuned settings", design)
