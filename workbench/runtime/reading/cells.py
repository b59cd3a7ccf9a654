"""How a typed cell becomes a number or a category."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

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
    rf"(\()?([-+])? ?(?:{CURRENCY} ?)?([-+(])?([\d.,][\d.,' ]*?)([eE][-+]?\d+)? ?(?:%|{CURRENCY})? ?([-)])?",
    re.ASCII,
)
GROUPED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d*)?"),
}


def text_key(text: str) -> str:
    """Equal for spellings that differ only in letter case, spacing or Unicode form."""
    if not text.isascii():
        text = (
            unicodedata.normalize("NFKC", text)
            .replace("\u200b", "")
            .replace("\ufeff", "")
            .replace("’", "'")
        )
    return " ".join(text.split()).casefold()


def name_key(name: object) -> str:
    return re.sub(r"[\s_]+", "", text_key(str(name)))


def number_text(value: float) -> str:
    return str(int(value)) if abs(value) < 1e16 and value == int(value) else repr(float(value))


def distinct_texts(cells: pd.Series) -> tuple[Array, list[str]]:
    """Codes (-1 for pandas' gaps) and their texts, so that each distinct cell is read once."""
    codes, distinct = pd.factorize(cells)
    return codes, [_as_text(cell) for cell in distinct]


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and np.isfinite(cell):
        return number_text(cell)
    return str(cell).strip()


def unguarded(text: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running '-5 or '=A as a formula."""
    return text[1:] if text.startswith(("'-", "'+", "'=", "'@")) else text


def _undress(text: str) -> tuple[str, str, str] | None:
    """(sign, digits with their marks, exponent), without currency, percent or accounting brackets."""
    if len(text) > LONGEST_NUMBER:
        return None
    if not text.isascii():
        text = text.translate(FULL_WIDTH)
        text = re.sub(r"\s", " ", text).replace("−", "-").replace("–", "-").replace("’", "'")
    match = DRESSED_NUMBER.fullmatch(unguarded(text.strip()))
    if not match:
        return None
    bracket, sign, inner, digits, exponent, closing = match.groups()
    if ("(" in (bracket, inner)) != (closing == ")") or not digits.strip(".,' "):
        return None
    return "-" if closing or "-" in (sign, inner) else "", digits, exponent or ""


def read_number(text: str, decimal: str) -> float:
    parts = _undress(text)
    if parts is None or not GROUPED[decimal].fullmatch(parts[1]):
        return np.nan
    sign, digits, exponent = parts
    whole, _, fraction = digits.partition(decimal)
    value = float(f"{sign}{re.sub(r'[^0-9]', '', whole)}.{fraction}0{exponent}")
    return value if np.isfinite(value) else np.nan


def read_numbers(texts: Sequence[str], decimal: str) -> Array:
    """NaN where a text is no finite number."""
    cells = pd.Series(texts, dtype=object)
    if decimal == ",":  # a point can only group thousands here, which the slow reader checks
        cells = pd.Series(
            ["" if "." in text else text.replace(",", ".") for text in texts], dtype=object
        )
    values = np.array(pd.to_numeric(cells, errors="coerce"), dtype=float)
    for at in np.flatnonzero(~np.isfinite(values)).tolist():
        values[at] = read_number(texts[at], decimal)
    return values


def with_flags(numbers: Array, texts: Sequence[str]) -> Array:
    """`numbers`, with 1 and 0 for the texts that are TRUE and FALSE."""
    values = numbers.copy()
    for at in np.flatnonzero(np.isnan(numbers)).tolist():
        values[at] = FLAG_WORDS.get(text_key(texts[at]), np.nan)
    return values


def decimal_evidence(texts: Iterable[str]) -> tuple[str, str]:
    """The decimal mark that the cells prove, and if most marked cells read both ways, one of those, such as 1,234.

    Either may be "". A stray cell among many proves nothing: it would rescale all the others by a thousand.
    """
    proof, ambiguous = {".": 0, ",": 0}, []
    for text in texts:
        parts = _undress(text) if "." in text or "," in text else None
        if parts and ("." in parts[1] or "," in parts[1]):
            fitting = [mark for mark, pattern in GROUPED.items() if pattern.fullmatch(parts[1])]
            if len(fitting) == 2:
                ambiguous.append(text)
            elif fitting:
                proof[fitting[0]] += 1
                if proof[fitting[0]] == 2_000:
                    break
    mark = max(proof, key=proof.__getitem__)
    return mark if 20 * proof[mark] > len(ambiguous) else "", ambiguous[0] if len(
        ambiguous
    ) > proof[mark] else ""
