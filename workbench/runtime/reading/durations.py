"""How a time of day or a duration becomes a number of hours."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..answer import Array
from .dates import SECONDS_PER_DAY, hour_of_day

# The two meanings of a cell with one colon. A column's `clock` is one of them.
HOURS_MINUTES = "h:mm"
MINUTES_SECONDS = "m:ss"
DURATION = re.compile(
    r"(?:(?P<days>-?\d{1,6}) days?,? )?"  # as Python and pandas write a duration
    r"'?(?P<sign>[-+−])?"
    r"(?P<first>\d{1,6}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d{1,9})?"
    r"(?:\s?(?P<half>[ap])\.?\s?m\.?|\s?(?:h|uhr))?",
    re.IGNORECASE,
)
WHOLE_DAYS = re.compile(r"-?\d{1,6} days?")  # as pandas writes a column without any hours
WHOLE_HOUR = re.compile(r"(\d\d?)(\s?[ap]\.?m\.?)", re.IGNORECASE)


def read_duration(text: str, clock: str = HOURS_MINUTES) -> float:
    """Hours, since midnight for a time of day. NaN where the text is neither."""
    text = text.strip()
    whole_hour = WHOLE_HOUR.fullmatch(text)
    if whole_hour:
        text = f"{whole_hour[1]}:00{whole_hour[2]}"
    match = DURATION.fullmatch(text)
    if not match:
        return np.nan
    seconds = _unsigned_seconds(match, clock)
    if match["sign"] in ("-", "−"):
        seconds = -seconds
    days = int(match["days"] or 0)
    return (SECONDS_PER_DAY * days + seconds) / 3600


def _unsigned_seconds(match: re.Match[str], clock: str) -> float:
    first = int(match["first"])
    second = int(match["second"])
    fraction = float((match["fraction"] or "0").replace(",", "."))
    if match["half"]:
        if first > 12 or match["sign"]:
            return np.nan
        first = hour_of_day(first, is_pm=match["half"].lower() == "p")
    if match["third"]:
        return 3600 * first + 60 * second + int(match["third"]) + fraction
    if match["fraction"] or (clock == MINUTES_SECONDS and not match["half"]):
        return 60 * first + second + fraction
    return 3600 * first + 60 * second


def read_durations(texts: Sequence[str], clock: str) -> Array:
    return np.array([read_duration(text, clock) for text in texts], dtype=float)


def with_durations(numbers: Array, texts: Sequence[str], clock: str) -> Array:
    """`numbers`, with hours for the texts that are times. Without a `clock`, none is."""
    if not clock:
        return numbers
    in_full = [f"{text} 0:00:00" if WHOLE_DAYS.fullmatch(text) else text for text in texts]
    return np.where(np.isnan(numbers), read_durations(in_full, clock), numbers)


def likely_clock(texts: Sequence[str]) -> str:
    """Beside 1:02:10, 59:30 is minutes and seconds; beside 14:30:05, 14:30 is not."""
    as_hours = np.abs(read_durations(texts, HOURS_MINUTES))
    as_minutes = np.abs(read_durations(texts, MINUTES_SECONDS))
    doubtful = as_hours > as_minutes
    certain = (as_hours == as_minutes) & (as_hours > 0)
    if not doubtful.any() or not certain.any():
        return HOURS_MINUTES
    # A stopwatch's minutes stay under 60, and a time of day's hours under 24.
    if as_minutes[doubtful].max() >= 1 or as_hours[doubtful].max() < 24:
        return HOURS_MINUTES
    ratio = np.median(as_hours[doubtful]) / np.median(as_hours[certain])
    # The two readings are 60 times apart, so this is halfway between them.
    return MINUTES_SECONDS if ratio > np.sqrt(60) else HOURS_MINUTES
