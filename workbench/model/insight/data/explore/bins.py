"""Dividing a column's values into the bars of a plot."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.model.insight.data.explore.edges import date_edges, number_edges
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.figures import show_cell, show_short
from workbench.runtime.reading.dates import date_text

MOST_LEVELS = 10  # bars of categories, with the one for all others
MOST_VALUES = 16  # so few different numbers have a bar each,
LONGEST_RUN = 32  # and so have whole numbers within so short a range, such as days of the month
DIGITS = 12
SHORTENED_FROM = 10_000


class Bars(NamedTuple):
    bar_of_value: Array
    names: list[str]
    ticks: list[tuple[float, str]]  # for an axis on which the first bar is centred on 0
    open_ticks: Sequence[tuple[float, str]] = ()  # of the bars that hold a whole tail
    has_uneven_steps: bool = False


def level_bins(codes: Array, levels: Sequence[str]) -> Bars:
    """The commonest first, and the rare ones in one bar."""
    counts = np.bincount(codes, minlength=len(levels))
    present = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    shown = present if len(present) <= MOST_LEVELS else present[: MOST_LEVELS - 1]
    names = [" ".join(levels[level].split()) for level in shown]
    if len(shown) < len(present):
        names.append(f"({counted(len(present) - len(shown), 'other')})")
    bar_of_level = np.full(len(levels), len(shown))
    bar_of_level[shown] = np.arange(len(shown))
    return Bars(bar_of_level[codes], names, ticks=list(enumerate(names)))


def number_bins(values: Array) -> Bars:
    ordered = np.sort(values)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    are_whole = not (distinct % 1).any()
    if are_whole and distinct[-1] - distinct[0] < LONGEST_RUN and len(distinct) > 2:
        distinct = np.arange(distinct[0], distinct[-1] + 1)
    elif len(distinct) > MOST_VALUES:
        return _range_bins(values, ordered, are_whole=are_whole)
    return _value_bins(values, distinct, show=_in_full)


def date_bins(days: Array) -> Bars:
    ordered = np.sort(days)
    distinct = np.unique(ordered)
    if len(distinct) <= MOST_VALUES:
        return _value_bins(days, distinct, show=date_text)
    edges, texts, is_one_unit = date_edges(ordered)
    names = [f"{start} to before {end}" for start, end in pairwise(texts)]
    return _between_edges(
        days,
        edges,
        names=[f"before {texts[0]}", *(texts[:-1] if is_one_unit else names), f"from {texts[-1]}"],
        edge_texts=texts,
    )


def _in_full(value: float) -> str:
    return show_cell(value, DIGITS)


def _value_bins(values: Array, distinct: Array, *, show: Callable[[float], str]) -> Bars:
    names = [show(value) for value in distinct.tolist()]
    return Bars(np.searchsorted(distinct, values), names, ticks=list(enumerate(names)))


def _range_bins(values: Array, ordered: Array, *, are_whole: bool) -> Bars:
    edges = number_edges(ordered, are_whole=are_whole)
    names = [
        f"under {_in_full(edges[0])}",
        *(_range_name(low, high, are_whole=are_whole) for low, high in pairwise(edges.tolist())),
        f"{_in_full(edges[-1])} or more",
    ]
    show = show_short if np.abs(edges).max() >= SHORTENED_FROM else show_cell
    texts = [show(edge, DIGITS) for edge in edges.tolist()]
    steps = np.diff(edges)
    bins = _between_edges(values, edges, names=names, edge_texts=texts)
    return bins._replace(has_uneven_steps=steps.max() > 1.5 * steps.min())


def _range_name(low: float, high: float, *, are_whole: bool) -> str:
    if not are_whole:
        return f"{_in_full(low)} to under {_in_full(high)}"
    if math.isclose(high - low, 1):
        return _in_full(low)
    return f"{_in_full(low)} to {_in_full(high - 1)}"


def _between_edges(values: Array, edges: Array, *, names: list[str], edge_texts: list[str]) -> Bars:
    """`names` begin and end with an open bar, which is kept if any value lies beyond the edges."""
    bars = np.searchsorted(edges, values, side="right")
    first = 0 if bars.min() == 0 else 1
    last = len(edges) if bars.max() == len(edges) else len(edges) - 1
    ticks = [(position + 0.5 - first, text) for position, text in enumerate(edge_texts)]
    open_ticks = []
    if last == len(edges):
        open_ticks.append((last - first, f"≥{edge_texts[-1]}"))
    if first == 0:
        open_ticks.append((0, f"<{edge_texts[0]}"))
    return Bars(bars - first, names[first : last + 1], ticks=ticks, open_ticks=open_ticks)
