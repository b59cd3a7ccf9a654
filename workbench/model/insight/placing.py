"""Placing a problem's rows on a plane: by two of its features, or by a projection of them all."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.evaluation.dataset import Dataset
from workbench.evaluation.diagnostics import projection
from workbench.model.insight.rates import rate_edges
from workbench.model.insight.row_map import Axis, RowMap
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature

PROJECTION = -1  # in place of a feature's position
TARGET_BANDS = 8  # a number is coloured in that many bands, of equally many rows
FEW_VALUES = 25
JITTER = 0.3  # of the step between neighbouring values
# Samples of these sizes keep the choices quick on a large table.
ROWS_FOR_VALUES = 20_000
ROWS_FOR_BANDS = 5_000
ROWS_FOR_RANKING = 2_000
FEATURES_FOR_RANKING = 200


def _step_between(distinct: Array, *, is_category: bool) -> float:
    """0 where the values are so many that they need no shaking apart."""
    is_discrete = is_category or len(distinct) <= FEW_VALUES
    return float(np.diff(distinct).min()) if is_discrete and len(distinct) > 1 else 0.0


def _lane_for_gaps(distinct: Array, step: float) -> float:
    if not len(distinct):
        return 0.0
    distance = step or np.ptp(distinct) / 12 or 1
    return distinct[0] - distance


class Lanes(NamedTuple):
    """An axis, and what stands where along it."""

    axis: Axis
    distinct: Array  # the values, rising; of a large table, those of a sample
    step: float  # between them, if they are few; else 0
    gap_place: float | None  # None without gaps


def lay_out(feature: Feature, values: Array, *, seed: int) -> Lanes:
    """Rows that share a value are shaken apart, and gaps stand in a lane of their own."""
    values = values.astype(float)
    gaps = np.isnan(values)
    distinct = np.unique(values[~gaps][:ROWS_FOR_VALUES])
    step = _step_between(distinct, is_category=bool(feature.levels))
    lane = _lane_for_gaps(distinct, step)
    values[gaps] = lane
    values += step * np.random.default_rng(seed).uniform(-JITTER, JITTER, len(values))
    gap_place = lane if gaps.any() else None
    if feature.levels is None:
        title = f"{feature.name} (gaps lowest)" if gaps.any() else feature.name
        return Lanes(Axis(title, values, is_date=feature.is_date), distinct, step, gap_place)
    ticks: list[tuple[float, str]] = list(enumerate(feature.levels[:FEW_VALUES]))
    if gaps.any():
        ticks.append((lane, "(gap)"))
    return Lanes(Axis(feature.name, values, ticks=ticks), distinct, step, gap_place)


def axes_for(data: Dataset, across: int, up: int) -> tuple[Axis, Axis]:
    """Each is a feature's position, or `PROJECTION`."""
    components = projection(data.X) if PROJECTION in (across, up) else np.empty((0, 2))

    def axis(position: int, component: int) -> Axis:
        if position == PROJECTION:
            return Axis(f"Projection {component + 1}", components[:, component])
        return lay_out(data.features[position], data.X[:, position], seed=position).axis

    return axis(across, component=0), axis(up, component=1)


def _centred_ranks(values: Array) -> Array:
    return values.argsort().argsort() / len(values) - 0.5


def telling_features(data: Dataset) -> tuple[int, int]:
    """Two features with many values that go with the target; else the projection."""
    width = data.X.shape[1]
    if width <= 2:
        return 0, width - 1
    step = 1 + len(data.y) // ROWS_FOR_RANKING
    X = data.X[::step, :FEATURES_FOR_RANKING]
    y = data.fit_y[::step]
    ranks = {
        position: _centred_ranks(values)
        for position, values in enumerate(X.T)
        if data.features[position].levels is None and len(np.unique(values)) > FEW_VALUES / 2
    }
    if len(ranks) < 2:
        return PROJECTION, PROJECTION
    targets = np.eye(data.n_classes)[y] if data.n_classes else y[:, None]
    centred_targets = targets - targets.mean(axis=0)

    def strength(position: int) -> float:
        return float(np.abs(ranks[position] @ centred_targets).sum())

    first = max(ranks, key=strength)

    def novel_strength(position: int) -> float:
        """Two features that say the same would draw a line, not a map."""
        rank_correlation = 12 * np.mean(ranks[position] * ranks[first])
        return strength(position) * (1 - rank_correlation**2)

    others = [position for position in ranks if position != first]
    return first, max(others, key=novel_strength)


def target_groups(data: Dataset, values: Array) -> Array:
    """The group of each class position or number, on the scale that blocks learn."""
    if data.n_classes:
        return values
    sample = data.fit_y[:: 1 + len(data.y) // ROWS_FOR_BANDS]
    edges = np.quantile(sample, np.arange(1, TARGET_BANDS) / TARGET_BANDS)
    if data.exposure is not None and np.median(sample) == 0:
        edges = rate_edges(data, TARGET_BANDS)
    return np.searchsorted(edges, values)


def map_by_target(problem: Problem, across: int, up: int) -> RowMap:
    """Every dataset row, grouped by its class or by the band of its number."""
    return map_on_axes(problem, *axes_for(problem.data, across, up))


def map_on_axes(problem: Problem, across: Axis, up: Axis) -> RowMap:
    data = problem.data
    names = problem.class_names
    if not data.n_classes:
        names = [""] * TARGET_BANDS
        names[0] = f"low {problem.learned_name}"
        names[-1] = f"high {problem.learned_name}"
    return RowMap(
        across=across,
        up=up,
        rows=problem.rows,
        group=target_groups(data, data.fit_y),
        group_names=names,
        groups_are_ordered=not data.n_classes,
    )
