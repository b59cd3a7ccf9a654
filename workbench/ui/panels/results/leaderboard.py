"""The Search panel: auto-build's choice among its candidates, or a tuned block's settings."""

from __future__ import annotations

from PySide6.QtGui import QColor

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.results.choice import SearchChoice, choice_in_words, search_choice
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
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import Choice, button, column, label
from workbench.ui.widgets.flow import Flow
from workbench.ui.widgets.switch import Switch

SHOWN = {"board": "Leaderboard", "progress": "Progress", "setting": "By setting"}
HOW_TO = "Press “Build it for me”, or choose “Tune this block” on a card, to watch a search here."
TUNING = (
    "Each setting is scored on the same held-out rows. The best was partly lucky on them, "
    "so expect a little less of it on new rows."
)
WEIGHT_WIDTH = 110


def _choice_fields(choice: SearchChoice) -> list[Field]:
    choices = [choice.chosen, choice.best_single]
    lines = [*choices, *choice.candidates]
    ranked = [f"{rank}. {line.title}" for rank, line in enumerate(choice.candidates, start=1)]
    titles = [*(line.title for line in choices), *ranked]
    metric = choice.metric
    loss = choice.loss_metric
    weights = [line.weight for line in lines]
    fields = [
        text_field("Model", titles),
        number_field("In the vote", weights, "{:.0%}".format)._replace(
            bars=weights.__getitem__, width=WEIGHT_WIDTH
        ),
        number_field(
            f"{metric.short_title} in search",
            [line.score for line in lines],
            metric.show,
            hint="On the held-out rows that the choice was made on",
        ),
        number_field(
            "Honest",
            [line.honest for line in lines],
            metric.show,
            hint="Each part of the held-out rows is answered by a choice made without it",
        ),
    ]
    if loss.title != metric.title:
        losses = [line.loss for line in lines]
        fields.append(number_field(loss.title, losses, loss.show, hint=loss.help))

    def colour(item: int) -> str | None:
        if item == 0:
            return theme.colours.accent
        is_left_out = item >= len(choices) and not weights[item]
        return theme.colours.muted if is_left_out else None

    def fill(item: int) -> QColor | None:
        return QColor(theme.colours.tint) if item < len(choices) else None

    return [field._replace(colour=colour, fill=fill, key=None) for field in fields]


class SearchPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.shown = Switch(SHOWN, self.invalidate)
        self.setting = Choice("Setting", self.invalidate, characters=14)
        self.words = label(wrap=True)
        self.board = FieldView("Leaderboard", stretch=0)
        self.plot = Plot("Search", self)
        self.keep = button("Stop and keep the best", trainer.stop_and_keep)
        self.apply = button(
            "Apply the best", self._apply, style="primary", hint="One edit, which you can undo"
        )
        self._drawn = Watch()
        head = Flow(self.shown, self.setting, self.keep, at_right=self.apply)
        layout = column(head, self.words, (self.board, 1), (self.plot, 1))
        self.fill(layout, trainer.progressed, trainer.run_changed, trainer.began)

    def source(self) -> ResultSource:
        return ResultSource(self.session, self.trainer.searched)

    def draw(self) -> str | None:
        trials = list(self.trainer.trials)  # the search goes on adding to its own list
        is_searching = bool(self.trainer.live and self.trainer.live.budget)
        if not trials:
            return "Trying the first model…" if is_searching else HOW_TO
        block = self.session.design.find(self.trainer.tuned)
        self.keep.setVisible(is_searching)
        self.apply.setVisible(block is not None)
        self._arrange(tuned_settings(block, trials) if block else {})
        setting = self.setting.value if self.shown.value == "setting" else None
        if not self._drawn.changed(id(self.trainer.trials), len(trials), setting):
            return None

        board = leaderboard(trials)
        choice = search_choice(trials)
        if choice:
            self.words.setText(choice_in_words(choice))
            self.board.show_items(_choice_fields(choice), 2 + len(choice.candidates))
        else:
            self.words.setText(TUNING)
            self._show_settings(board)
        if block and setting:
            self._plot_setting(setting_scores(block, setting, trials), board.metric.title)
        else:
            self._plot_over_time(board, "the choice, honestly scored" if choice else "best so far")
        return None

    def _arrange(self, settings: dict[str, str]) -> None:
        if not settings and self.shown.value == "setting":
            self.shown.choose("board")
        self.shown.buttons["setting"].setVisible(bool(settings))
        self.setting.offer(settings.items())
        self.setting.setVisible(self.shown.value == "setting")
        self.board.setVisible(self.shown.value == "board")
        self.plot.setVisible(self.shown.value != "board")

    def _show_settings(self, board: Leaderboard) -> None:
        titles = [trial.title for trial in board.ranked]
        scores = [trial.score for trial in board.ranked]
        metric = board.metric
        fields = [
            text_field("Tried", titles),
            number_field(metric.short_title, scores, metric.show),
        ]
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
