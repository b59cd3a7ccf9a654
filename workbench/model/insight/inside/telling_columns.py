"""The columns that a plane opens on."""

from __future__ import annotations

import numpy as np
import pandas as pd

from workbench.model.insight.inside.plane import Plane, PlaneChoice, plane_of
from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.inside.text_axis import TextAxis
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.encoders.measure import MeasureEncoder
from workbench.runtime.encoders.text import TextEncoder

ROWS_FOR_RANKING = 3_000
COLUMNS_FOR_RANKING = 300
BINS = 8
# A few lanes make a duller map than a range of numbers, so they must tell more to be chosen.
LANES_DISCOUNT = 0.3
ORDERED = (MeasureEncoder, TextEncoder)


def _places(problem: Problem, encoder: Encoder, rows: Array) -> Array:
    """Of some dataset rows, along the column's side of a map."""
    if isinstance(encoder, TextEncoder):
        return TextAxis(problem, encoder).places[rows]
    return problem.input_values(encoder, problem.rows[rows])


def _bins(encoder: Encoder, values: Array) -> Array:
    """Each row's bin, counted from 0. Gaps have their own."""
    if isinstance(encoder, ORDERED):
        values = np.ceil(pd.Series(values).rank(pct=True).to_numpy() * BINS)
    return pd.factorize(values, use_na_sentinel=False)[0]


def _bin_means(bins: Array, targets: Array) -> Array:
    sums = np.column_stack([np.bincount(bins, weights=target) for target in targets.T])
    return (sums / np.bincount(bins)[:, None])[bins]


def _explained(bins: Array, targets: Array) -> float:
    """The share of the variance that the bins explain, beyond what as many would by chance."""
    total = float((targets**2).sum()) or 1.0
    by_chance = bins.max() / max(1, len(bins) - 1)
    return float((_bin_means(bins, targets) ** 2).sum()) / total - by_chance


def telling_columns(problem: Problem) -> PlaneChoice:
    """The column that says most about the target, and for classes the one that adds most to it."""
    data = problem.data
    names = problem.input_names
    if data.n_classes and len(names) == 2:
        return PlaneChoice(names[0], names[1])
    sample = np.random.default_rng(0).permutation(len(data.y))[:ROWS_FOR_RANKING]
    y = data.fit_y[sample]
    targets = np.eye(data.n_classes)[y] if data.n_classes else y[:, None]
    targets = targets - targets.mean(axis=0)
    bins = {}
    appeal = {}
    for encoder in problem.inputs[:COLUMNS_FOR_RANKING]:
        values = _places(problem, encoder, sample)
        is_range = isinstance(encoder, ORDERED) and len(np.unique(values)) > 2 * BINS
        bins[encoder.name] = _bins(encoder, values)
        appeal[encoder.name] = 1 if is_range else LANES_DISCOUNT

    def best(targets: Array) -> str:
        return max(bins, key=lambda name: appeal[name] * _explained(bins[name], targets))

    across = best(targets)
    unexplained = targets - _bin_means(bins.pop(across), targets)
    return PlaneChoice(across, best(unexplained) if data.n_classes and bins else None)


def plane_for(subject: Subject, choice: PlaneChoice | None, held_row: int | None) -> Plane:
    """Over the chosen columns, or else the most telling ones."""
    choice = choice or telling_columns(subject.problem)
    return plane_of(subject.problem, choice._replace(held_row=held_row))
