"""A slice through the inputs: one or two of the table's columns vary, and the others are held."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.model.insight.inside.text_axis import TextAxis
from workbench.model.insight.placing import lay_out, map_on_axes
from workbench.model.insight.rates import highest_shown
from workbench.model.insight.row_map import Axis, RowMap
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.encoders.category import CategoryEncoder
from workbench.runtime.encoders.encoder import Encoder, Feature
from workbench.runtime.encoders.measure import MeasureEncoder
from workbench.runtime.encoders.text import TextEncoder, text_label
from workbench.runtime.errors import counted
from workbench.runtime.pipeline import feature_spans, fill_pairs, paired_names

MAP_CELLS = 110  # along each axis
CURVE_CELLS = 400
FEWEST_CELLS = 30
MOST_VALUES = 6_000_000  # in the matrix, so a very wide table gets a coarser map
MARGIN = 0.05  # of the rows' range
MOST_LANES = 12  # the rarer categories share one more
ROWS_FOR_TYPICAL = 5_000
GAP_TEXT = "(gap)"


@dataclass(frozen=True, eq=False, kw_only=True)
class Side:
    """One direction of a plane, cut into equal cells."""

    axis: Axis  # the rows' places
    low: float
    high: float
    values: Array  # what the cells stand for, as the encoder takes them, or a text's scores
    value_of_cell: Array  # positions in `values`

    @property
    def middles(self) -> Array:
        return _middles(self.low, self.high, len(self.value_of_cell))


@dataclass(frozen=True, eq=False, kw_only=True)
class Plane:
    """Ask any model about `X`, and give the answer to `surface_of`, or its parts to `on_cells`."""

    problem: Problem
    columns: tuple[str, ...]  # across, and up unless the target goes up
    across: Side
    up: Side
    X: Array  # a row of the dataset's features for each distinct point
    held: dict[str, str]  # each other column's value, as text
    held_row: int | None  # the table row that those are from, unless they are typical ones

    @property
    def is_curve(self) -> bool:
        """A number against one column. Classes against one column are shaded in stripes."""
        return len(self.columns) == 1 and not self.problem.data.n_classes

    @property
    def input_names(self) -> list[str]:
        return self.problem.input_names

    @property
    def target_name(self) -> str:
        return self.problem.learned_name

    @property
    def area(self) -> tuple[float, float, float, float]:
        """Left, bottom, width and height."""
        width = self.across.high - self.across.low
        height = self.up.high - self.up.low
        return self.across.low, self.up.low, width, height

    @cached_property
    def row_map(self) -> RowMap:
        """Every dataset row, in order, grouped by its target."""
        return map_on_axes(self.problem, self.across.axis, self.up.axis)

    def on_cells(self, values: Array) -> Array:
        """From an entry for each row of `X`, to one for each cell: across × up × the rest."""
        shape = (len(self.across.values), len(self.up.values), *values.shape[1:])
        return values.reshape(shape)[np.ix_(self.across.value_of_cell, self.up.value_of_cell)]

    def along(self, values: Array) -> Array:
        """For one column: from an entry for each row of `X`, to one for each cell across."""
        return values[self.across.value_of_cell]

    def held_in_words(self) -> str:
        """Empty if there are no other columns."""
        if not self.held:
            return ""
        others = counted(len(self.held), "other column")
        if self.held_row is None:
            return f"{others} held at the median or commonest value."
        return f"{others} held as in row {self.held_row + 1:,}."


def _middles(low: float, high: float, cells: int) -> Array:
    return low + (np.arange(cells) + 0.5) / cells * (high - low)


def _extent(axis: Axis, step: float) -> tuple[float, float]:
    low = float(axis.values.min())
    high = float(axis.values.max())
    margin = max((high - low) * MARGIN, step / 5) or 0.5
    return low - margin, high + margin


def _nearest(places: Array, points: Array) -> Array:
    return np.abs(points[:, None] - places).argmin(axis=1)


def _measure_side(feature: Feature, values: Array, cells: int, seed: int) -> Side:
    lanes = lay_out(feature, values, seed=seed)
    low, high = _extent(lanes.axis, lanes.step)
    middles = _middles(low, high, cells)
    asked = lanes.distinct[_nearest(lanes.distinct, middles)] if lanes.step else middles.copy()
    if lanes.gap_place is not None:
        lowest = lanes.distinct[0] if len(lanes.distinct) else np.inf
        asked[middles < (lanes.gap_place + lowest) / 2] = np.nan
    distinct, value_of_cell = np.unique(asked, return_inverse=True)
    return Side(axis=lanes.axis, low=low, high=high, values=distinct, value_of_cell=value_of_cell)


def _label(encoder: Encoder, value: float | str) -> str:
    if isinstance(value, str):
        return text_label(value) or GAP_TEXT
    if isinstance(encoder, CategoryEncoder):
        return encoder.levels[int(value)] if value >= 0 else GAP_TEXT
    assert isinstance(encoder, MeasureEncoder)
    return GAP_TEXT if np.isnan(value) else encoder.show(value)


def _commonest_first(values: Array) -> Array:
    return pd.Series(values, dtype=values.dtype).value_counts().index.to_numpy(dtype=values.dtype)


def _category_side(encoder: Encoder, values: Array, cells: int, seed: int) -> Side:
    """The lane that the rare categories share is answered as the commonest of them."""
    all_levels = _commonest_first(values)
    levels = all_levels[: MOST_LANES + 1]
    labels = [_label(encoder, level) for level in levels]
    if len(all_levels) > len(levels):
        labels[-1] = f"others, as {labels[-1]}"
    places = pd.Index(levels).get_indexer(pd.Index(values))
    places[places < 0] = MOST_LANES
    lanes = lay_out(Feature(encoder.name, levels=tuple(labels)), places, seed=seed)
    low, high = _extent(lanes.axis, step=1)
    value_of_cell = _nearest(np.arange(len(levels)), _middles(low, high, cells))
    return Side(axis=lanes.axis, low=low, high=high, values=levels, value_of_cell=value_of_cell)


def _column_side(problem: Problem, encoder: Encoder, cells: int, seed: int) -> Side:
    if isinstance(encoder, TextEncoder):
        axis = TextAxis(problem, encoder)
        return _measure_side(axis.feature, axis.places, cells, seed)
    values = problem.input_values(encoder, problem.rows)
    if not isinstance(encoder, MeasureEncoder):
        return _category_side(encoder, values, cells, seed)
    is_date = any(feature.is_date for feature in encoder.features)
    return _measure_side(Feature(encoder.name, is_date=is_date), values, cells, seed)


def _target_side(problem: Problem) -> Side:
    """Nothing that a model reads varies along it."""
    name = problem.learned_name
    y = problem.data.fit_y
    axis = Axis(name, y)
    if problem.data.n_classes:
        axis = lay_out(Feature(name, levels=tuple(problem.class_names)), y, seed=1).axis
    top = highest_shown(problem.data)
    if top < y.max():
        axis = Axis(f"{name} (higher ones at the top)", np.minimum(y, top))
    low, high = _extent(axis, step=0)
    cells = np.zeros(MAP_CELLS, dtype=int)
    return Side(axis=axis, low=low, high=high, values=np.zeros(1), value_of_cell=cells)


def _median(values: Array, weights: Array) -> Array:
    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        return values[:1]
    ordered = known[np.argsort(values[known])]
    weight_so_far = np.cumsum(weights[ordered])
    middle = np.searchsorted(weight_so_far, weight_so_far[-1] / 2, side="right")
    return values[ordered[[middle]]]


def _typical(problem: Problem, encoder: Encoder) -> Array:
    """One value, which some row really has. Rows count as they do in training."""
    sample = slice(None, None, 1 + len(problem.rows) // ROWS_FOR_TYPICAL)
    values = problem.input_values(encoder, problem.rows[sample])
    if isinstance(encoder, TextEncoder):
        return encoder.sweep(values, points=1).values
    fit_weights = problem.data.fit_weights
    weights = np.ones(len(values)) if fit_weights is None else fit_weights[sample]
    if isinstance(encoder, MeasureEncoder):
        return _median(values, weights)
    totals = pd.Series(weights).groupby(values, sort=False).transform("sum")
    return values[[totals.fillna(0).argmax()]]


class PlaneChoice(NamedTuple):
    across: str  # an input's name
    up: str | None  # another's, or None for the target
    held_row: int | None = None  # a table row, or None for typical values


def plane_of(problem: Problem, choice: PlaneChoice) -> Plane:
    """The points go through the final model's own encoders, as new rows would."""
    encoders = {encoder.name: encoder for encoder in problem.inputs}
    width = len(problem.data.features)
    if choice.up in (None, choice.across):
        across = _column_side(problem, encoders[choice.across], CURVE_CELLS, seed=0)
        up = _target_side(problem)
        varied = {choice.across: across.values}
    else:
        assert choice.up is not None
        cells = int(np.clip(np.sqrt(MOST_VALUES / width), FEWEST_CELLS, MAP_CELLS))
        across = _column_side(problem, encoders[choice.across], cells, seed=0)
        up = _column_side(problem, encoders[choice.up], cells, seed=1)
        varied = {choice.across: across.values, choice.up: up.values}

    X = np.empty((len(across.values), len(up.values), width))
    held = {}
    paired = paired_names(problem.inputs)
    paired_values = {}
    for name, span in feature_spans(problem.inputs).items():
        encoder = encoders[name]
        if name in varied:
            values = varied[name]
        elif choice.held_row is None:
            values = _typical(problem, encoder)
        else:
            values = problem.input_values(encoder, np.array([choice.held_row]))
        if name not in varied:
            held[name] = _label(encoder, values[0])
        if name in varied and isinstance(encoder, TextEncoder):
            features = TextAxis(problem, encoder).features_at(values)
        else:
            features = np.column_stack(encoder.encode(values))
        X[:, :, span] = features[:, None, :] if name == choice.across else features
        if name in paired:
            laid = values[:, None] if name == choice.across else values
            paired_values[name] = np.broadcast_to(laid, X.shape[:2]).ravel()
    points = X.reshape(-1, width)
    fill_pairs(points, problem.inputs, paired_values)
    return Plane(
        problem=problem,
        columns=tuple(varied),
        across=across,
        up=up,
        X=points,
        held=held,
        held_row=choice.held_row,
    )
