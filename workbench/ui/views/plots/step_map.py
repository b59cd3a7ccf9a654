"""A map whose dots change from one step of an ensemble to the next, as well as its shading."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from workbench.runtime.answer import Array
from workbench.ui.views.plots.answer_map import AnswerMap, Shade, Stage
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import MOST_KEYS, RowPlot


class Stroke(NamedTuple):
    name: str
    heights: Array
    colour: str
    width: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Picture:
    title: str
    stage: Stage
    cloud: Cloud  # the stage's rows, or some of them, perhaps moved or coloured otherwise
    look: Look
    sparse_look: Look
    shade: Shade | None = None
    shades_an_answer: bool = True  # and not only a change to one
    strokes: tuple[Stroke, ...] = ()

    @property
    def setting(self) -> tuple[object, ...]:
        """What the axes and the legend are drawn from."""
        names = [stroke.name for stroke in self.strokes]
        return self.stage, list(self.cloud.map.group_names), len(self.cloud.x), names


class StepMap(AnswerMap):
    picture: Picture | None = None

    def show_picture(self, picture: Picture) -> None:
        before = self.picture
        self.picture = picture
        look = picture.sparse_look if self._is_small else picture.look
        if before is None or before.setting != picture.setting:
            self._set_up(picture, look, keeps_zoom=picture.stage is self.stage)
        assert self.dots is not None
        self.title = picture.title
        self.dots.cloud = picture.cloud
        self.show_look(look)
        self.show_shade(picture.shade)
        for name, heights, colour, width in picture.strokes:
            self.show_curve(heights, name=name, colour=colour, width=width)

    def _set_up(self, picture: Picture, look: Look, *, keeps_zoom: bool) -> None:
        zoom = self.box.viewRect()
        self.show_stage(picture.stage, look, afresh=True)
        if keeps_zoom:
            self.box.setRange(zoom, padding=0)
        assert self.dots is not None
        self.dots.cloud = picture.cloud
        self._ring_selection()
        keys = picture.cloud.named_colours()
        self.legend.clear()
        self.legend.hide()
        if not self._is_small:
            # The last is kept, since it may be of no class: the rows that are out of bag.
            for name, colour in keys[:-1][:MOST_KEYS] + keys[-1:]:
                self.colour_key(name, colour)

    def describe(self, x: float, y: float) -> str:
        if self.picture is None or self.picture.shades_an_answer:
            return super().describe(x, y)
        return RowPlot.describe(self, x, y)
