"""Keeping a spreadsheet from running a user's text."""

from __future__ import annotations

import math
import re

from workbench.runtime.reading.cells import read_number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
PLAIN_NEGATIVE = re.compile(r"-[0-9]{1,30}(?:[.,][0-9]{1,30})?")


def defused(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if not text.startswith(FORMULA_STARTS) or PLAIN_NEGATIVE.fullmatch(text):
        return text
    is_only_signs = not text.strip("-+")
    is_signed_number = any(not math.isnan(read_number(text, decimal)) for decimal in (".", ","))
    return text if is_only_signs or is_signed_number else f"'{text}"
