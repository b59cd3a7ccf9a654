"""The conditions that best tell where a gate trusts an expert."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from workbench.model.insight.conditions import Condition
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature

STEPS = 20  # a number is tried at so many quantiles


class Territory(NamedTuple):
    condition: Condition
    contrast: float  # the variance of trust that it explains
    inside: float  # the mean trust on the rows that pass
    outside: float


class _Candidate(NamedTuple):
    contrast: float  # 0 unless trust is higher inside
    condition: Condition


def _contrast(excess: float, inside: int, rows: int) -> float:
    """`excess` is the sum of the trust above its mean, on the rows inside."""
    if excess <= 0 or inside in (0, rows):
        return 0.0
    return excess**2 / (inside * (rows - inside))


def _ranges(feature: int, values: Array, excess: Array) -> Iterator[_Candidate]:
    gaps = np.isnan(values)
    blank = Condition(feature=feature, above=np.inf, gaps=True)
    yield _Candidate(_contrast(excess[gaps].sum(), gaps.sum(), len(values)), blank)
    known = values[~gaps]
    if not len(known):
        return
    cuts = np.unique(np.quantile(known, np.arange(1, STEPS) / STEPS, method="lower"))
    edges = [-np.inf, *cuts[cuts < known.max()].tolist(), np.inf]
    bins = np.searchsorted(edges, known)
    counts = np.bincount(bins, minlength=len(edges)).cumsum().tolist()
    sums = np.bincount(bins, excess[~gaps], minlength=len(edges)).cumsum().tolist()
    for low, high in combinations(range(len(edges)), 2):
        contrast = _contrast(sums[high] - sums[low], counts[high] - counts[low], len(values))
        yield _Candidate(contrast, Condition(feature=feature, above=edges[low], up_to=edges[high]))


def _category_sets(feature: int, values: Array, excess: Array) -> Iterator[_Candidate]:
    """The most trusted category, then with the next, and so on."""
    codes, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
    sums = np.bincount(groups, excess)
    order = np.argsort(-sums / counts)
    for size in range(1, len(order)):
        chosen = codes[order[:size]]
        gaps = np.isnan(chosen)
        named = frozenset(chosen[~gaps].astype(int).tolist())
        condition = Condition(feature=feature, codes=named, gaps=bool(gaps.any()))
        contrast = _contrast(sums[order[:size]].sum(), counts[order[:size]].sum(), len(values))
        yield _Candidate(contrast, condition)


def territories_of(trust: Array, X: Array, features: Sequence[Feature]) -> list[Territory]:
    """One for each feature that tells anything of an expert's `trust`, the most telling first."""
    excess = trust - trust.mean()
    found = []
    for position, feature in enumerate(features):
        values = X[:, position]
        search = _ranges if feature.levels is None else _category_sets
        best = max(search(position, values, excess), key=lambda each: each.contrast, default=None)
        if best is not None and best.contrast:
            passes = best.condition.passes(values)
            territory = Territory(
                condition=best.condition,
                contrast=best.contrast,
                inside=float(trust[passes].mean()),
                outside=float(trust[~passes].mean()),
            )
            found.append(territory)
    return sorted(found, key=lambda territory: -territory.contrast)
