"""Scores and amounts as text."""

from __future__ import annotations

import math

SMALLEST_IN_FULL = 1e-6
LARGEST_IN_FULL = 1e15


def _show(value: float, decimals: int, signed: bool) -> str:
    sign = "+" if signed else ""
    if abs(value) >= LARGEST_IN_FULL or decimals > 2 - math.log10(SMALLEST_IN_FULL):
        text = f"{value:{sign}.2e}"
    else:
        text = f"{value:{sign}z,.{decimals}f}"
    return "−" + text[1:] if text.startswith("-") else text


def _decimals(value: float) -> int:
    """For four significant digits, or three below 1."""
    if value == 0:
        return 3
    power = math.floor(math.log10(abs(value)))
    return max(0, 3 - power) if power >= 0 else 2 - power


def show_score(value: float, signed: bool = False) -> str:
    """A figure without units, such as an AUC or a probability. Its fourth decimal never matters."""
    if not math.isfinite(value):
        return "–"
    return _show(value, min(3, _decimals(value)), signed)


def show_amount(value: float, signed: bool = False) -> str:
    """A figure in the target's units, which may be of any size."""
    if not math.isfinite(value):
        return "–"
    return _show(value, _decimals(value), signed)
