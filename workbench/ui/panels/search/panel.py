"""The Search panel: auto-build's leaderboard, or a tuned block's scores against each parameter."""

from __future__ import annotations

import numpy as np

from workbench.controller.trainer import Trainer
from workbench.evaluation.events import Tried
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block
from workbench.model.problem.problem import Problem
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import text_fields
from workbench.ui.widgets import Choice, button, row, section

OVER_TIME = ""


class SearchPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.board, self.plot = FieldView("Leaderboard", 0), Plot("Search", self)
        self.against = Choice("Plot the score against", self.invalidate, "heading")
        self.keep = button("Stop and keep the best", trainer.stop_and_keep)
        self.apply = button(
            "Apply the best", self._apply, "primary", "One edit, which you can undo"
        )
        left = section("Leaderboard", (self.board, 1), row(self.keep, self.apply, None))
        self.fill(
            row((left, 6), (section(self.against, (self.plot, 1)), 5), spacing=12),
            trainer.progressed,
            trainer.run_changed,
            trainer.began,
        )

    def source(self) -> Problem | None:
        return self.trainer.searched

    def _ranked(self) -> list[Tried]:
        trials = self.trainer.trials
        return sorted(
            trials,
            key=lambda trial: trial.score,
            reverse=METRICS[trials[0].metric].higher_is_better,
        )

    def _apply(self) -> None:
        if self.trainer.trials and self.trainer.tuned:
            self.session.edit_design(
                "Apply the tuned settings",
                self.session.design.tuned(self.trainer.tuned, self._ranked()[0].params),
            )

    def draw(self) -> str | None:
        trainer, trials = self.trainer, self.trainer.trials
        searching = bool(trainer.live and trainer.live.budget)
        if not trials:
            return (
                "Trying the first model…"
                if searching
                else "Press “Build it for me”, or choose “Tune this block” on a card, to watch a search here."
            )
        block, title = self.session.design.find(trainer.tuned), METRICS[trials[0].metric].title
        self.keep.setVisible(searching)
        self.apply.setVisible(block is not None)
        tuned = (
            [
                (name, f"Score against {block.spec.param(name).title.lower()}")
                for name in trials[-1].params
            ]
            if block
            else []
        )
        self.against.offer([*tuned, (OVER_TIME, "Best score over time")])
        if self.changed("trials", id(trials), len(trials), self.against.value):
            self.board.show_items(
                text_fields(
                    ["Tried", title],
                    [[t.title, METRICS[t.metric].show(t.score)] for t in self._ranked()],
                ),
                len(trials),
            )
            scores = np.array([trial.score for trial in trials])
            if block and self.against.value != OVER_TIME:
                self._plot_parameter(block, self.against.value, title, scores)
            else:
                seconds = np.array([trial.elapsed for trial in trials])
                self.plot.begin(
                    "Seconds", title, legend_low=METRICS[trials[0].metric].higher_is_better
                )
                self.plot.points(seconds, scores, theme.SERIES[1], "each one alone")
                self.plot.line(
                    seconds,
                    np.array([t.best for t in trials]),
                    theme.SERIES[0],
                    "best so far" if block else "the best together",
                )
        return None

    def _plot_parameter(self, block: Block, name: str, title: str, scores: np.ndarray) -> None:
        param, values = (
            block.spec.param(name),
            [trial.params[name] for trial in self.trainer.trials],
        )
        if param.kind in ("int", "float"):
            self.plot.begin(param.title, title, styles=("log", "plain"))
            known = [at for at, value in enumerate(values) if value]
            self.plot.points(np.log10([values[at] for at in known]), scores[known], theme.SERIES[0])
        else:
            shown = [block.show_setting(name, value) for value in values]
            kinds = sorted(set(shown), key=lambda text: (len(text), text))
            self.plot.begin(param.title, title)
            self.plot.points(
                np.array([kinds.index(text) for text in shown]), scores, theme.SERIES[0]
            )
            self.plot.name_ticks("bottom", list(enumerate(kinds)))
            self.plot.box.setXRange(-0.5, len(kinds) - 0.5)
