"""What the functions compute. Each takes whole columns of the types that `functions` lists."""

from __future__ import annotations

import re
from functools import reduce

import numpy as np

from ..answer import Array
from ..encoders.date import date_part
from ..reading.cells import read_number
from .values import SAME_WITHIN, map_cells

MOST_DIGITS = 300  # ten to a higher power is not a float
NUDGED_BELOW = 1e13  # above, a nudge could move what is no half


def all_hold(*truths: Array) -> Array:
    """One FALSE settles it, whatever a gap might have been."""
    is_settled = reduce(np.logical_or, (truth == 0 for truth in truths))
    return np.where(is_settled, 0.0, reduce(np.minimum, truths))


def any_holds(*truths: Array) -> Array:
    return 1 - all_hold(*(1 - truth for truth in truths))


def round_half_away(numbers: Array, digits: Array) -> Array:
    digits = np.clip(np.trunc(digits), -MOST_DIGITS, MOST_DIGITS)
    scale = 10.0 ** np.abs(digits)
    sizes = np.where(digits < 0, np.abs(numbers) / scale, np.abs(numbers) * scale)
    # 1.005 is held as a little less, but was typed as a half.
    nudged = np.where(sizes < NUDGED_BELOW, sizes * (1 + SAME_WITHIN / 2), sizes)
    whole = np.floor(nudged + 0.5)
    rounded = np.sign(numbers) * np.where(digits < 0, whole * scale, whole / scale)
    return np.where(sizes >= 2.0**52, numbers, rounded)


def weekday_numbers(days: Array, numbering: Array) -> Array:
    from_monday = date_part(days, "weekday")
    choices = [from_monday % 7 + 1, from_monday, from_monday - 1]
    return np.select([numbering == 1, numbering == 2, numbering == 3], choices, np.nan)


def days_between(end: Array, start: Array) -> Array:
    return np.floor(end) - np.floor(start)


def date_from_parts(years: Array, months: Array, days: Array) -> Array:
    """Month 13 is January of the next year. A year such as 24 could mean several, so is a gap."""
    since_1970 = (np.trunc(years) - 1970) * 12 + np.trunc(months) - 1
    is_known = (years >= 100) & (np.abs(since_1970) < 12 * 10_000)
    month_starts = np.where(is_known, since_1970, 0).astype(np.int64).astype("datetime64[M]")
    first_days = month_starts.astype("datetime64[D]").astype(np.int64)
    return np.where(is_known, first_days + np.trunc(days) - 1, np.nan)


def left_letters(text: str, count: float) -> str | None:
    return None if count < 0 else text[: int(count)]


def right_letters(text: str, count: float) -> str | None:
    return None if count < 0 else text[max(0, len(text) - int(count)) :]


def text_before(text: str, separator: str, instance: float) -> str | None:
    found = _nth_separator(text, separator, int(instance))
    return text[: found.start()] if found else None


def text_after(text: str, separator: str, instance: float) -> str | None:
    found = _nth_separator(text, separator, int(instance))
    return text[found.end() :] if found else None


def _nth_separator(text: str, separator: str, instance: int) -> re.Match[str] | None:
    """Counted from 1, or from the end if negative."""
    matches = list(re.finditer(re.escape(separator), text, re.IGNORECASE))
    if not 0 < abs(instance) <= len(matches):
        return None
    return matches[instance - 1 if instance > 0 else instance]


def text_contains(text: str, part: str) -> bool:
    return part.casefold() in text.casefold()


def numbers_in_texts(texts: Array, decimals: Array) -> Array:
    return map_cells(_number_in_text, texts, decimals, dtype=float)


def _number_in_text(text: str, decimal: str) -> float:
    return read_number(text, decimal) if decimal in (".", ",") else np.nan
