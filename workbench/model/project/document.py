"""What the user edits, and the runs that have been made of it."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field, replace

from workbench.data.advice import suggest_target
from workbench.data.table import Column, ReadOptions, Table
from workbench.evaluation.fits import bytes_in
from workbench.evaluation.metrics import Scores
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem, Setup
from workbench.model.problem.row_edits import RowEdits
from workbench.model.training.run import Run

MOST_RECORDS = 50
MOST_WHOLE_RUNS = 8
WHOLE_RUN_BYTES = 2**30


@dataclass(frozen=True)
class Document:
    """One state of the user's work. Undo steps from one to another."""

    table: Table | None = None
    setup: Setup = field(default_factory=Setup)
    design: Design = field(default_factory=Design)

    @classmethod
    def of_run(cls, run: Run) -> Document:
        return cls(table=run.problem.table, setup=run.problem.setup, design=run.design)

    def for_training(self) -> Document:
        """Equal for any two documents that give the same run."""
        return replace(self, setup=self.setup.for_training())

    @property
    def holds_work(self) -> bool:
        """More than opening the table again would give."""
        has_import_choices = self.table is not None and self.table.options != ReadOptions()
        return self.design.root is not None or bool(self.setup.roles) or has_import_choices

    def continues(self, earlier: Document) -> bool:
        """Whether it is about the same table as `earlier`, if perhaps read again."""
        if earlier.table is None or self.table is earlier.table:
            return True
        if self.table is None or not _is_read_again(self.table, earlier.table):
            return False
        return earlier.setup.target in self.table.by_name

    def foreign_source(self, problem: Problem | None) -> str:
        """Names a problem's table, and its target, where that is not what is open. Else empty."""
        if problem is None:
            return ""
        name = self._distinct_name(problem.table)
        if problem.setup.target != self.setup.target:
            return f"“{problem.setup.target}” in {name}"
        return "" if problem.table is self.table else name

    def _distinct_name(self, table: Table) -> str:
        """One that tells a table from the open one."""
        open_table = self.table
        if open_table is None or table is open_table or table.name != open_table.name:
            return table.name
        if table.path and open_table.path and table.path != open_table.path:
            return table.path
        return f"the earlier {table.name}"

    def row_edits(self, problem: Problem) -> RowEdits:
        """The latest that apply to a problem's rows, even those made since it was trained."""
        setup = problem.setup if self.foreign_source(problem) else self.setup
        return RowEdits(problem.table, setup)

    def with_table(self, table: Table, roles: dict[str, str] | None = None) -> Document:
        """The design carries over. Choices about columns do where those columns still exist."""
        if self.setup.target in table.by_name:
            setup = self._setup_carried_over(table)
        else:
            setup = Setup(target=suggest_target(table), folds=self.setup.folds)
        if roles is not None:
            setup = replace(setup, roles=roles)
        return replace(self, table=table, setup=setup)

    def _setup_carried_over(self, table: Table) -> Setup:
        old = self.setup
        columns = table.by_name
        setup = replace(
            old,
            roles={name: role for name, role in old.roles.items() if name in columns},
            group=old.group if old.group in columns else None,
            time=old.time if old.time in columns else None,
        )
        new_target = columns[old.target]
        old_target = None if self.table is None else self.table.column(old.target)
        if old_target is None or not _holds_the_same_kind(old_target, new_target):
            setup = replace(setup, task=None, positive=None)
        if old_target is None or old_target.digest != new_target.digest:
            setup = replace(setup, excluded=(), corrections=())
        return setup


def _is_read_again(table: Table, earlier: Table) -> bool:
    if not table.path or table.reading.sheet != earlier.reading.sheet:
        return False
    if earlier.is_file_lost:
        return table.name == earlier.name
    return table.path == earlier.path


def _holds_the_same_kind(first: Column, second: Column) -> bool:
    return first.type == second.type and set(first.levels) == set(second.levels)


@dataclass(frozen=True, eq=False, kw_only=True)
class RunRecord:
    """A line in the list of runs. Old ones give up their models, never their design and scores."""

    name: str
    when: str
    table_name: str  # empty for a run of format 1 that had given up its models
    rows_digest: str  # tells whether its row edits fit a table
    how_checked: str
    setup: Setup
    design: Design
    scores: Scores
    run: Run | None
    recombined: bool = False  # made from cached fits, without training

    @classmethod
    def of_run(cls, run: Run, number: int, recombined: bool = False) -> RunRecord:
        problem = run.problem
        return cls(
            name=f"Run {number}",
            when=dt.datetime.now().isoformat(sep=" ", timespec="minutes"),
            table_name=problem.table.name,
            rows_digest=problem.table.digest(problem.setup.target),
            how_checked=run.how_checked(),
            setup=problem.setup,
            design=run.design,
            scores=run.result.scores,
            run=run,
            recombined=recombined,
        )

    def without_models(self) -> RunRecord:
        return replace(self, run=None)


def within_budget(records: list[RunRecord]) -> list[RunRecord]:
    """The latest records, of which the older give up their models. The newest never does."""
    newest_first: list[RunRecord] = []
    sizes: dict[int, int] = {}  # by id, since runs share most of their parts
    for record in reversed(records[-MOST_RECORDS:]):
        if record.run is not None:
            sizes |= _sizes_of_parts(record.run)
        is_over = len(newest_first) >= MOST_WHOLE_RUNS or sum(sizes.values()) > WHOLE_RUN_BYTES
        if newest_first and is_over and record.run is not None:
            newest_first.append(record.without_models())
        else:
            newest_first.append(record)
    return newest_first[::-1]


def _sizes_of_parts(run: Run) -> dict[int, int]:
    X = run.problem.data.X
    sizes = {id(X): X.nbytes} | {id(fit): fit.nbytes for fit in run.fits.values()}
    if not run.fits:  # they were dropped, and would have held its models
        sizes[id(run)] = bytes_in([run.model, run.fold_models])
    return sizes
