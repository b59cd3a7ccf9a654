"""Playing the rounds of gradient boosting, ours or a library's."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from workbench.model.insight.inside.playing.error_curve import ErrorCurve
from workbench.model.insight.inside.playing.rounds import RoundPlay
from workbench.model.insight.inside.playing.stopping import stopping_in_words
from workbench.model.insight.inside.subject import Subject
from workbench.ui import theme
from workbench.ui.panels.inside.playing.panel import Large, PlayerPanel
from workbench.ui.panels.inside.playing.pictures import Painter
from workbench.ui.views.plots.answer_map import Stage
from workbench.ui.views.plots.plot import Corner
from workbench.ui.views.plots.ruler import Scale


def _painter(subject: Subject, stage: Stage) -> Painter:
    colours = stage.cloud.colours if subject.n_classes else theme.SERIES[:2]
    return Painter(RoundPlay(subject, stage.plane), stage, dot_colours=colours, adds_up=True)


class RoundsPanel(PlayerPanel):
    shows = "each round's tree correct the fit so far"
    unit = "Round"
    how_it_works = (
        "Each round fits a small tree to what the fit still gets wrong (the residuals), and adds a "
        "little of that tree to the fit."
    )
    curve_title = "Error by round"
    offers: ClassVar = {Large.SO_FAR: "Fit", Large.OWN: "Residuals"}

    def prepare(self, subject: Subject, stage: Stage) -> partial[Painter]:
        return partial(_painter, subject, stage)

    def _kept_rounds(self, subject: Subject) -> tuple[int, ...]:
        return self.training.kept_rounds.get(subject.block.uid, ())

    def draw_lines(self, subject: Subject, curve: ErrorCurve) -> None:
        scale = Scale.PERCENT if curve.has_classes else Scale.PLAIN
        corner = Corner.BOTTOM_LEFT if curve.ends_high else Corner.TOP_RIGHT
        self.curve.begin("Round", curve.error_title, legend=corner, up_scale=scale)
        if curve.training is not None:
            self.curve.line(*curve.training, theme.SERIES[1], "training")
        if curve.held_out is not None:
            self.curve.line(*curve.held_out, theme.SERIES[0], "held out")
            if kept := self._kept_rounds(subject):
                errors = curve.held_out.at(kept)
                self.curve.points(kept, errors, theme.colours.text, size=5)

    def ending_in_words(self, subject: Subject, curve: ErrorCurve) -> str:
        kept = self._kept_rounds(subject)
        is_complete = not self.trainer.stopped_early
        return stopping_in_words(subject, curve, kept=kept, is_complete=is_complete)
