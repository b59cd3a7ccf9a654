"""What the user edits, and the runs that have been made of it."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field, replace

from workbench.data.lineage import file_columns_read, made_names
from workbench.data.table import Column, ReadOptions, Table
from workbench.evaluation.fits import bytes_in
from workbench.evaluation.metrics import Scores
from workbench.model.design.design import Design
from workbench.model.problem.column_choices import with_choices_among, with_target
from workbench.model.problem.likely_target import suggest_target
from workbench.model.problem.problem import Problem
from workbench.model.problem.row_edits import RowEdits
from workbench.model.problem.setup import Setup, target_lineage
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
        """Equal for two that give the same run, unless the design follows their metrics."""
        return replace(self, setup=self.setup.for_training())

    @property
    def holds_work(self) -> bool:
        """More than opening the table again would give."""
        has_import_choices = self.table is not None and self.table.options != ReadOptions()
        has_column_choices = bool(self.setup.roles or self.setup.steps)
        return self.design.root is not None or has_column_choices or has_import_choices

    def continues(self, earlier: Document) -> bool:
        """Whether it is about the same table as `earlier`, if perhaps read again."""
        if earlier.table is None or self.table is earlier.table:
            return True
        if self.table is None or not _is_read_again(self.table, earlier.table):
            return False
        return target_lineage(earlier.setup).is_in(self.table)

    def foreign_source(self, problem: Problem | None) -> str:
        """Names a problem's table, and its target, where that is not what is open. Else empty."""
        if problem is None:
            return ""
        name = self._distinct_name(problem.table)
        if problem.setup.target != self.setup.target:
            return f"“{problem.setup.target}” in {name}"
        if target_lineage(problem.setup) != target_lineage(self.setup):
            return f"the earlier “{problem.setup.target}” in {name}"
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
        return RowEdits(problem.prepared_table, setup)

    def with_table(
        self, table: Table, roles: dict[str, str] | None = None, target: str = ""
    ) -> Document:
        """The design carries over. Choices about columns do where those columns still exist."""
        old = self.setup
        if not self._steps_suit(table):
            old = replace(old, steps=())
        if target_lineage(old).is_in(table):
            setup = self._setup_carried_over(old, table)
        else:
            setup = Setup(target=suggest_target(table), folds=old.folds, steps=old.steps)
        # Whoever chose `roles` saw only the file's own columns.
        made = set(made_names(old.steps)) - set(table.by_name)
        of_made = {name: role for name, role in old.roles.items() if name in made}
        setup = replace(setup, roles=of_made | (setup.roles if roles is None else roles))
        if target and target != setup.target:
            setup = with_target(setup, target)
        return replace(self, table=table, setup=setup)

    def _steps_suit(self, table: Table) -> bool:
        """A step that has lost its column is shown as broken, unless the table is quite another."""
        if self.table is None or table is self.table or _is_read_again(table, self.table):
            return True
        read = file_columns_read(self.setup.steps)
        found = read & set(table.by_name)
        if target_lineage(self.setup).is_in(table):
            return bool(found) or not read
        return bool(found) and found == read

    def _setup_carried_over(self, old: Setup, table: Table) -> Setup:
        setup = with_choices_among(old, {*table.by_name, *made_names(old.steps)})
        lineage = target_lineage(old)
        before = self.table
        if before is None or not lineage.is_in(before) or lineage != target_lineage(self.setup):
            return replace(setup, task=None, positive=None, excluded=(), corrections=())
        pairs = [(before.by_name[name], table.by_name[name]) for name in lineage.sources]
        if not all(_holds_the_same_kind(*pair) for pair in pairs):
            setup = replace(setup, task=None, positive=None)
        if lineage.digest(before) != lineage.digest(table):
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
            rows_digest=target_lineage(problem.setup).digest(problem.table),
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
