"""Numbers as people write them. For reading only: files hold `cells.number_text`."""

from __future__ import annotations

import math

NO_FIGURE = "–"
MINUS = "−"
# Beyond these, a figure is written with a power of ten.
SMALLEST_IN_FULL = 1e-9
LARGEST_IN_FULL = 1e15
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
UNITS = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
YEARS = range(1800, 2201)


def show_number(value: float, digits: int = 4, *, signed: bool = False) -> str:
    """9,000,000 or 12.35 or 0.00004: the whole part in full, and up to `digits` digits in all."""
    if not math.isfinite(value):
        return NO_FIGURE
    power = math.floor(math.log10(abs(value))) if value else 0
    decimals = max(0, digits - 1 - power)
    text = show_decimals(value, decimals, signed=signed, digits=digits)
    figure, times, scale = text.partition("×")
    if "." in figure:
        figure = figure.rstrip("0").rstrip(".")
    return figure + times + scale


def show_decimals(value: float, decimals: int, *, signed: bool = False, digits: int = 3) -> str:
    """With just so many decimals, for figures that line up. An extreme one keeps `digits`."""
    if not math.isfinite(value):
        return NO_FIGURE
    sign = "+" if signed else ""
    is_tiny = abs(value) < SMALLEST_IN_FULL and round(value, decimals) != 0
    if is_tiny or abs(value) >= LARGEST_IN_FULL:
        figure, _, power = f"{value:{sign}.{digits - 1}e}".partition("e")
        text = f"{figure}×10{str(int(power)).translate(SUPERSCRIPTS)}"
    else:
        text = f"{value:{sign}z,.{decimals}f}"  # z: what rounds to zero has no minus
    return text.replace("-", MINUS)


def show_total(total: float) -> str:
    """A number of rows, or the sum of their weights."""
    return show_number(total, digits=3)


def show_cell(value: float, digits: int = 6) -> str:
    """A value of a user's column. It may be a year, which takes no thousands separator."""
    text = show_number(value, digits)
    could_be_year = YEARS.start <= value < YEARS.stop
    return text.replace(",", "") if could_be_year else text


def show_short(value: float, digits: int = 3) -> str:
    """250k or 9M, where room is scarce."""
    rounded = float(f"{value:.{digits}g}")  # 999,999 is 1M, not 1,000k
    if abs(rounded) < LARGEST_IN_FULL:
        for size, unit in UNITS:
            if abs(rounded) >= size:
                return show_number(rounded / size, digits) + unit
    return show_number(value, digits)
