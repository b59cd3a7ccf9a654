"""Sizes past which a setting can only be a mistake, in a design and in an estimator alike."""

from __future__ import annotations

MOST_COPIES = 1_000_000
DRAWS_PER_ROW = 100
# On a small table, bags far larger than it are allowed for as long as they are quick to draw.
QUICK_DRAWS_PER_BAG = 10_000_000
QUICK_DRAWS_IN_ALL = 100_000_000


def most_rows_per_bag(rows: int, copies: int) -> int:
    quick = min(QUICK_DRAWS_PER_BAG, QUICK_DRAWS_IN_ALL // int(copies))
    return max(DRAWS_PER_ROW * rows, quick)
