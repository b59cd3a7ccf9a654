"""Writing into a tree how this table spells things, so that no later file can change a meaning."""

from __future__ import annotations

from dataclasses import replace

from workbench.data.step_columns import frame_for_steps
from workbench.data.table import Column, Table
from workbench.runtime.formulas.evaluation import evaluate_formula
from workbench.runtime.formulas.terms import Term
from workbench.runtime.formulas.values import as_texts
from workbench.runtime.reading.cells import FLAG_WORDS, GAP_WORDS, decimal_evidence, text_key

PROBED_ROWS = 5_000
MOST_FLAG_LEVELS = 6
SEARCHING_FUNCTIONS = ("TEXTBEFORE", "TEXTAFTER", "CONTAINS")


def bound_to(table: Table, term: Term) -> Term:
    term = replace(term, parts=tuple(bound_to(table, part) for part in term.parts))
    if term.kind == "column" and _holds_flags(table.by_name[term.value]):
        return replace(term, kind="flags")
    if term.kind == "call" and term.value == "VALUE" and len(term.parts) == 1:
        mark = Term("text", _decimal_mark(table, term.parts[0]), start=term.end, end=term.end)
        return replace(term, parts=(*term.parts, mark))
    if term.kind == "call" and term.value in SEARCHING_FUNCTIONS:
        return replace(term, parts=(_with_unit(table, term.parts[0]), *term.parts[1:]))
    return term


def _with_unit(table: Table, term: Term) -> Term:
    """Whoever cuts "1248 CC" at its space has the file in mind, not the number read from it."""
    unit = table.by_name[term.value].unit if term.kind == "column" else ""
    if not unit:
        return term
    suffix = Term("text", f" {unit}", start=term.end, end=term.end)
    return replace(term, kind="chain", value=("&",), parts=(term, suffix))


def _holds_flags(column: Column) -> bool:
    if len(column.levels) > MOST_FLAG_LEVELS:
        return False
    keys = {text_key(level) for level in column.levels} - GAP_WORDS
    return bool(keys) and keys <= FLAG_WORDS.keys()


def _decimal_mark(table: Table, argument: Term) -> str:
    """The one that the texts prove, or else the file's."""
    rows = slice(None, None, 1 + table.rows // PROBED_ROWS)
    values = evaluate_formula(argument, frame_for_steps(table, argument.columns, rows))
    if values.type != "text":
        return "."
    texts = dict.fromkeys(filter(None, as_texts(values).tolist()))
    return decimal_evidence(texts).proven or table.reading.decimal
