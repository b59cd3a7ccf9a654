"""A formula's tree as a plain record. One that comes from a file is checked as it is read."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..nodes.node import require
from .functions import FUNCTIONS
from .operators import ARITHMETIC, COMPARISONS
from .terms import DEEPEST_FORMULA, LONGEST_FORMULA, Term

# A typed formula has at most a term for each character, and a few that were filled in.
MOST_TERMS = 2 * LONGEST_FORMULA
LEAF_TYPES = {"number": float, "text": str, "truth": bool, "column": str, "flags": str}


def tree_to_record(term: Term) -> dict[str, Any]:
    return {
        "term": term.kind,
        "value": list(term.value) if term.kind == "chain" else term.value,
        "parts": [tree_to_record(part) for part in term.parts],
        "start": term.start,
        "end": term.end,
    }


def tree_from_record(record: Mapping[str, Any]) -> Term:
    tree = _stored_term(record, depth=1)
    require(sum(1 for _ in tree.walk()) <= MOST_TERMS, "a formula's length")
    return tree


def _stored_term(record: Mapping[str, Any], depth: int) -> Term:
    require(isinstance(record, Mapping) and depth <= DEEPEST_FORMULA, "a formula's depth")
    value = record["value"]
    term = Term(
        kind=record["term"],
        value=tuple(value) if isinstance(value, list) else value,
        parts=tuple(_stored_term(part, depth + 1) for part in record["parts"]),
        start=record["start"],
        end=record["end"],
    )
    require(isinstance(term.start, int) and isinstance(term.end, int), "a place in a formula")
    require(_is_sound_term(term), "a part of a formula")
    return term


def _is_sound_term(term: Term) -> bool:
    if term.kind == "call":
        return term.value in FUNCTIONS and FUNCTIONS[term.value].takes(len(term.parts))
    if term.kind == "negate":
        return term.value is None and len(term.parts) == 1
    if term.kind == "chain":
        if not isinstance(term.value, tuple) or not 0 < len(term.value) == len(term.parts) - 1:
            return False
        return set(term.value) == {"&"} or set(term.value) <= {*ARITHMETIC, *COMPARISONS}
    if term.parts or not isinstance(term.value, LEAF_TYPES.get(term.kind, ())):
        return False
    return not isinstance(term.value, float) or math.isfinite(term.value)
