"""Telling the two scales of a percentage apart.

28% is 28 wherever its sign can be seen. But pandas.read_excel drops the sign and gives 0.28, and a
model may have learned such fractions. The scales are a hundred times apart, so sizes tell which.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..answer import Array

SCALED_MARK = "percents_are_scaled"  # in the attrs of a frame that read_csv made
ENOUGH_PERCENTS = 5  # distinct values, for their usual size to mean something


class PercentSizes(NamedTuple):
    """How large the percentages of a training column were."""

    least: float
    usual: float


def percent_signs(texts: Sequence[str]) -> Array:
    return np.array(["%" in text for text in texts], dtype=bool)


def distinct_sizes(values: Array) -> Array:
    """In rising order. Zero is left out, as it is the same on either scale."""
    return np.unique(np.abs(values[np.isfinite(values) & (values != 0)]))


def shift_point(values: Array, places: int) -> Array:
    """Times a power of ten, without the dust that would put a value across a tree's threshold."""
    return np.array([float(f"{value * 10.0**places:.15g}") for value in values.tolist()])


def fractions_notice(name: str) -> str:
    return (
        f"The model learned '{name}' as fractions, to judge by their size, so 28% was read as "
        "0.28. If that is wrong, give plain numbers on the scale of the training rows."
    )
