"""Any block's answers over one or two columns."""

from __future__ import annotations

from functools import partial

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.one_row import RowAnswer, row_answer
from workbench.model.insight.inside.subject import Subject
from workbench.ui import theme
from workbench.ui.panels.inside.base import PlanePanel
from workbench.ui.panels.panel import Watch
from workbench.ui.views.plots.answer_map import AnswerMap, Shade, Stage
from workbench.ui.widgets import ElidedLabel, column, label

HOW_TO = "Click a dot to see what it answers for that row."


def _how_to_read(subject: Subject, stage: Stage) -> str:
    if stage.plane.is_curve:
        return f"The line is what {subject.title} predicts, and the dots are what really happened."
    if subject.class_names:
        return (
            f"The shading is what {subject.title} answers, deeper where it is surer. "
            "Each dot is a row, in the colour of its true class."
        )
    return (
        f"The shading is what {subject.title} predicts. "
        "Each dot is a row, coloured on the same scale by what really happened."
    )


class MapPanel(PlanePanel):
    shows = "what the selected block answers, over any two columns"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.sentence = label("", wrap=True)
        self.map = AnswerMap("Map of the answers", self)
        self.row_words = ElidedLabel(HOW_TO)
        self._shading = self.background()
        self._answering = self.background()
        self._map_drawn = Watch()
        self._row_drawn = Watch()
        self.session.rows_selected.connect(self._row_drawn.reset)
        self.fill(column(self.sentence, (self.map, 1), self.row_words, self.note, spacing=4))

    def draw_stage(self, subject: Subject, stage: Stage) -> str | None:
        decision = (subject.calibration, subject.threshold)
        if self._map_drawn.changed(subject.node, decision, subject.title, stage):
            self.sentence.setText(f"Working out what {subject.title} answers…")
            self.map.show_stage(stage)
            self.map.show_shade(None)
            self._shading.start(
                lambda: stage.shade(subject.answer(stage.plane.X)),
                partial(self._show_shade, subject, stage),
            )
        if self._row_drawn.changed(subject):
            answer = partial(row_answer, subject, self.selected_rows())
            self._answering.start(answer, self._show_row)
        return None

    def _show_shade(self, subject: Subject, stage: Stage, shade: Shade) -> None:
        self.sentence.setText(_how_to_read(subject, stage))
        self.map.title = f"What {subject.title} answers"
        self.map.show_shade(shade, colour=theme.SERIES[0])

    def _show_row(self, answer: RowAnswer | None) -> None:
        self.row_words.setText(answer.words if answer else HOW_TO)
