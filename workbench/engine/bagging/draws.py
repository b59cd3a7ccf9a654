"""Drawing the rows or the columns of a bag."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.runtime.answer import Array


@dataclass(frozen=True, kw_only=True)
class Draw:
    """How a bag takes `count` of `total` rows, or columns."""

    total: int
    count: int
    with_replacement: bool
    chances: Array | None = None

    def pick(self, random: np.random.Generator) -> Array:
        return random.choice(self.total, self.count, replace=self.with_replacement, p=self.chances)
