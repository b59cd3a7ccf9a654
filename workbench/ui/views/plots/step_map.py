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
            self.show_stage(picture.stage, look, afresh=True)
        assert self.dots is not None
        self.title = picture.title
        self.dots.cloud = picture.cloud
        self.show_look(look)
        self.show_shade(picture.shade)
        for name, heights, colour, width in picture.strokes:
            self.show_curve(heights, name=name, colour=colour, width=width)

    def show_cloud(self, cloud: Cloud, look: Look | None = None) -> None:
        super().show_cloud(cloud if self.picture is None else self.picture.cloud, look)

    def show_keys(self) -> None:
        """The last is always kept, since it may be of no class: the rows that are out of bag."""
        keys = [] if self.dots is None else self.dots.cloud.named_colours()
        for name, colour in keys[:-1][:MOST_KEYS] + keys[-1:]:
            self.colour_key(name, colour)

    def describe(self, x: float, y: float) -> str:
        if self.picture is None or self.picture.shades_an_answer:
            return super().describe(x, y)
        return RowPlot.describe(self, x, y)
