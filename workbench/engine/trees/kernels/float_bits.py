"""Floats as integers in the same order.

The compiler vectorises a search for the largest integer, but not for the largest float.
"""

import numpy as np

from workbench.engine.trees.kernels.jit import helper

ALL_BUT_THE_SIGN = 2**63 - 1


@helper
def magnitude_bits(value: float) -> int:
    return int(np.float64(value).view(np.int64) & ALL_BUT_THE_SIGN)


@helper
def from_bits(bits: int) -> float:
    return float(np.int64(bits).view(np.float64))
