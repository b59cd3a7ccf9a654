"""What a number format says that a cell is: a percent, a code, a date, a duration or a number.

A format never rounds a value here. 0.2834 shown as 28% becomes the text 28.34%.
"""

from __future__ import annotations

import datetime as dt
import operator
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from workbench.runtime.reading.cells import number_text

Writer = Callable[[float], str]

TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
# Two zeros alone, three or more among other text, or groups of digits joined by hyphens.
CODE_SHAPE = re.compile(r"00|[^#0]*0([^#0]*0){2,}|[(#0) ]+(-[#0]+)+")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
DIGIT_PLACES = ("0", "#")
LONGEST_CLOCK_DAYS = 366  # a larger value under a clock's format is a date with a time
MILLISECONDS_A_DAY = 86_400_000


class ImpossibleDateError(ValueError):
    pass


class _Section(NamedTuple):
    applies: Callable[[float], bool]
    write: Writer


def duration_text(days: float) -> str:
    """Such as 14:30:00 or 27:05:30."""
    seconds, milliseconds = divmod(round(abs(days) * MILLISECONDS_A_DAY), 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if days < 0 else ""
    fraction = f".{milliseconds:03}".rstrip("0") if milliseconds else ""
    return f"{sign}{hours:02}:{minutes:02}:{seconds:02}{fraction}"


def _date_text(value: float, epoch: dt.datetime, is_elapsed: bool = False) -> str:
    try:
        moment = from_excel(value, epoch, timedelta=is_elapsed)
    except (OverflowError, ValueError):
        raise ImpossibleDateError from None
    if isinstance(moment, dt.datetime) and value.is_integer():
        return moment.date().isoformat()
    return str(moment)


def _clock_text(value: float, epoch: dt.datetime) -> str:
    if abs(value) < LONGEST_CLOCK_DAYS:
        return duration_text(value)
    return _date_text(value, epoch)


def _percent_text(value: float, scale: int) -> str:
    return f"{value * scale:.15g}%"  # a spreadsheet keeps 15 digits; beyond them is only float dust


def _code_text(value: float, tokens: list[str]) -> str:
    if value < 0 or not value.is_integer():
        return number_text(value)
    digits = list(str(int(value)))
    places_left = sum(token in DIGIT_PLACES for token in tokens)
    shown = []
    for token in reversed(tokens):
        if token not in DIGIT_PLACES:
            shown.append(_literal(token))
            continue
        places_left -= 1
        if not digits:
            shown.append("0" if token == "0" else "")
        elif places_left:
            shown.append(digits.pop())
        else:
            shown.append("".join(digits))
    return "".join(reversed(shown)).strip()


def _literal(token: str) -> str:
    """What a token that is no digit prints. Colours, conditions and padding print nothing."""
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _is_code(tokens: list[str]) -> bool:
    """As are 00000, 00000-0000, "ID"000 and (###) ###-####, but no amount with a unit."""
    if {".", ",", "?", "e+", "e-"}.intersection(token.lower() for token in tokens):
        return False
    shape = "".join(token if token in DIGIT_PLACES else _literal(token) for token in tokens).strip()
    return CODE_SHAPE.fullmatch(shape) is not None


def _date_writer(tokens: list[str], epoch: dt.datetime, as_stored: bool) -> Writer | None:
    marks = {token.lower() for token in tokens}
    if any(map(ELAPSED.fullmatch, marks)):
        return partial(_date_text, epoch=epoch, is_elapsed=True) if as_stored else duration_text
    if not marks.intersection("dmyhs"):
        return None
    is_clock = marks.intersection("hs") and not marks.intersection("dy")
    if is_clock and not as_stored:
        return partial(_clock_text, epoch=epoch)
    return partial(_date_text, epoch=epoch)


def _number_writer(tokens: list[str]) -> Writer | None:
    """None for a section that prints no digits, such as a dash for zero."""
    if not {"0", "#", "?", "general"}.intersection(token.lower() for token in tokens):
        return None
    if "%" in tokens:
        return partial(_percent_text, scale=100)
    if any(_literal(token).strip() == "%" for token in tokens):  # quoted, so it scales nothing
        return partial(_percent_text, scale=1)
    return partial(_code_text, tokens=tokens) if _is_code(tokens) else number_text


def _split(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]  # a fourth is for text


def _condition(tokens: list[str], position: int, count: int) -> Callable[[float], bool]:
    """Unless they state their own, sections are for positive, negative and zero, in that order."""
    for token in tokens:
        if stated := CONDITION.fullmatch(token):
            compare = COMPARISONS[stated[1]]
            bound = float(stated[2])
            return lambda value: compare(value, bound)
    if position == count - 1:
        return lambda _: True
    if position == 1:
        return lambda value: value < 0
    if count == 2:  # no section is for zero
        return lambda value: value >= 0
    return lambda value: value > 0


def writer_for(code: str, *, from_1904: bool, as_stored: bool) -> Writer:
    """How numbers of this format become text. `as_stored` heeds only dates and times."""
    parts = _split(code)
    epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
    if date_writer := _date_writer(parts[0], epoch, as_stored):
        return date_writer
    if as_stored:
        return number_text
    writers = [_number_writer(tokens) for tokens in parts]
    usual = next(filter(None, writers), number_text)
    if set(writers) <= {usual, None}:
        return usual
    sections = [
        _Section(_condition(tokens, position, len(parts)), writers[position] or usual)
        for position, tokens in enumerate(parts)
    ]

    def write(value: float) -> str:
        for section in sections:
            if section.applies(value):
                return section.write(value)
        return usual(value)

    return write
