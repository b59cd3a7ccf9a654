"""A model's answers over a plane, ready to be shaded."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.model.insight.inside.plane import Plane
from workbench.model.insight.placing import target_groups
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.figures import show_number

NO_LINES = np.empty((0, 2))
NUMBER_STRENGTH = 0.7


@dataclass(frozen=True, eq=False, kw_only=True)
class Surface:
    plane: Plane
    answer: Answer  # for each row of `plane.X`
    groups: Array  # across × up: the class, or ABSTAIN, or the band of the number
    strength: Array  # across × up, from 0 to 1: how far the class leads the next
    boundary: Array  # between classes, as (x, y) points of which each pair is a line

    @property
    def curve(self) -> Array:
        """The number at each of `plane.across.middles`, where the plane is a curve."""
        return self.plane.along(self.answer.predictions)

    def in_words(self, x: float, y: float) -> str:
        """The answer at a place."""
        plane = self.plane
        across = np.abs(plane.across.middles - x).argmin()
        up = np.abs(plane.up.middles - y).argmin()
        prediction = plane.on_cells(self.answer.predictions)[across, up]
        if self.answer.labels is None:
            return f"Predicts {show_number(prediction)}"
        if prediction == ABSTAIN:
            return "Gives no answer"
        chance = plane.on_cells(self.answer.values[:, prediction])[across, up]
        return f"Answers {plane.problem.class_names[prediction]} ({chance:.0%})"


def _lead(answer: Answer) -> Array:
    rows = np.arange(len(answer.values))
    rivals = answer.values.copy()
    rivals[rows, answer.predictions] = 0
    return np.clip(answer.values[rows, answer.predictions] - rivals.max(axis=1), 0, 1)


def _crossings(groups: Array, lead: Array) -> Array:
    """How far from each cell to the next along the first axis the class changes. Else NaN."""
    before = lead[:-1]
    after = lead[1:]
    # Where both lead, the boundary is where the leads would run out.
    shares = np.divide(
        before, before + after, out=np.full(before.shape, 0.5), where=before * after > 0
    )
    return np.where(groups[:-1] != groups[1:], shares, np.nan)


def _boundary(plane: Plane, groups: Array, lead: Array) -> Array:
    """Marching squares for any number of classes: a square's crossings meet at their mean."""
    runs = _crossings(groups, lead)
    rises = _crossings(groups.T, lead.T).T
    has_run = ~np.isnan(runs)
    has_rise = ~np.isnan(rises)
    # Few squares are crossed, and the others would take most of the time.
    across, up = np.nonzero(has_run[:, :-1] | has_run[:, 1:] | has_rise[:-1] | has_rise[1:])
    edges = [
        np.column_stack([across + runs[across, up], up]),
        np.column_stack([across + runs[across, up + 1], up + 1]),
        np.column_stack([across, up + rises[across, up]]),
        np.column_stack([across + 1, up + rises[across + 1, up]]),
    ]
    points = np.stack(edges, axis=1)
    is_crossed = ~np.isnan(points).any(axis=2, keepdims=True)
    counts = is_crossed.sum(axis=1, keepdims=True)
    centres = np.where(is_crossed, points, 0).sum(axis=1, keepdims=True) / counts
    lines = np.stack(np.broadcast_arrays(points, centres), axis=2)[is_crossed[:, :, 0]]
    left, bottom, width, height = plane.area
    return (lines.reshape(-1, 2) + 0.5) / groups.shape * (width, height) + (left, bottom)


def surface_of(plane: Plane, answer: Answer) -> Surface:
    """`answer` is for `plane.X`. Its classes may be any groups, such as a gate's experts."""
    if answer.labels is None:
        groups = plane.on_cells(target_groups(plane.problem.data, answer.predictions))
        strength = np.full(groups.shape, NUMBER_STRENGTH)
        boundary = NO_LINES
    else:
        groups = plane.on_cells(answer.labels)
        strength = plane.on_cells(_lead(answer))
        boundary = _boundary(plane, groups, strength)
    return Surface(plane=plane, answer=answer, groups=groups, strength=strength, boundary=boundary)
