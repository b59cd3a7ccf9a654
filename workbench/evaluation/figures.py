"""Scores and amounts as text."""

from __future__ import annotations

import math

from workbench.runtime.figures import show_decimals

SCORE_DECIMALS = 3


def show_score(value: float, signed: bool = False) -> str:
    """A figure without units, such as an AUC or a probability. Its fourth decimal never matters."""
    return show_decimals(value, min(SCORE_DECIMALS, _decimals(value)), signed=signed)


def show_amount(value: float, signed: bool = False) -> str:
    """A figure in the target's units, which may be of any size."""
    return show_decimals(value, _decimals(value), signed=signed)


def show_percentage(share: float, signed: bool = False) -> str:
    figure = show_decimals(100 * share, 1, signed=signed)
    return f"{figure}%" if math.isfinite(share) else figure


def _decimals(value: float) -> int:
    """For four significant digits, or three below 1."""
    if value == 0 or not math.isfinite(value):
        return 3
    power = math.floor(math.log10(abs(value)))
    return max(0, 3 - power) if power >= 0 else 2 - power
