"""Numbers that are written with a unit, such as 74 bhp. Nothing is ever converted."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..errors import counted, listed

LETTER = r"[^\W\d_]"
SQUARED_SIGNS = "℃℉\u3300-\u33ff"  # such as ㎡ and ㎏
QUANTITY = re.compile(
    r"(\D{0,5}\d[\d.,'’\s]*?(?:[eE][-+]?\d+)?)"  # the number, with any sign or currency
    r"(\s*)(?![eE][-+]?\d)"
    rf"((?:{LETTER}|[°/%\"{SQUARED_SIGNS}])"
    rf"(?:{LETTER}|[\s./°·^{SQUARED_SIGNS}-]|(?<=[a-zA-Z^])[23]\b|(?<=/)100){{0,23}})"
)
LONGEST_QUANTITY = 60  # characters
STRAY_UNITS = 0.1  # up to this share of a column's texts, units are slips
NAMED_UNITS = 6
# In another letter case these are another unit: mW is a billionth of MW, and Mb an eighth of MB.
CASE_MATTERS = re.compile(r"[mM](?:W|Wh|J|Pa|V|Ω)|M|[KMGT]b(?:/s)?|[kKMGT]Bps")
# Each unit with its other spellings, in lower case and without spaces, dots or a plural's s.
SPELLINGS = {
    "mm": "millimetre millimeter",
    "cm": "centimetre centimeter",
    "m": "metre meter mtr",
    "km": "kilometre kilometer",
    "in": 'inch inche "',
    "ft": "foot feet",
    "yd": "yard",
    "mi": "mile",
    "m2": "sqm sqmetre sqmeter squaremetre squaremeter qm",
    "ft2": "sqft sqfeet squarefoot squarefeet",
    "cc": "cm3 ccm",
    "ml": "millilitre milliliter",
    "l": "litre liter ltr",
    "g": "gram gm gr",
    "kg": "kilo kilogram",
    "lb": "pound",
    "oz": "ounce",
    "s": "sec second",
    "min": "minute",
    "h": "hr hour",
    "d": "day",
    "wk": "week",
    "mo": "month mth",
    "yr": "year y",
    "km/h": "kmh kph kmph km/hr",
    "km/l": "kmpl",
    "w": "watt",
    "v": "volt",
}
USUAL_SPELLING = {other: unit for unit, others in SPELLINGS.items() for other in others.split()}


class Quantity(NamedTuple):
    number: str  # as typed, and not yet known to be readable
    unit: str  # empty if the text is not a number followed by one
    is_spaced: bool = False  # from the number


def split_unit(text: str) -> Quantity:
    match = QUANTITY.fullmatch(text) if len(text) <= LONGEST_QUANTITY else None
    if match is None:
        return Quantity(number=text, unit="")
    number, space, unit = match.groups()
    return Quantity(number=number, unit=unit, is_spaced=bool(space))


def seem_to_have_units(texts: Sequence[str]) -> bool:
    """A first sifting, which codes such as 12A pass too."""
    with_unit = sum(bool(split_unit(text).unit) for text in texts)
    return with_unit > STRAY_UNITS * len(texts)


@lru_cache(maxsize=1024)
def unit_key(unit: str) -> str:
    """Equal for spellings of one unit: CC and cc, sq. ft and sqft, year and years."""
    key = re.sub(r"[\s.·^-]", "", unicodedata.normalize("NFKC", unit))
    if CASE_MATTERS.fullmatch(key):
        return key
    key = key.casefold()
    if len(key) > 2 and key.isalpha():
        key = key.removesuffix("s")
    return USUAL_SPELLING.get(key, key)


def without_unit(
    quantities: Sequence[Quantity], unit: str, *, rows: Sequence[int]
) -> tuple[list[str], Counter[str]]:
    """The texts with `unit` taken off, and the rows in each other unit, whose texts are now blank.

    `rows` is how often each quantity occurs.
    """
    key = unit_key(unit)
    texts = []
    others: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for quantity, count in zip(quantities, rows):
        if not quantity.unit or unit_key(quantity.unit) == key:
            texts.append(quantity.number)
        else:
            texts.append("")
            others[spellings.setdefault(unit_key(quantity.unit), quantity.unit)] += count
    return texts, others


def units_in_words(rows_by_unit: Iterable[tuple[str, int]]) -> str:
    """Such as "kg (90 cells), lb (1 cell)"."""
    parts = [f"{unit} ({counted(rows, 'cell')})" for unit, rows in rows_by_unit]
    return listed(parts, most=NAMED_UNITS, quote="")
