"""Telling counts from amounts, which take another loss and another metric."""

from __future__ import annotations

import numpy as np

from workbench.runtime.answer import Array

# Whole numbers that are mostly 0, and otherwise this large, are sums of money rather than counts.
SMALLEST_AMOUNT = 100


def are_counts(y: Array) -> bool:
    if (y % 1).any():
        return False
    return bool(np.median(y) > 0 or np.median(y[y > 0]) < SMALLEST_AMOUNT)
