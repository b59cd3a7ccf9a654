"""The one way in for a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.data.reading.column_types import file_date_order, read_column
from workbench.data.reading.grid import Grid, read_grid
from workbench.data.reading.odd_rows import leave_out_odd_rows
from workbench.data.reading.parsing import Progress
from workbench.data.reading.percents import mark_percents
from workbench.data.reading.source import Source, from_path, from_text
from workbench.data.roles import note_duplicates, with_declared_roles, with_roles
from workbench.data.table import Column, ReadOptions, Table
from workbench.runtime.errors import UserError, listed


def _quiet(_share: float) -> None:
    pass


def _grid(
    source: Source, options: ReadOptions, progress: Progress, expected: Sequence[str] | None = None
) -> Grid:
    def advance(share: float) -> None:
        progress(source.share_done + (1 - source.share_done) * share)

    grid = read_grid(
        source, options, advance, verbatim=expected is not None, expected=expected or ()
    )
    if not grid.columns or not grid.rows:
        raise UserError(f"{source.name} has no values. Choose a file with a table in it.")
    if not options.keep_all_rows:
        leave_out_odd_rows(grid)
    return grid


def _table(source: Source, options: ReadOptions, progress: Progress) -> Table:
    grid = _grid(source, options, lambda share: progress(0.8 * share))
    if unknown := set(options.types).difference(grid.names):
        raise UserError(
            f"{source.name} has no column {listed(sorted(unknown))}. Its columns are {listed(grid.names, 30)}."
        )
    columns, order = list[Column](), file_date_order(grid)
    for name, cells in zip(grid.names, grid.columns, strict=True):
        progress(0.8 + 0.2 * len(columns) / len(grid.names))
        column = read_column(name, cells, grid, options, order)
        columns.append(mark_percents(column, cells, grid.notices))
    if grid.declared:
        columns = with_declared_roles(columns, grid.declared.roles)
    judged = with_roles(columns, grid.notices)
    note_duplicates(judged, grid.notices)
    return Table(source.name, judged, grid.reading, options, tuple(grid.notices))


def read_table(
    path: str | Path, options: ReadOptions | None = None, progress: Progress = _quiet
) -> Table:
    options = options or ReadOptions()
    source = from_path(Path(path), options, lambda share: progress(0.8 * share))
    return replace(_table(source, options, progress), path=str(Path(path).resolve()))


def read_text(
    name: str, text: str, options: ReadOptions | None = None, progress: Progress = _quiet
) -> Table:
    """A paste from a spreadsheet, or a generated sample."""
    return _table(from_text(name, text), options or ReadOptions(), progress)


def read_verbatim(
    path: str | Path, options: ReadOptions, expected: Sequence[str], progress: Progress = _quiet
) -> Grid:
    """A file to be scored: its cells as typed, so that the model's own rules read them and the output repeats them."""
    return _grid(from_path(Path(path), options, progress, expected), options, progress, expected)
