"""Stepping through the bags of a bagging or a forest."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QMenu, QPushButton

from workbench.controller.live import Live
from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.playing.bag_columns import BagColumns
from workbench.model.insight.inside.playing.bags import BagPlay, Drawn
from workbench.model.insight.inside.playing.error_curve import ErrorCurve, out_of_bag_in_words
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.inside.playing.panel import Large, PlayerPanel
from workbench.ui.panels.inside.playing.pictures import Painter
from workbench.ui.views.plots.answer_map import Stage
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import number_field, text_field


def _painter(subject: Subject, stage: Stage, training: Live | Run) -> Painter:
    play = BagPlay(subject, stage.plane, training.draws.get(subject.block.uid))
    colours = list(stage.cloud.colours)
    if play.draws is not None:
        in_bag = theme.SERIES[:2] if stage.plane.is_curve else colours
        colours = [*in_bag, theme.colours.faint]
    return Painter(play, stage, dot_colours=colours, adds_up=False)


class BagsPanel(PlayerPanel):
    shows = "the rows that each bag drew, and how their average settles"
    unit = "Bag"
    how_it_works = (
        "Each model learns from its own random draw of the rows (a large dot was drawn twice or "
        "more). Their average is steadier."
    )
    curve_title = "Error by bags so far"
    offers: ClassVar = {
        Large.OWN: "This bag",
        Large.SO_FAR: "So far",
        Large.COLUMNS: "Columns",
    }

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.columns = FieldView("The bag's columns", stretch=0)
        self.pages.addWidget(self.columns)
        self.select = QPushButton("Select rows", autoDefault=False)
        menu = QMenu(self.select)
        for drawn in Drawn:
            menu.addAction(drawn.value.capitalize(), partial(self._select, drawn))
        self.select.setMenu(menu)
        self.head.addWidget(self.select)
        self._selecting = self.background()

    @property
    def _play(self) -> BagPlay | None:
        play = None if self.painter is None else self.painter.play
        return play if isinstance(play, BagPlay) else None

    def enable_controls(self, is_enabled: bool) -> None:
        super().enable_controls(is_enabled)
        self.select.setEnabled(self._play is not None and self._play.draws is not None)

    def prepare(self, subject: Subject, stage: Stage) -> partial[Painter]:
        return partial(_painter, subject, stage, self.training)

    def draw_lines(self, subject: Subject, curve: ErrorCurve) -> None:
        scale = Scale.PERCENT if curve.has_classes else Scale.PLAIN
        self.curve.begin("Bags", curve.error_title, up_scale=scale)
        if curve.held_out is not None:
            self.curve.line(*curve.held_out, theme.SERIES[0], "held out")
        if curve.out_of_bag is not None:
            self.curve.line(*curve.out_of_bag, theme.SERIES[2], "out of bag")

    def ending_in_words(self, subject: Subject, curve: ErrorCurve) -> str:
        return out_of_bag_in_words(subject, curve)

    def show_columns(self, number: int) -> None:
        assert self._play is not None
        self.paging.follow(partial(self._play.columns, number), self._list)

    def _list(self, columns: BagColumns) -> None:
        fields = [text_field("Column", columns.names), text_field("Drawn", columns.drawn)]
        if columns.splits is not None:
            fields.append(number_field("Splits on it", columns.splits))
        self.columns.show_items(fields, len(columns.names))
        self.large_title.setText(columns.words)
        self.pages.setCurrentWidget(self.columns)

    def _select(self, drawn: Drawn) -> None:
        play = self._play
        if play is not None and play.draws is not None:
            self._selecting.start(
                partial(play.table_rows, self.slider.value(), drawn), self.select_rows
            )
