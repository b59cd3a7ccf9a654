"""How values are spread over the rows, round by round."""

from __future__ import annotations

from typing import NamedTuple

from workbench.runtime.answer import Array

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


class Spread(NamedTuple):
    """The `QUANTILES`, each with a value per round."""

    lowest: Array
    low: Array
    median: Array
    high: Array
    highest: Array
