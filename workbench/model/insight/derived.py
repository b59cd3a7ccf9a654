"""Derived features in the user's words."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes.derived import Derivation, Grouping

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def grouping_name(grouping: Grouping, inputs: Sequence[Feature]) -> str:
    first, *others = (inputs[column].name for column in grouping.columns)
    return f"{first} with {' and '.join(others)}" if others else f"{first} as a category"


def derived_spans(derivation: Derivation, inputs: Sequence[Feature]) -> dict[str, slice]:
    """By name, the columns of `derivation.extend` that each sum, ratio or grouping fills."""
    widths = [(name, 1) for name in _arithmetic_names(derivation, inputs)]
    widths += [(grouping_name(each, inputs), each.table.shape[1]) for each in derivation.groupings]
    spans = {}
    start = len(inputs)
    for name, width in widths:
        spans[name] = slice(start, start + width)
        start += width
    return spans


def extended_features(
    derivation: Derivation, inputs: Sequence[Feature], *, classes: Sequence[str], measure: str
) -> tuple[Feature, ...]:
    """One for each column of `derivation.extend`. `measure` names a target that has no classes."""
    averaged = classes[1:] if len(classes) == 2 else classes
    outcomes = [f"share of “{name}”" for name in averaged] or [f"average {measure}"]
    names = _arithmetic_names(derivation, inputs)
    for grouping in derivation.groupings:
        parts = [*outcomes, "rows in training"] if grouping.has_counts else outcomes
        names += [f"{grouping_name(grouping, inputs)} ({part})" for part in parts]
    return (*inputs, *map(Feature, names))


def _arithmetic_names(derivation: Derivation, inputs: Sequence[Feature]) -> list[str]:
    return [
        f"{inputs[each.left].name} {SIGNS[each.operator]} {inputs[each.right].name}"
        for each in derivation.arithmetic
    ]
