"""Which expert a mixture trusts where, and what each one answers."""

from __future__ import annotations

import math
from functools import partial

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.mixture.division import Division
from workbench.model.insight.inside.mixture.gate import (
    MixedRow,
    division_of,
    gate_answers,
    has_gate,
    mixed_row,
)
from workbench.model.insight.inside.one_row import show_value
from workbench.model.insight.inside.plane import PlaneChoice
from workbench.model.insight.inside.subject import Subject
from workbench.ui import theme
from workbench.ui.panels.inside.base import PlanePanel
from workbench.ui.panels.inside.short_table import ShortTable
from workbench.ui.panels.inside.thumbnails import Thumbnails
from workbench.ui.panels.panel import Watch
from workbench.ui.views.plots.answer_map import Stage
from workbench.ui.views.plots.gate_map import GateMap, GatePicture, gate_picture
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import ElidedLabel, column, label, row

NAME_TINT = 0.3
HOW_TO = "Click a dot to work its answer through, or an expert below to select its rows."
ON_A_MAP = (
    "Colour is the expert that the gate trusts most. "
    "At the left are their own answers, faded where not trusted."
)
ON_A_CURVE = "Each band has the colour of the expert that the gate trusts most there."


def _expert_fields(picture: GatePicture, *, with_total: bool) -> list[Field]:
    experts = picture.division.experts
    total = ["Together"] if with_total else []
    blank = [math.nan] * len(total)
    fills = [*(theme.faded(colour, NAME_TINT) for colour in picture.colours), None]
    titles = text_field("Expert", [expert.title for expert in experts] + total)
    return [
        titles._replace(fill=fills.__getitem__),
        number_field(
            "Leads on",
            [expert.share_of_rows for expert in experts] + blank,
            "{:.0%} of rows".format,
            hint="The rows on which it is trusted more than any other",
        ),
        text_field(
            "Trusted most where",
            [expert.territory for expert in experts] + [""] * len(total),
            hint="The one condition that best tells its trust, and its mean trust on either side",
        ),
    ]


def _row_fields(mixed: MixedRow) -> list[Field]:
    answer = mixed.answer
    show = partial(show_value, is_chance=bool(answer.class_name))
    hint = f"The chance of “{answer.class_name}”" if answer.class_name else ""
    return [
        number_field("Trust", [*mixed.trust, 1], "{:.1%}".format, hint="On this row"),
        number_field("× says", [*mixed.says, math.nan], show, hint=hint),
        number_field("= adds", [*mixed.adds, answer.value], show),
    ]


class ExpertsPanel(PlanePanel):
    shows = "which expert the gate trusts where"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.sentence = label("", wrap=True)
        self.map = GateMap("Which expert is trusted where", self)
        self.row_words = ElidedLabel(HOW_TO)
        self.table = ShortTable("Experts", stretch=2)
        self.thumbnails = Thumbnails(self)
        self._division: tuple[Subject, Division] | None = None
        self._dividing = self.background()
        self._picturing = self.background()
        self._mixing = self.background()
        self._division_asked = Watch()
        self._picture_asked = Watch()
        self._row_asked = Watch()
        self.session.rows_selected.connect(self._row_asked.reset)
        self.table.clicked.connect(self._select_rows_of_expert)
        self.table.activated.connect(self._select_rows_of_expert)
        maps = row((self.thumbnails.widget, 1), (self.map, 4))
        self.fill(
            column(self.sentence, (maps, 1), self.note, self.row_words, self.table, spacing=2)
        )

    def draw_subject(self, subject: Subject) -> str | None:
        if not has_gate(subject):
            return f"The rows of this copy of {subject.title} were all of one class."
        if self._division_asked.changed(subject):
            self._dividing.start(lambda: (subject, division_of(subject)), self._take_division)
        if self._division is None or self._division[0] is not subject:
            return "Asking the gate about every row…"
        return super().draw_subject(subject)

    def chosen_columns(self, subject: Subject) -> PlaneChoice | None:
        """Until the user chooses, those along which the gate has something to show."""
        assert self._division is not None
        return super().chosen_columns(subject) or self._division[1].columns

    def draw_stage(self, subject: Subject, stage: Stage) -> str | None:
        assert self._division is not None
        division = self._division[1]
        if not stage.plane.is_curve and not self.thumbnails.grow_towards(len(division.experts)):
            self.invalidate()
            return "Asking each expert…"
        if self._picture_asked.changed(division, stage):
            self._picturing.start(
                lambda: gate_picture(gate_answers(subject, stage.plane.X), stage, division),
                partial(self._show_picture, stage),
            )
        picture = self.map.picture
        if picture is None or picture.division is not division:
            return "Asking each expert…"
        if self._row_asked.changed(picture):
            mix = partial(mixed_row, subject, self.selected_rows())
            self._mixing.start(mix, partial(self._show_table, picture))
        return None

    def _take_division(self, division: tuple[Subject, Division]) -> None:
        self._division = division
        self.invalidate()

    def _show_picture(self, stage: Stage, picture: GatePicture) -> None:
        is_curve = stage.plane.is_curve
        how_to_read = ON_A_CURVE if is_curve else ON_A_MAP
        self.sentence.setText(f"{how_to_read} {picture.division.remark}")
        self.map.show_picture(picture)
        self.thumbnails.widget.setHidden(is_curve)
        if not is_curve:
            self._show_small_maps(stage, picture)
        self.invalidate()

    def _show_small_maps(self, stage: Stage, picture: GatePicture) -> None:
        experts = picture.division.experts
        trust = [f"{expert.mean_trust:.0%}" for expert in experts]
        self.thumbnails.name([expert.title for expert in experts], trust)
        for position, thumbnail in enumerate(self.thumbnails.shown):
            thumbnail.show(stage, picture.experts[position], colour=picture.colours[position])
            thumbnail.share.setToolTip("Its mean share of the trust")

    def _show_table(self, picture: GatePicture, mixed: MixedRow | None) -> None:
        fields = _expert_fields(picture, with_total=mixed is not None)
        count = len(picture.experts)
        if mixed is not None:
            fields += _row_fields(mixed)
            count += 1
        self.row_words.setText(mixed.answer.words if mixed else HOW_TO)
        self.table.show_lines(fields, count)

    def _select_rows_of_expert(self) -> None:
        assert self.map.picture is not None
        experts = self.map.picture.division.experts
        position = self.table.current
        if position is not None and position < len(experts):
            self.select_rows(experts[position].rows)
