"""Telling a decimal comma from one between arguments. Where it could be either, the user says."""

from __future__ import annotations

import re
from collections.abc import Sequence

from workbench.data.formulas.tokens import Word
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.formulas.terms import FormulaError

THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def with_decimal_commas(words: Sequence[Word], file_decimal: str) -> list[Word]:
    """Where ";" stands between arguments, 1,5 is one number, as in a continental spreadsheet."""
    if not any(word.kind == "SEPARATOR" and word.value == ";" for word in words):
        _refuse_doubtful_commas(words, file_decimal)
        return list(words)
    merged: list[Word] = []
    for word in words:
        merged.append(word)
        if len(merged) >= 3 and _could_be_decimal(*merged[-3:]):
            whole, _, fraction = merged[-3:]
            if file_decimal != "," and THOUSANDS.fullmatch(f"{whole.value},{fraction.value}"):
                raise _comma_error(whole, fraction, could_separate=False)
            merged[-3:] = [Word("NUMBER", f"{whole.value}.{fraction.value}", whole.start, word.end)]
    for word in merged:
        if word.kind == "SEPARATOR" and word.value == ",":
            raise word.error("This formula has both ; and , between arguments. Use one of them.")
    return merged


def _could_be_decimal(before: Word, comma: Word, after: Word) -> bool:
    if (before.kind, comma.kind, after.kind) != ("NUMBER", "SEPARATOR", "NUMBER"):
        return False
    are_touching = before.end == comma.start and comma.end == after.start
    return are_touching and comma.value == "," and before.value.isdigit() and "." not in after.value


def _refuse_doubtful_commas(words: Sequence[Word], file_decimal: str) -> None:
    for opening, commas in _commas_by_bracket(words).items():
        doubtful = [at for at in commas if _could_be_decimal(*words[at - 1 : at + 2])]
        if not doubtful:
            continue
        before, _, after = words[doubtful[0] - 1 : doubtful[0] + 2]
        if opening < 1 or words[opening - 1].kind != "NAME":
            raise _comma_error(before, after, could_separate=False)
        function = FUNCTIONS.get(words[opening - 1].value.upper())
        counts_with_decimals = range(len(commas) + 1 - len(doubtful), len(commas) + 1)
        if function is None or not any(map(function.takes, counts_with_decimals)):
            continue
        if not function.takes(len(commas) + 1):
            raise _comma_error(before, after, could_separate=False)
        if function.repeats:
            inside = words[opening + 1 : commas[-1] + 2]
            are_plain = all(word.kind in ("NUMBER", "SEPARATOR") for word in inside)
            is_likely = not are_plain or len(doubtful) < len(commas)  # unlike MAX(1,2,3)
        else:  # nobody multiplies by 0 or 1, as ROUND([price]*1,19) would
            follows_operator = words[doubtful[0] - 2].kind in ("MULTIPLY", "POWER")
            is_likely = follows_operator and before.value in ("0", "1")
        if is_likely or file_decimal == ",":
            raise _comma_error(before, after, could_separate=True)


def _commas_by_bracket(words: Sequence[Word]) -> dict[int, list[int]]:
    """Positions among the words. -1 stands for outside all brackets."""
    commas: dict[int, list[int]] = {}
    open_brackets = [-1]
    for position, word in enumerate(words):
        if word.kind == "OPEN":
            open_brackets.append(position)
        elif word.kind == "CLOSE" and len(open_brackets) > 1:
            open_brackets.pop()
        elif word.kind == "SEPARATOR" and 0 < position < len(words) - 1:
            commas.setdefault(open_brackets[-1], []).append(position)
    return commas


def _comma_error(before: Word, after: Word, *, could_separate: bool) -> FormulaError:
    typed = f"{before.value},{after.value}"
    ways = [f"{before.value}.{after.value} for a decimal"]
    if THOUSANDS.fullmatch(typed):
        ways.append(f"{before.value}{after.value} for thousands")
    if could_separate:
        ways.append(f"{before.value}, {after.value} with a space for two arguments")
    reason = f"The comma in {typed} is unclear. Write {', or '.join(ways)}."
    return FormulaError(reason, before.start, after.end)
