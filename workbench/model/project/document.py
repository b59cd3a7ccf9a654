"""What the user edits, and the runs that have been made of it."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, field, replace

from workbench.data.advice import suggest_target
from workbench.data.table import ReadOptions, Table
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem, Setup
from workbench.model.problem.row_edits import RowEdits
from workbench.model.training.run import Run

MOST_RECORDS, MOST_WHOLE_RUNS, WHOLE_RUN_BYTES = 50, 8, 2**30


@dataclass(frozen=True)
class Document:
    table: Table | None = None
    setup: Setup = field(default_factory=Setup)
    design: Design = field(default_factory=Design)

    @classmethod
    def of_run(cls, run: Run) -> Document:
        return cls(run.problem.table, run.problem.setup, run.design)

    def for_training(self) -> Document:
        return replace(self, setup=self.setup.for_training())

    @property
    def holds_work(self) -> bool:
        """More than opening the table again would give."""
        has_import_choices = self.table is not None and self.table.options != ReadOptions()
        return self.design.root is not None or bool(self.setup.roles) or has_import_choices

    def continues(self, earlier: Document) -> bool:
        """Whether it is about the same table as `earlier`, if perhaps read again."""
        before = earlier.table
        table = self.table
        if before is None or table is before:
            return True
        if table is None or not table.path:
            return False
        same_file = table.path == before.path or (before.is_file_lost and table.name == before.name)
        same_source = same_file and table.reading.sheet == before.reading.sheet
        return same_source and earlier.setup.target in table.by_name

    def foreign_source(self, problem: Problem | None) -> str:
        """Names a problem's table, and its target, where that is not what is open. Else empty."""
        if problem is None:
            return ""
        table = problem.table
        name = table.name
        if self.table is not None and table is not self.table and name == self.table.name:
            if table.path and self.table.path and table.path != self.table.path:
                name = table.path
            else:
                name = f"the earlier {name}"
        if problem.setup.target != self.setup.target:
            return f"“{problem.setup.target}” in {name}"
        return "" if table is self.table else name

    def row_edits(self, problem: Problem) -> RowEdits:
        """The latest that apply to a problem's rows, even if it was trained before they were made."""
        return RowEdits(
            problem.table, problem.setup if self.foreign_source(problem) else self.setup
        )

    def with_table(self, table: Table, roles: dict[str, str] | None = None) -> Document:
        """The design carries over to new data. Choices about columns do where those columns still exist."""
        old, names = self.setup, table.by_name
        if old.target not in names:
            return Document(
                table, Setup(suggest_target(table), roles=roles or {}, folds=old.folds), self.design
            )
        before = self.table.column(old.target) if self.table else None
        after = names[old.target]
        same_kind = (
            before is not None
            and before.type == after.type
            and set(before.levels) == set(after.levels)
        )
        same_rows = self.table is not None and self.table.digest(old.target) == table.digest(
            old.target
        )
        setup = replace(
            old,
            roles={name: role for name, role in old.roles.items() if name in names}
            if roles is None
            else roles,
            group=old.group if old.group in names else None,
            time=old.time if old.time in names else None,
            task=old.task if same_kind else None,
            positive=old.positive if same_kind else None,
            excluded=old.excluded if same_rows else (),
            corrections=old.corrections if same_rows else (),
        )
        return Document(table, setup, self.design)


@dataclass(frozen=True, eq=False)
class RunRecord:
    """A run in the history. Old ones give up their models, but never their design and scores."""

    name: str
    when: str
    rows_digest: str  # tells whether its row edits fit a table
    how_checked: str
    setup: Setup
    design: Design
    scores: dict[str, float]
    run: Run | None
    recombined: bool = False
    table_name: str = ""

    @classmethod
    def of_run(cls, run: Run, number: int, recombined: bool = False) -> RunRecord:
        problem, when = run.problem, dt.datetime.now().isoformat(sep=" ", timespec="minutes")
        facts = (
            when,
            problem.table.digest(problem.setup.target),
            run.how_checked(),
            problem.setup,
            run.design,
            run.result.scores,
        )
        return cls(f"Run {number}", *facts, run, recombined, table_name=problem.table.name)

    def without_models(self) -> RunRecord:
        return replace(self, run=None)


def within_budget(records: list[RunRecord]) -> list[RunRecord]:
    """The newest run always stays whole."""
    kept: list[RunRecord] = []
    sizes: dict[int, int] = {}  # runs share most of their fits
    for record in reversed(records[-MOST_RECORDS:]):
        if record.run is not None:
            X = record.run.problem.data.X
            sizes |= {id(X): X.nbytes} | {id(fit): fit.nbytes for fit in record.run.fits.values()}
            if kept and (len(kept) >= MOST_WHOLE_RUNS or sum(sizes.values()) > WHOLE_RUN_BYTES):
                record = replace(record, run=None)
        kept.append(record)
    return kept[::-1]
