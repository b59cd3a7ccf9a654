"""How a typed cell becomes a number or a category."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..answer import Array

ERROR_CELLS = frozenset(
    {
        "#n/a",
        "#div/0!",
        "#value!",
        "#ref!",
        "#name?",
        "#num!",
        "#null!",
        "#spill!",
        "#calc!",
        "#error!",
        "#nv",
        "#wert!",
        "#valeur!",
        "#н/д",
        "#дел/0!",
        "#знач!",
    }
)
# Gaps among numbers and dates. In a text column they are categories like any other word.
GAP_WORDS = ERROR_CELLS | {
    "",
    "?",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "nat",
    "null",
    "none",
    "<na>",
    "missing",
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "...",
    "\\n",
}
PLAIN_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "?", "#N/A", "null", "NULL"]  # the usual ones
# As spreadsheets in several languages write them.
FLAG_WORDS = {
    "true": 1.0,
    "wahr": 1.0,
    "vrai": 1.0,
    "verdadero": 1.0,
    "verdadeiro": 1.0,
    "vero": 1.0,
    "waar": 1.0,
    "истина": 1.0,
    "false": 0.0,
    "falsch": 0.0,
    "faux": 0.0,
    "falso": 0.0,
    "onwaar": 0.0,
    "ложь": 0.0,
}
LONGEST_NUMBER = 400  # characters; patterns would take long over more
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # as East Asian keyboards type
CURRENCY = (
    r"(?:[A-Z]{0,2}[$€£¥₩₽₹₺₪¢]|USD|EUR|GBP|CHF|JPY|KRW|RUB|CAD|AUD|INR|CNY|zł|kr\.?|руб\.?|원)"
)
DRESSED_NUMBER = re.compile(
    rf"(\()?([-+])? ?(?:{CURRENCY} ?)?([-+(])?"  # bracket, sign, currency, inner sign
    r"([\d.,][\d.,' ]*?)([eE][-+]?\d+)?"  # digits, exponent
    rf" ?(?:%|{CURRENCY})? ?([-)])?",  # unit, closing bracket or sign
    re.ASCII,
)
# For each decimal mark, the digits that it allows: plain, in threes, or grouped as in India.
GROUPED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d*)?"),
}
PLAIN_FRACTION = re.compile(r"-?([0-9]{1,30})([.,])([0-9]{1,30})")
FEWEST_SINGLE_DIGITS = 6  # that any float32 keeps; nine always tell it from the next
POWERS_OF_TEN = np.array([float(10**power) for power in range(60)])
AMPLE_PROOF = 2_000  # cells that prove one decimal mark, after which no more are looked at
AMBIGUOUS_PER_PROOF = 20  # a cell that proves a mark speaks for fewer than so many that do not


def text_key(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing or Unicode form."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = text.replace("\u200b", "").replace("\ufeff", "").replace("’", "'")
    return " ".join(text.split()).casefold()


def with_plain_spacing(texts: Iterable[str]) -> Array:
    """Line breaks and no-break spaces vary with how a file was saved, and look no different."""
    plain = [text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ") for text in texts]
    return np.array(plain, dtype=object)


def name_key(name: object) -> str:
    """As `text_key`, but spaces and underscores do not count at all."""
    return re.sub(r"[\s_]+", "", text_key(str(name)))


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number, without a needless ".0"."""
    if abs(value) < 1e16 and value == int(value):
        return str(int(value))
    return repr(float(value))


def distinct_texts(cells: pd.Series) -> tuple[Array, list[str]]:
    """Codes (-1 for pandas' gaps) and their texts, so that each distinct cell is read once."""
    if cells.dtype == object:  # spares making an index of them
        codes, distinct = pd.factorize(cells.to_numpy())
    else:
        codes, distinct = pd.factorize(cells)
        if distinct.dtype.kind == "m":  # as pandas writes them to a file: "3 days" if all are whole
            distinct = pd.TimedeltaIndex(distinct.tolist()).astype(str)
        elif is_single_precision(distinct):
            distinct = by_their_digits(distinct.to_numpy(dtype=np.float32))
    return codes, [_as_text(cell) for cell in distinct.tolist()]


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and np.isfinite(cell):
        return number_text(cell)
    if isinstance(cell, bytes):
        return cell.decode(errors="replace").strip()
    return str(cell).strip()


def is_single_precision(cells: pd.Series | pd.Index) -> bool:
    return cells.dtype.kind == "f" and getattr(cells.dtype, "itemsize", None) == 4


