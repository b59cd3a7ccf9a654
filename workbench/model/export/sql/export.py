"""A run's model, or an imitation of it, as a query that has been checked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from workbench.data.writing.safe_writing import atomic_write
from workbench.model.export.sql.dialects import Dialect
from workbench.model.export.sql.header import write_header
from workbench.model.export.sql.imitation import Imitation, imitate
from workbench.model.export.sql.names import check_names, listed_columns, table_parts
from workbench.model.export.sql.query import SqlRefusal
from workbench.model.export.sql.refusals import block_titles
from workbench.model.export.sql.scoring import write_scoring
from workbench.model.export.sql.statement import write_select
from workbench.model.export.sql.verification import STAND_IN, verify
from workbench.model.training.run import Run
from workbench.runtime.errors import counted


@dataclass(frozen=True, kw_only=True)
class SqlExport:
    text: str
    dialect: Dialect
    expectations: dict[str, str]  # what each column that it reads must hold
    rows_compared: int
    imitation: Imitation | None = None
    refusal: str = ""  # why it is an imitation

    @property
    def checked(self) -> str:
        subject = "It" if self.dialect.id == STAND_IN.id else "Its SQLite version"
        model = "the model" if self.imitation is None else "the imitation"
        rows = counted(self.rows_compared, "row")
        return f"{subject} was run in SQLite, and agreed with {model} on {rows}."

    @property
    def offer(self) -> str:
        assert self.imitation is not None
        return (
            f"{self.refusal} A small gradient boosting model, trained to imitate the design, "
            f"does fit. {self.imitation.cost}"
        )


def exact_query(run: Run, dialect: Dialect, table: str) -> SqlExport:
    return _checked_query(run, dialect, table, imitation=None)


def query_or_imitation(run: Run, dialect: Dialect, table: str) -> SqlExport:
    """Raises the design's own refusal if an imitation is no way round it."""
    try:
        return exact_query(run, dialect, table)
    except SqlRefusal as refusal:
        try:
            imitation = imitate(run, dialect, without=refusal.column)
            return replace(_checked_query(run, dialect, table, imitation), refusal=str(refusal))
        except SqlRefusal:
            raise SqlRefusal(
                f"{refusal} An imitation is no way round that. Train without it, or export a .pkl."
            ) from None


def _checked_query(
    run: Run, dialect: Dialect, table: str, imitation: Imitation | None
) -> SqlExport:
    problem = run.problem
    parts = table_parts(table)
    check_names(problem, dialect)
    model = run.model if imitation is None else imitation.model
    titles = block_titles(run)
    scoring = write_scoring(model, problem, dialect, titles)
    listed = listed_columns(problem, dialect)
    header = write_header(scoring, run, imitation=imitation, listed=listed)
    text = f"{header}\n{write_select(scoring.query, scoring.added, table=parts, listed=listed)}\n"
    if len(_encoded(text)) > dialect.most_bytes:
        raise scoring.query.too_long()
    is_sqlite = dialect.id == STAND_IN.id
    in_sqlite = scoring if is_sqlite else write_scoring(model, problem, STAND_IN, titles)
    return SqlExport(
        text=text,
        dialect=dialect,
        expectations=scoring.expectations,
        rows_compared=verify(in_sqlite, model, problem),
        imitation=imitation,
    )


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def write_query(export: SqlExport, path: str | Path, run: Run) -> None:
    with atomic_write(path, [run.problem.table.path]) as stream:
        stream.write(_encoded(export.text))
