"""How a typed cell becomes a date. A date is held as days since 1970."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..answer import Array
from .cells import read_numbers
from .months import MONTHS, WEEKDAY_NAMES, without_accents

WEEKDAY_PREFIX = re.compile(rf"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|{WEEKDAY_NAMES})\.?,? ")
CLOCK = re.compile(
    r"[t ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?:(?P<half>[ap])(?:m|\. ?m\.))?"
    r" ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$"  # the time zone
)
ISO_OR_BLANK = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?|", re.ASCII)
DAY_AND_CLOCK = re.compile(
    r"([\d/.-]{6,10})([T ]\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?: [AP]M|Z|[-+]\d\d:\d\d)?)?",
    re.ASCII,
)
YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.년年] ?)(\d\d?)(?:[-/.월月] ?)(\d\d?)[.일日]?")
YEAR_MONTH = re.compile(r"((?:19|20)\d\d)[-/](\d\d)")
YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
MONTH_NAME = r"([^\W\d_]{3,12})\.?"
DAY_THEN_NAME = re.compile(
    r"(?:(\d\d?)(?:st|nd|rd|th|er|\.)?(?: de |[-/ ])?)?"
    + MONTH_NAME
    + r"(?: del? |[-/, ]*)(\d{4}|\d\d)(?: ?[r\u0433]\.?)?"  # Polish and Russian add "year"
)
NAME_THEN_DAY = re.compile(MONTH_NAME + r"[-/ ](\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d)")
EPOCH = dt.date(1970, 1, 1).toordinal()
SECONDS_PER_DAY = 86_400
SPREADSHEET_EPOCH = 25_569  # the serial number of 1 January 1970
LONGEST_DATE = 100  # characters; patterns would take long over more
CENTURY_PIVOT = 69  # as strptime: 68 is 2068, 69 is 1969


def read_date(text: str, day_first: bool) -> float:
    """NaN where the text is no date. A time zone is dropped: the clock time stands as written."""
    if len(text) > LONGEST_DATE:
        return np.nan
    plain = " ".join(without_accents(text).lower().split())
    before_clock, share_of_day = _split_clock(WEEKDAY_PREFIX.sub("", plain))
    parts = _year_month_day(before_clock, day_first)
    if parts is None:
        return np.nan
    year_digits, month, day = parts
    year = int(year_digits)
    if len(year_digits) == 2:
        year += 2000 if year < CENTURY_PIVOT else 1900
    try:
        return dt.date(year, month, day).toordinal() - EPOCH + share_of_day
    except ValueError:
        return np.nan


def hour_of_day(hour: int, *, is_pm: bool) -> int:
    return hour % 12 + (12 if is_pm else 0)


def _split_clock(text: str) -> tuple[str, float]:
    """The text before any time of day, and that time as a share of the day."""
    clock = CLOCK.search(text)
    if not clock:
        return text, 0.0
    hour = int(clock["hour"])
    minute = int(clock["minute"])
    second = float((clock["second"] or "0").replace(",", "."))
    if clock["half"]:
        hour = hour_of_day(hour, is_pm=clock["half"] == "p")
    is_valid = hour <= 24 and minute < 60 and second < 61
    seconds = hour * 3600 + minute * 60 + second if is_valid else np.nan
    return text[: clock.start()], seconds / SECONDS_PER_DAY


def _year_month_day(text: str, day_first: bool) -> tuple[str, int, int] | None:
    """The year is as typed, since 24 is not 0024. The month is 0 if its name is unknown."""
    if match := YEAR_FIRST.fullmatch(text):
        return match[1], int(match[2]), int(match[3])
    if match := YEAR_LAST.fullmatch(text):
        first, _, second, year = match.groups()
        if day_first:
            return year, int(second), int(first)
        return year, int(first), int(second)
    if match := YEAR_MONTH.fullmatch(text):
        return match[1], int(match[2]), 1
    if match := NAME_THEN_DAY.fullmatch(text):
        return match[3], MONTHS.get(match[1], 0), int(match[2])
    if match := DAY_THEN_NAME.fullmatch(text):
        day, month_name, year = match.groups()
        if day or len(year) == 4:  # in "Mar 24", 24 may as well be the day
            return year, MONTHS.get(month_name, 0), int(day or 1)
    return None


def read_dates(texts: Sequence[str], day_first: bool) -> Array:
    if all(map(ISO_OR_BLANK.fullmatch, texts)):
        with suppress(ValueError):  # such as 30 February
            return from_datetimes(np.array(texts, dtype="datetime64[s]"))
    return np.array([_read_in_parts(text, day_first) for text in texts], dtype=float)


def _read_in_parts(text: str, day_first: bool) -> float:
    """As `read_date`. Among many different moments, the days and the times of day recur."""
    match = DAY_AND_CLOCK.fullmatch(text)
    if not match:
        return read_date(text, day_first)
    day, clock = match.groups()
    days = _remembered_day(day, day_first)
    return days + _remembered_clock(clock) if clock else days


@lru_cache(maxsize=2**15)
def _remembered_day(text: str, day_first: bool) -> float:
    return read_date(text, day_first)


@lru_cache(maxsize=2**17)
def _remembered_clock(text: str) -> float:
    return _split_clock(text.lower())[1]


def read_serials(texts: Sequence[str]) -> Array:
    """The dates from 1927 to 2119 that a spreadsheet shows as numbers, such as 45044; else NaN."""
    numbers = read_numbers(texts, ".")
    if any("," in text for text in texts):
        numbers = np.where(np.isnan(numbers), read_numbers(texts, ","), numbers)
    is_serial = (numbers > 10_000) & (numbers < 80_000)
    return np.where(is_serial, numbers - SPREADSHEET_EPOCH, np.nan)


class OrderEvidence(NamedTuple):
    """What the cells of a column say about whether the day comes first."""

    day_first: bool | None  # as most of the cells that read only one way have it
    is_firm: bool  # whether those are too many to be slips
    witness: str  # one of them
    ambiguous: list[str]  # the cells, such as 01/02/2024, that read both ways

    @property
    def proven(self) -> bool | None:
        return self.day_first if self.is_firm else None


def order_evidence(texts: Iterable[str]) -> OrderEvidence:
    # Each date counts once, at however many times of day it appears.
    day_first: dict[str, str] = {}
    month_first: dict[str, str] = {}
    ambiguous: dict[str, str] = {}
    for text in texts:
        starts_with_year = text[:4].isdigit()
        match = None if starts_with_year else YEAR_LAST.search(text)
        if not match:
            continue
        first = int(match[1])
        second = int(match[3])
        if second <= 12 < first <= 31:
            day_first.setdefault(match[0], text)
        elif first <= 12 < second <= 31:
            month_first.setdefault(match[0], text)
        elif first != second and max(first, second) <= 12:
            ambiguous.setdefault(match[0], text)
    both_ways = list(ambiguous.values())
    lead = len(day_first) - len(month_first)
    if not lead:
        return OrderEvidence(day_first=None, is_firm=False, witness="", ambiguous=both_ways)
    witnesses = day_first if lead > 0 else month_first
    # Of real dates, three in five have a day above 12.
    is_firm = not both_ways or (len(witnesses) > 1 and 10 * len(witnesses) > len(both_ways))
    return OrderEvidence(
        day_first=lead > 0,
        is_firm=is_firm,
        witness=next(iter(witnesses.values())),
        ambiguous=both_ways,
    )


def order_text(day_first: bool) -> str:
    return "day first" if day_first else "month first"


def to_datetimes(days: Array) -> Array:
    """To the second, with NaT for gaps."""
    seconds = np.round(np.nan_to_num(days) * SECONDS_PER_DAY).astype(np.int64)
    return np.where(np.isnan(days), np.datetime64("NaT", "s"), seconds.astype("datetime64[s]"))


def from_datetimes(datetimes: Array) -> Array:
    seconds = datetimes.astype("datetime64[s]").astype(np.int64)
    days, seconds_of_day = np.divmod(seconds, SECONDS_PER_DAY)
    return np.where(np.isnat(datetimes), np.nan, days + seconds_of_day / SECONDS_PER_DAY)


def date_text(days: float) -> str:
    moment = np.datetime64(round(days * SECONDS_PER_DAY), "s")
    return str(moment).replace("T", " ").removesuffix(" 00:00:00")
