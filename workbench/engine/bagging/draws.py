"""Drawing the rows or the columns of a bag."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np

from workbench.runtime.answer import Array

# A bag has two streams of random numbers, so that its rows do not depend on its member.
ROW_STREAM = 0
MEMBER_STREAM = 1


@dataclass(frozen=True, kw_only=True)
class Draw:
    """How a bag takes `count` of `total` rows, or columns."""

    total: int
    count: int
    with_replacement: bool
    chances: Array | None = None

    def pick(self, random: np.random.Generator) -> Array:
        return random.choice(self.total, self.count, replace=self.with_replacement, p=self.chances)

    def counts(self, seed: int, bag: int) -> Array:
        """How often the bag of that number, from 0, holds each row."""
        rows = self.pick(np.random.default_rng([seed, bag, ROW_STREAM]))
        return np.bincount(rows, minlength=self.total)

    def checksum(self, seed: int) -> int:
        return zlib.crc32(self.counts(seed, bag=0).astype("<i8").tobytes())


@dataclass(frozen=True, eq=False, kw_only=True)
class BagDraws:
    """What it takes to draw a fit's bags again, which is far less than the bags themselves."""

    draw: Draw
    seed: int
    rows: Array  # the dataset row of each row of the fit; they repeat within another bag
    checksum: int  # of the first bag

    @property
    def is_repeatable(self) -> bool:
        """Another release of numpy may draw other rows from the same seed."""
        return self.draw.checksum(self.seed) == self.checksum

    def counts(self, bag: int, n_dataset_rows: int) -> Array:
        """How often the bag of that number, from 0, holds each dataset row."""
        in_fit = self.draw.counts(self.seed, bag)
        return np.bincount(self.rows, in_fit, minlength=n_dataset_rows).astype(np.int64)
