"""Reading a column of numbers, whether the database holds numbers or the file's own text."""

from __future__ import annotations

import math

from workbench.model.export.sql.arithmetic import case, finite, switch
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import number
from workbench.model.export.sql.texts import (
    SPACES,
    cut_after_any,
    is_among,
    key_of,
    replaced,
)
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.reading.cells import FLAG_WORDS, read_number
from workbench.runtime.reading.units import CASE_MATTERS, SPELLINGS, unit_key

DRESSING = {**dict.fromkeys("$€£) \xa0", ""), "(": "-"}
# In a column these give no prediction. In a formula they would pass for a gap.
RARER_DRESSING = {"%": "", "¥": "", "−": "-"}
# LOWER may know only A to Z, and Excel writes its flags in capitals.
FLAG_SPELLINGS = FLAG_WORDS | {
    word.upper(): flag for word, flag in FLAG_WORDS.items() if not word.isascii()
}
DIGITS = "0123456789.,+-"


def number_in_text(query: Query, text: str, decimal: str) -> str:
    """As a formula's VALUE: NULL for a text that spells none."""
    bare = replaced(query, text, DRESSING | RARER_DRESSING)
    digits = _ungrouped(query, bare, decimal)
    plain = query.phrase("number", digits)
    if decimal == ",":  # then a point can only group thousands
        is_misgrouped = f"{digits} = {bare} AND {query.matches(bare, '*[.]*')}"
        plain = case((is_misgrouped, "NULL"), otherwise=plain)
    return finite(query, plain)


def read_numbers(query: Query, encoder: NumberEncoder, rules: CellRules) -> str:
    if encoder.clock:
        raise query.refusal("it holds times of day or durations, and not hours such as 8.5")
    cell = query.column(encoder.name, holds=_expectation(encoder))
    plain = query.phrase("number", cell)
    if encoder.decimal == ",":  # then the text 1.200 is a thousand times the number 1.200
        plain = case((f"NOT ({query.phrase('is_text', cell)})", plain))
    plain = query.let(plain)

    text = query.let(case((f"{plain} IS NULL", query.phrase("text", cell))))
    text = without_gap_words(query, text, rules)
    bare = replaced(query, text, DRESSING | ({"%": ""} if encoder.is_percent else {}))
    if encoder.unit:
        bare = _without_unit(query, bare, encoder.unit)
    digits = _ungrouped(query, bare, encoder.decimal)
    readings = [plain, query.phrase("number", digits)]
    if {encoder.low, encoder.high} <= {0, 1}:
        flags = [(query.text(word), number(flag)) for word, flag in FLAG_SPELLINGS.items()]
        readings.append(switch(f"LOWER({digits})", flags))
    value = query.let(f"COALESCE({', '.join(readings)})")
    note_misreading(query, value, text=digits)

    for gap in (read_number(word, ".") for word in sorted(rules.gap_keys)):
        if not math.isnan(gap):
            value = query.let(f"NULLIF({value}, {number(gap)})")
    return finite(query, value)


def without_gap_words(query: Query, text: str, rules: CellRules) -> str:
    """Only those with a digit could be taken for anything else."""
    words = [word for word in rules.gap_keys if any(map(str.isdigit, word))]
    if not words:
        return text
    is_gap = is_among(query, key_of(query, text, words), words)
    return query.let(case((is_gap, "NULL"), otherwise=text))


def note_misreading(query: Query, value: str, *, text: str) -> None:
    """The model reads more spellings than SQL does, so unread digits must not pass for a gap."""
    has_digits = query.matches(text, "*[0-9]*")
    is_error_cell = query.matches(text, "[#]*")
    query.misreadings[value] = f"{value} IS NULL AND {has_digits} AND NOT ({is_error_cell})"


def _ungrouped(query: Query, text: str, decimal: str) -> str:
    """With a decimal point. A mark that does not group thousands stays, so that 1,5 is not 15."""
    group = "." if decimal == "," else ","
    ended = query.joined(text, query.text(" "))
    is_grouped = query.matches(ended, f"*[0-9][{group}][0-9][0-9][0-9][{decimal} ]*")
    is_fraction = query.matches(query.joined(query.text("-"), text), f"*-0[{group}]*")
    without = f"REPLACE({text}, {query.text(group)}, '')"
    digits = case((f"{is_grouped} AND NOT ({is_fraction})", without), otherwise=text)
    if decimal == ",":
        digits = f"REPLACE({digits}, {query.text(',')}, {query.text('.')})"
    return query.let(digits)


def _without_unit(query: Query, text: str, unit: str) -> str:
    """A number in another unit is a gap, as it is to the model."""
    digits, written = cut_after_any(query, replaced(query, text, dict.fromkeys(SPACES, "")), DIGITS)
    key = unit_key(unit)
    written = replaced(query, written, dict.fromkeys(".·^-", ""))
    if CASE_MATTERS.fullmatch(key):
        is_known = f"{written} = {query.text(key)}"
    else:
        singular = [key, *SPELLINGS.get(key, "").split()]
        plural = [f"{each}s" for each in singular if unit_key(f"{each}s") == key]
        spellings = [*singular, *plural]
        is_known = is_among(query, key_of(query, written, [unit, "²³", *spellings]), spellings)
    return query.let(case((f"{digits} = ''", text), (f"{written} = '' OR {is_known}", digits)))


def _expectation(encoder: NumberEncoder) -> str:
    words = "numbers"
    if encoder.unit:
        words += f" in {encoder.unit}"
    if encoder.is_percent:
        words += ", with 28 for 28% (not 0.28)"
    if encoder.decimal == ",":
        words += ", with a decimal comma if they are text"
    return words
