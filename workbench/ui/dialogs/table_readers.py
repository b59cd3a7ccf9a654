"""Where a table is read from, and reading it in the background."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

from workbench.controller.jobs import ErrorHandler, ReportingJob
from workbench.data.reading.tables import read_table, read_text
from workbench.data.table import Column, ReadOptions, Table
from workbench.engine.core.scope import current

Progress = Callable[[float], None]  # takes the share that has been read
Reader = Callable[[ReadOptions, Progress], Table]  # of one source, with whatever options
Read = TypeVar("Read")  # a table, or something made of one


def reader_for(table: Table) -> Reader:
    """Reads a table again: from its file, or if it has none, from the cells that are held."""
    if table.path and Path(table.path).exists():
        return partial(read_table, table.path)
    return partial(_read_held_cells, table)


def _cells_of(column: Column) -> Iterable[str]:
    if not column.unit:
        return column.texts()
    return (text and f"{text} {column.unit}" for text in column.texts())


def _read_held_cells(table: Table, options: ReadOptions, progress: Progress) -> Table:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(table.by_name)
    columns = [_cells_of(column) for column in table.columns]
    writer.writerows(zip(*columns, strict=True))
    as_written = ReadOptions(
        separator=",",
        decimal=".",
        header_row=1,
        keep_all_rows=True,
        gap_words=options.gap_words,
        types=options.types,
    )
    return read_text(table.name, text.getvalue(), as_written, progress)


def reading_job(
    reader: Callable[[ReadOptions, Progress], Read],
    options: ReadOptions,
    *,
    on_progress: Progress,
    done: Callable[[Read], object],
    failed: ErrorHandler | None = None,
) -> ReportingJob[Read]:
    def work(report: Progress) -> Read:
        def check_and_report(share: float) -> None:
            current().stop.check()
            report(share)

        return reader(options, check_and_report)

    return ReportingJob(work=work, on_event=on_progress, done=done, failed=failed)
