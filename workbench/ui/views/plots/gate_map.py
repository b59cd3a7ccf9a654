"""A gate's trust over a plane, and each expert's answers, faded where it is not trusted."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF

from workbench.model.insight.inside.mixture.division import Division, GateAnswers
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.views.host import RowPlotHost
from workbench.ui.views.plots.answer_map import AnswerMap, Shade, Stage
from workbench.ui.views.plots.cloud import Cloud
from workbench.ui.views.plots.row_plot import RowPlot

TRUST_OPACITY = 0.6  # of a shade's usual one, since the dots have the same colours
FAINTEST_EXPERT = 0.2  # of its usual opacity, where it has no trust at all
MOST_CLASS_COLOURS = 4  # with more classes, the experts' colours cannot all differ from them


@dataclass(frozen=True, eq=False, kw_only=True)
class GatePicture:
    title: str
    division: Division
    colours: list[str]  # one for each expert, as is `experts`
    stage: Stage  # its rows have the colour of their most trusted expert
    trust: Shade
    experts: list[Shade]
    mixed: Array | None  # the mixture's own curve, where the plane is one


def _expert_colours(count: int, n_classes: int) -> list[str]:
    first = min(n_classes, MOST_CLASS_COLOURS)
    return [theme.series_colour(first + position).name() for position in range(count)]


def _by_leader(stage: Stage, division: Division, colours: list[str]) -> Stage:
    titles = [expert.title for expert in division.experts]
    row_map = replace(
        stage.cloud.map, group=division.leaders, group_names=titles, groups_are_ordered=False
    )
    regrouped = copy(stage)
    regrouped.cloud = Cloud(row_map)
    regrouped.cloud.colours = colours
    regrouped.look = regrouped.cloud.look()
    return regrouped


def _faded(shade: Shade, kept: Array | float) -> Shade:
    picture = shade.picture.copy()
    picture[:, :, 3] = picture[:, :, 3] * kept
    return replace(shade, picture=picture)


def gate_picture(answers: GateAnswers, stage: Stage, division: Division) -> GatePicture:
    """For the background."""
    plane = stage.plane
    mixture = answers.mixture
    n_classes = 0 if mixture.labels is None else mixture.values.shape[1]
    colours = _expert_colours(len(answers.experts), n_classes)
    trust = answers.trust.values
    against_leader = trust / trust.max(axis=1, keepdims=True)
    kept = FAINTEST_EXPERT + (1 - FAINTEST_EXPERT) * against_leader
    experts = [
        _faded(stage.shade(answer), plane.on_cells(kept[:, position]))
        for position, answer in enumerate(answers.experts)
    ]
    return GatePicture(
        title=f"Which expert {answers.title} trusts where",
        division=division,
        colours=colours,
        stage=_by_leader(stage, division, colours),
        trust=_faded(stage.shade(answers.trust, colours), TRUST_OPACITY),
        experts=experts,
        mixed=plane.along(mixture.predictions) if plane.is_curve else None,
    )


class GateMap(AnswerMap):
    def __init__(self, name: str, host: RowPlotHost) -> None:
        super().__init__(name, host)
        self.picture: GatePicture | None = None

    def show_picture(self, picture: GatePicture) -> None:
        self.picture = picture
        self.show_stage(picture.stage)
        self.title = picture.title
        if picture.mixed is None:
            self.show_shade(picture.trust)
            return
        self.show_regions(picture.trust.picture, QRectF(*picture.stage.plane.area))
        self.show_curve(picture.mixed, name="The mixture", colour=theme.colours.text, width=4)
        for position, expert in enumerate(picture.division.experts):
            heights = picture.experts[position].surface.curve
            self.show_curve(heights, name=expert.title, colour=picture.colours[position], width=2)

    def show_keys(self) -> None:
        """Where there are curves, they have the keys."""
        if self.picture is not None and self.picture.mixed is None:
            super().show_keys()

    def describe(self, x: float, y: float) -> str:
        if self.picture is None:
            return ""
        plane = self.picture.stage.plane
        across = np.abs(plane.across.middles - x).argmin()
        up = np.abs(plane.up.middles - y).argmin()
        trust = plane.on_cells(self.picture.trust.surface.answer.values)[across, up]
        experts = zip(self.picture.division.experts, trust, strict=True)
        shares = [f"{expert.title}: {share:.0%} of the trust here" for expert, share in experts]
        return "\n".join([*shares, RowPlot.describe(self, x, y)])
