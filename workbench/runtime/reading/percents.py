"""Putting a column of percentages on the scale that a model learned.

28% is 28 wherever its sign can be seen. But pandas.read_excel drops the sign and gives 0.28, and a
model may have learned such fractions. The scales are a hundred times apart, so sizes tell which.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..answer import Array, Node
from .cells import number_text

SCALED_MARK = "percents_are_scaled"  # in the attrs of a frame that read_csv made
ENOUGH_PERCENTS = 5  # distinct values, for their usual size to mean something


def percent_signs(texts: Sequence[str]) -> Array:
    return np.array(["%" in text for text in texts], dtype=bool)


def _sizes(values: Array) -> Array:
    """Distinct and in order. Zero is left out, as it is the same on either scale."""
    return np.unique(np.abs(values[np.isfinite(values) & (values != 0)]))


def describe_percents(values: Array, all_signed: bool) -> Node | None:
    """The `percent` entry of an input. None if training took bare numbers as percentages."""
    sizes = _sizes(values)
    if not all_signed or not len(sizes):
        return None
    return {"least": float(sizes[0]), "usual": float(np.median(sizes))}


def shift_point(values: Array, places: int) -> Array:
    """Times a power of ten, without the dust that would put a value across a tree's threshold."""
    return np.array([float(f"{value * 10.0**places:.15g}") for value in values.tolist()])


def learned_fractions(spec: Node, percents: Array, *, only_if_plain: bool = False) -> bool:
    """Whether the training range of an input suits 0.28 better than 28."""
    sizes = _sizes(percents)
    largest = max(abs(spec["low"]), abs(spec["high"]))
    if not len(sizes) or not largest:
        return False
    if only_if_plain:
        return bool(np.median(sizes) > 10 * largest)
    if largest > 1:
        return bool(np.median(sizes) > 4 * largest or 30 * largest < sizes[-1] <= 101 * largest)
    # Percentages seldom all stay under 1%, so a few rows are not enough to show that they did.
    are_few = len(sizes) < ENOUGH_PERCENTS
    return bool(sizes[-1] > 2 * largest or (are_few and np.nanmin(percents) / 100 >= spec["low"]))


def _are_fractions(spec: Node, values: Array, notices: list[str]) -> bool:
    """Whether bare numbers stand for percentages a hundred times as large."""
    sizes = _sizes(values)
    largest = max(abs(spec["low"]), abs(spec["high"]))
    if not len(sizes) or 10 * sizes[-1] > largest:
        return False
    if 10 * np.median(sizes) > spec["percent"]["usual"]:
        return False
    if len(sizes) >= ENOUGH_PERCENTS or sizes[0] < spec["percent"]["least"]:
        return True
    shown = number_text(sizes[-1])
    notices.append(
        f"'{spec['name']}' held percentages in training, so {shown} was read as {shown}%. "
        "If it is a fraction, write it with a % sign or multiply it by 100.",
    )
    return False


def fractions_notice(name: str) -> str:
    return (
        f"The model learned '{name}' as fractions, to judge by their size, so 28% was read as "
        "0.28. If that is wrong, give plain numbers on the scale of the training rows."
    )


def on_training_scale(
    spec: Node,
    values: Array,
    texts: Sequence[str] | None,
    reading: Mapping[str, Any],
    notices: list[str],
) -> Array:
    """`texts` are what the values were read from, or None if they came as numbers."""
    signed = np.zeros(len(values), dtype=bool) if texts is None else percent_signs(texts)
    # Without `as_shown` the model does not say what it learned, or the cells are its own.
    is_known = reading.get("as_shown", False)
    if "percent" in spec:
        if not is_known or not spec["percent"]:
            return values
        if not _are_fractions(spec, values[~signed], notices):
            return values
        notices.append(
            f"'{spec['name']}' held percentages in training but seems to hold fractions here, "
            "so 0.28 was read as 28%. If that is wrong, write the values with a % sign.",
        )
        return np.where(signed, values, shift_point(values, 2))
    if not signed.any() or not learned_fractions(spec, values[signed], only_if_plain=not is_known):
        return values
    notices.append(fractions_notice(spec["name"]))
    return np.where(signed, shift_point(values, -2), values)
