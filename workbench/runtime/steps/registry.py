"""The kinds of step, by the names that they have in exports and projects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .formula import FormulaColumn, FormulaFilter
from .merge import MergeCategories
from .repeats import DropRepeats
from .split import SplitColumn
from .step import Step
from .value_filter import ValueFilter

STEPS: dict[str, type[Step]] = {
    FormulaColumn.kind: FormulaColumn,
    SplitColumn.kind: SplitColumn,
    MergeCategories.kind: MergeCategories,
    FormulaFilter.kind: FormulaFilter,
    ValueFilter.kind: ValueFilter,
    DropRepeats.kind: DropRepeats,
}


def steps_to_records(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [step.to_record() for step in steps]


def steps_from_records(records: Iterable[Mapping[str, Any]]) -> tuple[Step, ...]:
    return tuple(STEPS[record["step"]].from_record(record) for record in records)
