"""Dates as days since 1970, by arithmetic, since no two databases share a function for them."""

from __future__ import annotations

from typing import NamedTuple

from workbench.model.export.sql.arithmetic import case, floor
from workbench.model.export.sql.numbers import note_misreading, without_gap_words
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.texts import cut, cut_after_any, replaced, tidied
from workbench.runtime.encoders.date import ELAPSED, DateEncoder
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.reading.dates import CENTURY_PIVOT, SECONDS_PER_DAY

# Years are counted from March, so that a leap day ends one. This is 1 March of the year 0.
DAYS_BEFORE_1970 = 719_468


class Calendar(NamedTuple):
    year: str
    month: str
    day: str
    weekday: str  # Monday is 1
    hour: str
    second_of_day: str


def month_start(query: Query, year: str, month: str) -> str:
    """Month 13 is January of the next year."""
    months = query.let(f"{year} * 12 + {month} - 3")
    years = query.let(floor(query, f"{months} / 12"))
    fours, centuries, cycles = (floor(query, f"{years} / {every}") for every in (4, 100, 400))
    into_year = floor(query, f"(153 * ({months} - 12 * {years}) + 2) / 5")
    leap_days = f"{fours} - {centuries} + {cycles}"
    return query.let(f"365 * {years} + {leap_days} + {into_year} - {DAYS_BEFORE_1970}")


def whole_seconds(query: Query, days: str) -> str:
    return query.let(floor(query, f"{days} * {SECONDS_PER_DAY} + 0.5"))


def calendar(query: Query, days: str) -> Calendar:
    def quotient(dividend: str, divisor: int) -> str:
        return query.let(floor(query, f"({dividend}) / {divisor}"))

    seconds = whole_seconds(query, days)
    whole = quotient(seconds, SECONDS_PER_DAY)
    second_of_day = query.let(f"{seconds} - {whole} * {SECONDS_PER_DAY}")
    since_0 = query.let(f"{whole} + {DAYS_BEFORE_1970}")
    century = quotient(f"4 * {since_0} + 3", 146_097)
    of_century = query.let(f"{since_0} - {quotient(f'146097 * {century}', 4)}")
    year = quotient(f"4 * {of_century} + 3", 1461)
    of_year = query.let(f"{of_century} - {quotient(f'1461 * {year}', 4)}")
    month = quotient(f"5 * {of_year} + 2", 153)
    is_next_year = case((f"{month} >= 10", 1), otherwise=0)
    return Calendar(
        year=query.let(f"100 * {century} + {year} + {is_next_year}"),
        month=query.let(f"{month} + 3 - 12 * {is_next_year}"),
        day=query.let(f"{of_year} + 1 - {quotient(f'153 * {month} + 2', 5)}"),
        weekday=query.let(f"{whole} + 4 - 7 * {quotient(f'{whole} + 3', 7)}"),
        hour=quotient(second_of_day, 3600),
        second_of_day=second_of_day,
    )


def date_part(query: Query, days: str, part: str) -> str:
    return days if part == ELAPSED else getattr(calendar(query, days), part)


def date_as_text(query: Query, days: str) -> str:
    """Year first, with the time of day unless that is midnight."""

    def padded(value: str, digits: int = 2) -> str:
        return query.phrase("rest", query.phrase("whole_text", f"({value} + {10**digits})"), 2)

    parts = calendar(query, days)
    dash = query.text("-")
    colon = query.text(":")
    date = query.joined(padded(parts.year, 4), dash, padded(parts.month), dash, padded(parts.day))
    minutes = query.let(floor(query, f"{parts.second_of_day} / 60"))
    minute = padded(f"{minutes} - 60 * {parts.hour}")
    second = padded(f"{parts.second_of_day} - 60 * {minutes}")
    clock = query.joined(query.text(" "), padded(parts.hour), colon, minute, colon, second)
    clock = query.let(case((f"{parts.second_of_day} > 0", clock), otherwise="''"))
    return query.let(query.joined(date, clock))


def read_dates(query: Query, encoder: DateEncoder, rules: CellRules) -> str:
    other = "31/01/2024" if encoder.day_first else "01/31/2024"
    cell = query.column(encoder.name, holds=f"dates, or text such as 2024-01-31 or {other}")
    text = without_gap_words(query, query.let(query.phrase("date_text", cell)), rules)
    days = date_in_text(query, text, day_first=encoder.day_first)
    note_misreading(query, days, text=text)
    return days


def date_in_text(query: Query, text: str, *, day_first: bool) -> str:
    """NULL unless it is in figures. A time zone is dropped, as the model drops it."""
    text = replaced(query, f"LOWER({tidied(query, text)})", {"t": " "})
    date, clock = cut(query, text, " ")
    year, month, day = _year_month_day(query, date, day_first=day_first)
    start = month_start(query, year, month)
    next_start = month_start(query, year, f"{month} + 1")
    is_real = f"{month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND {next_start} - {start}"
    days = f"{start} + {day} - 1 + {_share_of_day(query, clock)}"
    return query.let(case((f"{year} > 0 AND {is_real}", days)))


def _figure(query: Query, text: str) -> str:
    return query.let(query.phrase("number", text))


def _year_month_day(query: Query, date: str, *, day_first: bool) -> tuple[str, str, str]:
    first_text, rest = cut(query, replaced(query, date, {"/": "-", ".": "-"}), "-")
    second_text, third_text = cut(query, rest, "-")
    texts = (first_text, second_text, third_text)
    first, second, third = (_figure(query, text) for text in texts)
    first_length, second_length, third_length = (query.phrase("length", text) for text in texts)
    is_year_first = f"{first_length} = 4"
    century = case((f"{third} < {CENTURY_PIVOT}", 2000), otherwise=1900)
    year = case(
        (is_year_first, first),
        (f"{third_length} = 4", third),
        (f"{third_length} = 2", f"{third} + {century}"),
    )
    month = second if day_first else case((is_year_first, second), otherwise=first)
    day = case(
        (f"{is_year_first} AND {second_length} = 2 AND {third_length} = 0", 1),
        (is_year_first, third),
        otherwise=first if day_first else second,
    )
    return query.let(year), query.let(month), query.let(day)


def _share_of_day(query: Query, clock: str) -> str:
    def has(word: str) -> str:
        return f"{query.phrase('position', plain, query.text(word))} > 0"

    plain = replaced(query, clock, {".": "", " ": ""})  # so that "p. m." is "pm"
    figures = cut_after_any(query, replaced(query, clock, {",": "."}), "0123456789:.").before
    hour_text, rest = cut(query, figures, ":")
    minute_text, second_text = cut(query, rest, ":")
    hour = _figure(query, hour_text)
    minute = _figure(query, minute_text)
    second = f"COALESCE({_figure(query, second_text)}, 0)"
    hour = query.let(
        case(
            (f"{has('pm')} AND {hour} < 12", f"{hour} + 12"),
            (f"{has('am')} AND {hour} = 12", 0),
            otherwise=hour,
        )
    )
    is_real = f"{hour} <= 24 AND {minute} < 60 AND {second} < 61"
    share = f"({hour} * 3600 + {minute} * 60 + {second}) / {SECONDS_PER_DAY}"
    return query.let(case((f"{clock} = ''", 0), (is_real, share)))
