"""Placing the rows on a plane."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.evaluation.dataset import Dataset
from workbench.evaluation.diagnostics import projection
from workbench.runtime.answer import Array

PROJECTION = -1
FEW_VALUES = 25


class Axis(NamedTuple):
    title: str
    values: Array
    ticks: list[tuple[float, str]] | None = None
    is_date: bool = False


def _column_axis(data: Dataset, column: int) -> Axis:
    """Rows that share a value are shaken apart, and gaps stand in a lane of their own."""
    feature, values = data.features[column], data.X[:, column].copy()
    gaps = np.isnan(values)
    distinct = np.unique(values[~gaps][:20_000])
    step = (
        float(np.diff(distinct).min())
        if 1 < len(distinct) <= FEW_VALUES or (feature.levels and len(distinct) > 1)
        else 0
    )
    lane = distinct[0] - (step or np.ptp(distinct) / 12 or 1) if len(distinct) else 0.0
    values[gaps] = lane
    values += np.random.default_rng(column).uniform(-0.3, 0.3, len(values)) * step
    if feature.levels is None:
        return Axis(
            feature.name + (" (gaps lowest)" if gaps.any() else ""), values, None, feature.is_date
        )
    return Axis(
        feature.name,
        values,
        [*enumerate(feature.levels[:FEW_VALUES]), *[(lane, "(gap)")] * bool(gaps.any())],
    )


def axes_for(data: Dataset, across: int, up: int) -> tuple[Axis, Axis]:
    projected = projection(data.X) if PROJECTION in (across, up) else np.empty((0, 2))
    first, second = (
        Axis(f"Projection {at + 1}", projected[:, at])
        if column == PROJECTION
        else _column_axis(data, column)
        for at, column in enumerate((across, up))
    )
    return first, second


def telling_columns(data: Dataset) -> tuple[int, int]:
    """Two columns with many values that go with the target; else the projection."""
    if data.X.shape[1] <= 2:
        return 0, data.X.shape[1] - 1
    step = 1 + len(data.y) // 2_000
    X, y = data.X[::step, :200], data.y[::step]
    targets = np.eye(data.n_classes)[y] if data.n_classes else y[:, None]
    ranks = {
        column: values.argsort().argsort() / len(values) - 0.5
        for column, values in enumerate(X.T)
        if data.features[column].levels is None and len(np.unique(values)) > FEW_VALUES / 2
    }
    if len(ranks) < 2:
        return PROJECTION, PROJECTION
    strength = {
        column: float(np.abs(each @ (targets - targets.mean(axis=0))).sum())
        for column, each in ranks.items()
    }
    first = max(strength, key=strength.__getitem__)
    # Two columns that say the same would draw a line, not a map.
    novelty = {
        column: 1 - (12 * np.mean(each * ranks[first])) ** 2
        for column, each in ranks.items()
        if column != first
    }
    return first, max(novelty, key=lambda column: strength[column] * novelty[column])


def inside(loop: Array, x: Array, y: Array) -> Array:
    """The points within a closed loop of (x, y) corners: those from which a ray crosses it an odd number of times."""
    near = np.flatnonzero(
        (x >= loop[:, 0].min())
        & (x <= loop[:, 0].max())
        & (y >= loop[:, 1].min())
        & (y <= loop[:, 1].max())
    )
    x, y, odd = x[near], y[near], np.zeros(len(near), dtype=bool)
    for (x0, y0), (x1, y1) in zip(loop, np.roll(loop, 1, axis=0), strict=True):
        if y0 != y1:
            odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return near[odd]
