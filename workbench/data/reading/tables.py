"""The one way in for a table: source, then grid, then typed columns with their roles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.data.reading.assembly import read_grid
from workbench.data.reading.column_types.choosing import file_date_order, read_column
from workbench.data.reading.column_types.percents import mark_percents
from workbench.data.reading.grid import Grid
from workbench.data.reading.odd_rows import leave_out_odd_rows
from workbench.data.reading.progress import Progress, no_progress, stage
from workbench.data.reading.source import Source, from_path, from_text
from workbench.data.roles import note_codes, note_duplicates, with_declared_roles, with_roles
from workbench.data.table import Column, ReadOptions, Table
from workbench.runtime.errors import UserError, listed

GRID_SHARE = 0.8  # of the time that reading takes, spent before the types are judged


def read_table(
    path: str | Path,
    options: ReadOptions | None = None,
    progress: Progress = no_progress,
    *,
    earlier: Table | None = None,
) -> Table:
    """An `earlier` table of the same kind settles what this file leaves open."""
    path = Path(path)
    options = options or ReadOptions()
    expected = list(earlier.by_name) if earlier else []
    source = from_path(path, options, stage(progress, end=GRID_SHARE), expected)
    table = _table(source, options, progress, earlier)
    return replace(table, path=str(path.resolve()))


def read_text(
    name: str, text: str, options: ReadOptions | None = None, progress: Progress = no_progress
) -> Table:
    """A paste from a spreadsheet, or a generated sample."""
    return _table(from_text(name, text), options or ReadOptions(), progress)


def read_verbatim(
    path: str | Path,
    options: ReadOptions,
    expected: Sequence[str],
    progress: Progress = no_progress,
) -> Grid:
    """A file to be scored, which should have the `expected` columns.

    Its cells stay as typed, so that the model's own rules read them and the output repeats them.
    """
    source = from_path(Path(path), options, progress, expected)
    return _grid(source, options, progress, verbatim=True, expected=expected)


def _grid(
    source: Source,
    options: ReadOptions,
    progress: Progress,
    *,
    verbatim: bool = False,
    expected: Sequence[str] = (),
) -> Grid:
    progress = stage(progress, start=source.share_done)
    if source.is_parquet:
        from workbench.data.reading.parquet import read_parquet_grid  # slow to import

        grid = read_parquet_grid(source, options, progress, verbatim=verbatim)
    else:
        grid = read_grid(source, options, progress, verbatim=verbatim, expected=expected)
    if not grid.columns or not grid.rows:
        raise UserError(f"{source.name} has no values. Choose a file with a table in it.")
    if not options.keep_all_rows:
        leave_out_odd_rows(grid)
    return grid


def _table(
    source: Source, options: ReadOptions, progress: Progress, earlier: Table | None = None
) -> Table:
    grid = _grid(source, options, stage(progress, end=GRID_SHARE))
    if earlier and _needs_earlier_decimal(grid, earlier):
        options = replace(options, decimal=earlier.reading.decimal)
        grid = _grid(source, options, stage(progress, end=GRID_SHARE))
        grid.notices.append(f"The decimal mark is '{options.decimal}', as in {earlier.name}.")
    if unknown := sorted(set(options.types).difference(grid.names)):
        raise UserError(
            f"{source.name} has no column {listed(unknown)}. "
            f"Its columns are {listed(grid.names, most=30)}."
        )
    typed = _typed_columns(grid, options, stage(progress, start=GRID_SHARE), earlier)
    if grid.declared:
        typed = with_declared_roles(typed, grid.declared.roles)
    columns = with_roles(typed, grid.notices)
    note_codes((each for each in columns if each.name not in options.types), grid.notices)
    note_duplicates(columns, grid.notices)
    return Table(
        name=source.name,
        columns=columns,
        reading=grid.reading,
        options=options,
        notices=tuple(grid.notices),
    )


def _needs_earlier_decimal(grid: Grid, earlier: Table) -> bool:
    """Saved the same way, with only cells such as 1.234 where the earlier file was clear."""
    now = grid.reading
    before = earlier.reading
    if grid.decimal_is_proven or now.sheet or before.sheet:
        return False
    return now.separator == before.separator and now.decimal != before.decimal


def _earlier_date_order(earlier: Table) -> bool | None:
    orders = {column.day_first for column in earlier.columns if column.type == "date"}
    return orders.pop() if len(orders) == 1 else None


def _typed_columns(
    grid: Grid, options: ReadOptions, progress: Progress, earlier: Table | None
) -> list[Column]:
    file_order = file_date_order(grid)
    if file_order is None and earlier:
        file_order = _earlier_date_order(earlier)
    columns: list[Column] = []
    for name, cells in zip(grid.names, grid.columns, strict=True):
        progress(len(columns) / len(grid.names))
        column = read_column(name, cells, grid, options, file_order)
        columns.append(mark_percents(column, cells, grid.notices))
    return columns
