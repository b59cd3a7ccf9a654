"""The two pictures of a step, which are prepared off the GUI thread."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.model.insight.inside.playing.step import Play, PlayedStep
from workbench.runtime.answer import Answer, Array
from workbench.ui import theme
from workbench.ui.views.plots.answer_map import Stage
from workbench.ui.views.plots.cloud import Cloud
from workbench.ui.views.plots.step_map import Picture, Stroke

AT_DOTS_COLOUR = theme.SERIES[2]
THICK = 2.5
MEDIUM = 1.5
THIN = 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """All that changes with the slider. One job prepares it, so that the parts agree."""

    step: PlayedStep
    own: Picture
    so_far: Picture


def rows_alone(stage: Stage, title: str) -> Picture:
    return Picture(
        title=title, stage=stage, cloud=stage.cloud, look=stage.look, sparse_look=stage.sparse_look
    )


def _at_dots(heights: Array | None) -> tuple[Stroke, ...]:
    if heights is None:
        return ()
    return (Stroke("its mean for the dots there", heights, AT_DOTS_COLOUR, THICK),)


class Painter:
    """`dot_colours` are for the groups of a step's rows, and also shade its own answer.

    If `adds_up`, that answer is only a change to the fit so far.
    """

    def __init__(
        self, play: Play, stage: Stage, *, dot_colours: Sequence[str], adds_up: bool
    ) -> None:
        self.play = play
        self._stage = stage
        self._own_stage = stage if play.step_plane is play.plane else Stage(play.step_plane)
        self._dot_colours = dot_colours
        self._adds_up = adds_up

    def frame(self, number: int, selected: int | None) -> Frame:
        step = self.play.step(number, selected)
        return Frame(step=step, own=self._own(step), so_far=self._so_far(step))

    def _stroke(self, name: str, answer: Answer, colour: str, width: float) -> Stroke:
        return Stroke(name, self.play.plane.along(answer.predictions), colour, width)

    def _own(self, step: PlayedStep) -> Picture:
        cloud = Cloud(step.rows)
        cloud.colours = self._dot_colours
        picture = Picture(
            title=step.title,
            stage=self._own_stage,
            cloud=cloud,
            look=replace(cloud.look(step.dot_areas), weight=None),  # an area is no row weight
            sparse_look=cloud.sparse_look(),
            shades_an_answer=not self._adds_up,
        )
        if step.alone is None:
            return picture
        if self.play.plane.is_curve:
            name = "this round's tree" if self._adds_up else "this bag's answer"
            stroke = self._stroke(name, step.alone, theme.colours.text, MEDIUM)
            return replace(picture, strokes=(stroke, *_at_dots(step.alone_at_dots)))
        colours = None if step.alone.labels is None else self._dot_colours
        return replace(picture, shade=self._stage.shade(step.alone, colours))

    def _so_far(self, step: PlayedStep) -> Picture:
        picture = rows_alone(self._stage, step.so_far_title)
        if not self.play.plane.is_curve:
            return replace(picture, shade=self._stage.shade(step.so_far))
        so_far = self._stroke("so far", step.so_far, theme.colours.accent, THICK)
        strokes = (so_far, *_at_dots(step.so_far_at_dots))
        if self._adds_up or step.alone is None:
            return replace(picture, strokes=strokes)
        alone = self._stroke("this bag's answer", step.alone, theme.colours.text, THIN)
        return replace(picture, strokes=(alone, *strokes))
