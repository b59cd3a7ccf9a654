"""What a column rests on: the steps that make it, and the file's columns that those read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from workbench.data.table import Table
from workbench.runtime.steps import ColumnStep, Step


class Lineage(NamedTuple):
    steps: tuple[ColumnStep, ...]  # none for a column as the file has it
    sources: tuple[str, ...]

    def is_in(self, table: Table) -> bool:
        """Whether a table, before its steps, has all that the column needs."""
        return all(name in table.by_name for name in self.sources)

    def digest(self, table: Table) -> str:
        """Equal for two tables in which the column comes out the same."""
        return "".join(table.digest(name) for name in self.sources)


def lineage_of(name: str, steps: Sequence[Step]) -> Lineage:
    needed = {name}
    behind: list[ColumnStep] = []
    for step in reversed(steps):
        if isinstance(step, ColumnStep) and step.name in needed:
            behind.insert(0, step)
            needed = (needed - {step.name}) | set(step.reads)
    return Lineage(steps=tuple(behind), sources=tuple(sorted(needed)))


def columns_behind(name: str, steps: Sequence[Step]) -> set[str]:
    """All that it is made from, directly or through other steps."""
    return {read for step in lineage_of(name, steps).steps for read in step.reads}


def resting_on(target: str, steps: Sequence[Step]) -> list[str]:
    """The other columns that read the target, directly or through other steps."""
    made = dict.fromkeys(made_names(steps))
    return [name for name in made if name != target and target in columns_behind(name, steps)]


def made_names(steps: Sequence[Step]) -> list[str]:
    return [step.name for step in steps if isinstance(step, ColumnStep)]


def file_columns_read(steps: Sequence[Step]) -> set[str]:
    """The names that steps read and that no earlier step has made."""
    read: set[str] = set()
    for position, step in enumerate(steps):
        read |= set(step.reads) - set(made_names(steps[:position]))
    return read
