"""A formula's tree as plain records. One that comes from a file is checked as it is read."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..nodes.node import require
from .functions import FUNCTIONS
from .operators import ARITHMETIC, COMPARISONS
from .terms import DEEPEST_FORMULA, LONGEST_FORMULA, Term

# A typed formula has at most a term for each character, and a few that were filled in.
MOST_TERMS = 2 * LONGEST_FORMULA
LEAF_TYPES = {"number": float, "text": str, "truth": bool, "column": str, "flags": str}


def tree_to_record(tree: Term) -> list[dict[str, Any]]:
    """Each term before its parts. The list is flat, since stored files limit their nesting."""
    return [
        {
            "term": term.kind,
            "value": list(term.value) if term.kind == "chain" else term.value,
            "parts": len(term.parts),
            "start": term.start,
            "end": term.end,
        }
        for term in tree.walk()
    ]


def tree_from_record(records: Sequence[Mapping[str, Any]]) -> Term:
    require(len(records) <= MOST_TERMS, "a formula's length")
    unread = list(reversed(records))
    tree = _next_stored_term(unread, depth=1)
    require(not unread, "a formula's length")
    return tree


def _next_stored_term(unread: list[Mapping[str, Any]], depth: int) -> Term:
    require(unread, "a formula's length")
    require(depth <= DEEPEST_FORMULA, "a formula's depth")
    record = unread.pop()
    value = record["value"]
    term = Term(
        kind=record["term"],
        value=tuple(value) if isinstance(value, list) else value,
        parts=tuple(_next_stored_term(unread, depth + 1) for _ in range(record["parts"])),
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