def by_their_digits(singles: Array) -> Array:
    """A float32 of 0.1 as the 0.1 of a file, and not as 0.10000000149, which a split could part."""
    values = singles.astype(float)
    left = np.flatnonzero(np.isfinite(values) & (values != 0))
    places = FEWEST_SINGLE_DIGITS - 1 - np.floor(np.log10(np.abs(values[left]))).astype(int)
    while len(left):
        up = POWERS_OF_TEN[np.maximum(places, 0)]
        down = POWERS_OF_TEN[np.maximum(-places, 0)]
        rounded = np.rint(values[left] * up / down) * down / up
        with np.errstate(over="ignore"):
            fits = rounded.astype(np.float32) == singles[left]
        values[left[fits]] = rounded[fits]
        left = left[~fits]
        places = places[~fits] + 1
    return values


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running '-5 or '=A as a formula."""
    return text[1:] if text.startswith(("'-", "'+", "'=", "'@")) else text


def _undress(text: str) -> tuple[str, str, str] | None:
    """The sign, the digits with their marks, and the exponent. None if the text is no number.

    Currency, percent signs and accounting brackets are dropped.
    """
    if len(text) > LONGEST_NUMBER:
        return None
    if not text.isascii():
        text = text.translate(FULL_WIDTH)
        text = re.sub(r"\s", " ", text).replace("−", "-").replace("–", "-").replace("’", "'")
    match = DRESSED_NUMBER.fullmatch(unguarded(text.strip()))
    if not match:
        return None
    bracket, sign, inner_sign, digits, exponent, closing = match.groups()
    opens_bracket = "(" in (bracket, inner_sign)
    closes_bracket = closing == ")"
    if opens_bracket != closes_bracket or not digits.strip(".,' "):
        return None
    is_negative = closing or "-" in (sign, inner_sign)  # as in (45), 45- and -45
    return "-" if is_negative else "", digits, exponent or ""


def read_number(text: str, decimal: str) -> float:
    """NaN where the text is no finite number."""
    parts = _undress(text)
    if parts is None:
        return np.nan
    sign, digits, exponent = parts
    if not GROUPED[decimal].fullmatch(digits):
        return np.nan
    grouped_whole, _, fraction = digits.partition(decimal)
    whole = re.sub(r"[^0-9]", "", grouped_whole)
    value = float(f"{sign}{whole}.{fraction}0{exponent}")
    return value if np.isfinite(value) else np.nan


def read_numbers(texts: Sequence[str], decimal: str) -> Array:
    """As `read_number`, which is slow, and so is asked only about what pandas cannot read."""
    for_pandas = texts
    if decimal == ",":  # a point can only group thousands here, which `read_number` checks
        for_pandas = ["" if "." in text else text.replace(",", ".") for text in texts]
    parsed = pd.to_numeric(pd.Series(for_pandas, dtype=object), errors="coerce")
    values = np.array(parsed, dtype=float)
    for position in np.flatnonzero(~np.isfinite(values)).tolist():
        values[position] = read_number(texts[position], decimal)
    return values


def with_flags(numbers: Array, texts: Sequence[str]) -> Array:
    """`numbers`, with 1 and 0 for the texts that are TRUE and FALSE."""
    values = numbers.copy()
    for position in np.flatnonzero(np.isnan(numbers)).tolist():
        values[position] = FLAG_WORDS.get(text_key(texts[position]), np.nan)
    return values


class DecimalEvidence(NamedTuple):
    proven: str  # the decimal mark, or "" if the cells prove none
    ambiguous: str  # a cell such as 1,234, if most cells with a mark read both ways; else ""


def decimal_evidence(texts: Iterable[str]) -> DecimalEvidence:
    """A stray cell among many proves nothing: it would rescale all the others by a thousand."""
    proofs = {".": 0, ",": 0}
    ambiguous = []
    for text in texts:
        if "." not in text and "," not in text:
            continue
        marks = _possible_decimal_marks(text)
        if len(marks) == 2:
            ambiguous.append(text)
        elif marks:
            proofs[marks[0]] += 1
            if proofs[marks[0]] == AMPLE_PROOF:
                break
    mark = "," if proofs[","] > proofs["."] else "."
    return DecimalEvidence(
        proven=mark if AMBIGUOUS_PER_PROOF * proofs[mark] > len(ambiguous) else "",
        ambiguous=ambiguous[0] if len(ambiguous) > proofs[mark] else "",
    )


def _possible_decimal_marks(text: str) -> list[str]:
    """Empty for a text that is no number, or whose digits have neither mark."""
    if plain := PLAIN_FRACTION.fullmatch(text):  # most are, and this is several times quicker
        whole, mark, fraction = plain.groups()
        could_be_thousands = len(fraction) == 3 and len(whole) <= 3 and whole[0] != "0"
        return [".", ","] if could_be_thousands else [mark]
    parts = _undress(text)
    if parts is None:
        return []
    _, digits, _ = parts
    if "." not in digits and "," not in digits:
        return []
    return [mark for mark, pattern in GROUPED.items() if pattern.fullmatch(digits)]
