"""Round edges for a histogram. They cover the bulk of the values, and leave far ones outside."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import Array

MOST_BARS = 24
FEWEST_BARS = 8
TAIL_SHARE = 0.01  # of the rows, which may lie beyond each end
NEAR_SHARE = 0.25  # of the bulk's range; a tail no longer than this is drawn in full
CROWDED_SHARE = 0.6  # of the rows in the first even bar, from which the steps grow instead
ROUND_STEPS = (1, 2, 5, 10)
DAYS_IN = {"m": 1 / 1440, "h": 1 / 24, "D": 1, "M": 30.4, "Y": 365.25}
DATE_STEPS = (
    *(("m", count) for count in (1, 5, 15)),
    *(("h", count) for count in (1, 3, 6)),
    *(("D", count) for count in (1, 2, 7, 14)),
    *(("M", count) for count in (1, 3, 6)),
    *(("Y", count) for count in (1, 2, 5, 10, 50, 100, 1000)),
)
A_MONDAY = 4  # days after the start of 1970


class DateEdges(NamedTuple):
    days: Array
    texts: list[str]
    is_one_unit: bool  # each bar is one day, month or year, which its first edge names


def _bulk(ordered: Array) -> tuple[float, float]:
    tail = max(1, int(TAIL_SHARE * len(ordered)))
    low = ordered[tail]
    high = ordered[-1 - tail]
    if low == high:  # nearly all rows hold one value, so the others must show the range
        return _bulk(np.unique(ordered))
    reach = NEAR_SHARE * (high - low)
    if low - ordered[0] <= reach:
        low = ordered[0]
    if ordered[-1] - high <= reach:
        high = ordered[-1]
    return float(low), float(high)


def _bar_count(rows: int) -> int:
    return int(np.clip(2 * np.sqrt(rows), FEWEST_BARS, MOST_BARS))


def _without_dust(edges: Array) -> Array:
    """So that a cell of 0.3 falls in the bar that starts at 0.3."""
    return np.unique([float(f"{edge:.15g}") for edge in edges.tolist()])


def number_edges(ordered: Array, *, are_whole: bool) -> Array:
    """`ordered` is sorted, and has several different values."""
    low, high = _bulk(ordered)
    least_step = (high - low) / _bar_count(len(ordered))
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * each for each in ROUND_STEPS if power * each >= least_step)
    if are_whole:
        step = max(step, 1)
    multiples = np.arange(math.floor(low / step), math.floor(high / step) + 2)
    edges = _without_dust(multiples * step)
    if len(edges) < 2:  # the values differ only beyond the digits that are kept
        return np.array([low, high])
    is_crowded = np.searchsorted(ordered, edges[1]) > CROWDED_SHARE * len(ordered)
    if is_crowded and edges[0] == 0 and not (are_whole and step == 1):
        growing = _growing_edges(ordered[ordered > 0])
        return np.append(0.0, growing) if ordered[0] < growing[0] else growing
    return edges


def _growing_edges(positives: Array) -> Array:
    """1, 2, 5, 10 and so on. Over very many powers of ten, only those."""
    low = positives[int(TAIL_SHARE * len(positives))]
    high = positives[-1]
    powers = np.arange(math.floor(math.log10(low)), math.floor(math.log10(high)) + 2)
    steps = ROUND_STEPS if 3 * len(powers) <= MOST_BARS + 3 else (1,)
    edges = _without_dust(np.outer(10.0**powers, steps).ravel())
    first = max(0, np.searchsorted(edges, low, side="right") - 1)
    last = np.searchsorted(edges, high, side="right")
    return edges[first : last + 1][:MOST_BARS]


def date_edges(ordered: Array) -> DateEdges:
    """At the starts of hours, days, weeks, months or years. `ordered` are days since 1970."""
    low, high = _bulk(ordered)
    least_days = (high - low) / _bar_count(len(ordered))
    if not (ordered % 1).any():
        least_days = max(least_days, 1)
    wide_enough = (step for step in DATE_STEPS if DAYS_IN[step[0]] * step[1] >= least_days)
    unit, count = next(wide_enough, DATE_STEPS[-1])
    seconds = np.round(np.array([low, high]) * 86_400).astype(np.int64).astype("datetime64[s]")
    first, last = seconds.astype(f"datetime64[{unit}]").astype(np.int64)
    origin = {"D": A_MONDAY, "Y": -1970}.get(unit, 0)
    first -= (first - origin) % count
    starts = np.arange(first, last + count + 1, count).astype(f"datetime64[{unit}]")
    shown = starts.astype("datetime64[m]") if unit == "h" else starts
    return DateEdges(
        days=starts.astype("datetime64[s]").astype(np.int64) / 86_400,
        texts=[str(start).replace("T", " ") for start in shown],
        is_one_unit=count == 1 and unit != "h",
    )
