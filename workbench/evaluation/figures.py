"""Scores and amounts as text."""

from __future__ import annotations

import math

SCORE_DECIMALS = 3
# Beyond these, a figure is written with an exponent.
MOST_DECIMALS = 8
LARGEST_IN_FULL = 1e15


def show_score(value: float, signed: bool = False) -> str:
    """A figure without units, such as an AUC or a probability. Its fourth decimal never matters."""
    if not math.isfinite(value):
        return "–"
    return _show(value, decimals=min(SCORE_DECIMALS, _decimals(value)), signed=signed)


def show_amount(value: float, signed: bool = False) -> str:
    """A figure in the target's units, which may be of any size."""
    if not math.isfinite(value):
        return "–"
    return _show(value, decimals=_decimals(value), signed=signed)


def _decimals(value: float) -> int:
    """For four significant digits, or three below 1."""
    if value == 0:
        return 3
    power = math.floor(math.log10(abs(value)))
    return max(0, 3 - power) if power >= 0 else 2 - power


def _show(value: float, *, decimals: int, signed: bool) -> str:
    sign = "+" if signed else ""
    if abs(value) >= LARGEST_IN_FULL or decimals > MOST_DECIMALS:
        text = f"{value:{sign}.2e}"
    else:
        text = f"{value:{sign}z,.{decimals}f}"  # z: what rounds to zero has no minus
    return "−" + text[1:] if text.startswith("-") else text
