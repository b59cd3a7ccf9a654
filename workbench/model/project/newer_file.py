"""Doing a project's work again on a newer file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.data.lineage import made_names
from workbench.data.reading.newer import MOST_NAMES, options_like, read_newer
from workbench.data.reading.progress import Progress, no_progress
from workbench.data.table import Column, ReadOptions, Table
from workbench.model.problem.building import build_problem
from workbench.model.problem.classes import find_classes, positive_class
from workbench.model.problem.column_choices import role_of
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import CLASSES
from workbench.model.project.document import Document
from workbench.runtime.errors import UserError, listed


@dataclass(frozen=True, kw_only=True)
class NewerTable:
    """A newer table, with the earlier one's choices."""

    table: Table
    setup: Setup
    came: list[str]
    went: list[str]
    obstacle: str  # why it cannot be trained as it is


@dataclass(frozen=True)
class EarlierWork:
    """A table and the choices about it, for a newer file to follow."""

    table: Table
    setup: Setup

    @classmethod
    def of(cls, document: Document, name: str) -> EarlierWork:
        """`name` is the project's, for the message."""
        if document.table is None:
            raise UserError(f"{name} holds no table to follow. Choose another project.")
        return cls(table=document.table, setup=document.setup)

    @property
    def options(self) -> ReadOptions:
        return options_like(self.table)

    def read(
        self, path: str | Path, options: ReadOptions, progress: Progress = no_progress
    ) -> Table:
        """Its notices begin with the columns that came or went."""
        table = read_newer(path, self.table, options, progress)
        return replace(table, notices=(*self._changes(table), *table.notices))

    def followed_by(self, table: Table) -> NewerTable:
        setup = self.setup_for(table)
        obstacle = ""
        try:
            build_problem(table, setup)
        except UserError as error:
            obstacle = str(error)
        return NewerTable(
            table=table,
            setup=setup,
            came=_only_in(table, other=self.table),
            went=_only_in(self.table, other=table),
            obstacle=obstacle,
        )

    def _changes(self, table: Table) -> list[str]:
        came = _only_in(table, other=self.table)
        went = _only_in(self.table, other=table)
        notices = []
        if came:
            notices.append(
                f"New since {self.table.name}: {listed(came, most=MOST_NAMES)}. The model leaves "
                "out a new column, which might give the answer away, unless you make it an input."
            )
        if went:
            names = [self._with_role(name) for name in went]
            notices.append(f"Gone since {self.table.name}: {listed(names, MOST_NAMES, quote='')}.")
        if self._loses_row_edits(table):
            notices.append(
                f"The rows excluded or relabelled by hand were those of {self.table.name}, "
                "so those edits are not carried over."
            )
        return notices

    def _with_role(self, name: str) -> str:
        return f"'{name}' ({role_of(self.table.by_name[name], self.setup)})"

    def _loses_row_edits(self, table: Table) -> bool:
        has_edits = bool(self.setup.excluded or self.setup.corrections)
        names = self.table.by_name
        return has_edits and any(table.digest(name) != self.table.digest(name) for name in names)

    def setup_for(self, table: Table) -> Setup:
        """What was only inferred is spelt out wherever `table` would lead to something else.

        A column that training rests on, such as the weights, stays chosen even if it has gone, so
        that training is refused and not done differently.
        """
        setup = self.setup
        before = Preparation(self.table).with_steps(setup.steps).table
        after = Preparation(table).with_steps(setup.steps).table
        # A step that fails on this file has to be mended, and then its column is back.
        names = {*after.by_name, *made_names(setup.steps)}
        roles = {name: role for name, role in setup.roles.items() if name in names}
        setup = replace(
            setup,
            roles=roles | _roles_as_before(setup, before=before, after=after),
            rising=tuple(name for name in setup.rising if name in names),
            falling=tuple(name for name in setup.falling if name in names),
        )
        if self._loses_row_edits(table):
            setup = replace(setup, excluded=(), corrections=())
        if setup.target in before.by_name and setup.target in after.by_name:
            setup = _with_task_and_positive_kept(
                setup, before=before.by_name[setup.target], after=after.by_name[setup.target]
            )
        return setup


def _only_in(table: Table, *, other: Table) -> list[str]:
    return [name for name in table.by_name if name not in other.by_name]


def _roles_as_before(setup: Setup, *, before: Table, after: Table) -> dict[str, str]:
    """For the columns whose role would otherwise change."""
    roles = {}
    for column in after.columns:
        earlier = before.by_name.get(column.name)
        was_input = earlier is not None and setup.is_input(earlier)
        if setup.is_input(column) != was_input:
            roles[column.name] = "input" if was_input else "ignored"
    return roles


def _with_task_and_positive_kept(setup: Setup, *, before: Column, after: Column) -> Setup:
    """A newer file may have fewer values of a number, or another class as its rarest."""
    task = setup.task_of(before)
    if setup.task_of(after) != task:
        setup = replace(setup, task=task)
    if task == CLASSES and setup.positive is None:
        positive = _usual_positive(before)
        if positive != _usual_positive(after) and positive in after.texts():
            setup = replace(setup, positive=positive)
    return setup


def _usual_positive(target: Column) -> str | None:
    values = target.floats()
    values = values[~np.isnan(values)]
    if not len(values):
        return None
    try:
        classes = find_classes(target, values)
    except UserError:  # too many classes, which training will say
        return None
    return classes.names[positive_class(classes, chosen=None)]
