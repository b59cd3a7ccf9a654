"""What a setup's target rests on, and which names its steps make and read."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.data.lineage import Lineage, lineage_of
from workbench.model.problem.setup import Setup
from workbench.runtime.steps import ColumnStep, Step


def target_lineage(setup: Setup) -> Lineage:
    return lineage_of(setup.target, setup.steps)


def made_names(steps: Sequence[Step]) -> list[str]:
    return [step.name for step in steps if isinstance(step, ColumnStep)]


def file_columns_read(steps: Sequence[Step]) -> set[str]:
    """The names that steps read and that no earlier step has made."""
    read: set[str] = set()
    for position, step in enumerate(steps):
        read |= set(step.reads) - set(made_names(steps[:position]))
    return read
