"""Reading next month's file as last month's was read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.data.reading.progress import Progress, no_progress
from workbench.data.reading.tables import read_table
from workbench.data.table import ReadOptions, Table
from workbench.runtime.errors import listed_phrases
from workbench.runtime.reading.cells import name_key

MOST_NAMES = 30


def options_like(earlier: Table) -> ReadOptions:
    """The user's own choices. What the reader found, it finds again: the file may be saved anew."""
    return replace(earlier.options_for_reload(), sheet=earlier.options.sheet)


def read_newer(
    path: str | Path, earlier: Table, options: ReadOptions, progress: Progress = no_progress
) -> Table:
    """Columns keep the names and types that they had in `earlier`, unless `options` differ."""
    table = read_table(path, replace(options, types={}), progress, earlier=earlier)
    earlier_names = _earlier_names(table, earlier)
    types = _chosen_types(table, earlier, options)
    notices = []
    for column in table.columns:
        before = earlier.by_name.get(earlier_names.get(column.name, ""))
        if before is None or column.name in types or before.missing == earlier.rows:
            continue
        if column.type != before.type:
            types[column.name] = before.type
            notices.append(
                f"'{before.name}' is read as {before.type}, as in {earlier.name}. "
                f"By itself it would be {column.type}."
            )
    if types:
        table = read_table(path, replace(options, types=types), progress, earlier=earlier)
    return _renamed(replace(table, notices=(*notices, *table.notices)), earlier_names)


def _by_key(names: Iterable[str]) -> dict[str, str]:
    """Those that no other name is like."""
    keys = {name: name_key(name) for name in names}
    counts = Counter(keys.values())
    return {key: name for name, key in keys.items() if counts[key] == 1}


def _earlier_names(table: Table, earlier: Table) -> dict[str, str]:
    """For each column that `earlier` had too, its name there."""
    names = {name: name for name in table.by_name if name in earlier.by_name}
    before = _by_key(earlier.by_name)
    for key, name in _by_key(table.by_name).items():
        if key in before:
            names[name] = before[key]
    return names


def _chosen_types(table: Table, earlier: Table, options: ReadOptions) -> dict[str, str]:
    """By the file's own names. A choice about a column that has gone is no mistake."""
    present = {name_key(name) for name in table.by_name}
    earlier_keys = {name_key(name) for name in earlier.by_name}
    gone = earlier_keys - present
    return {
        table.column(name).name: kind
        for name, kind in options.types.items()
        if name_key(name) not in gone
    }


def _renamed(table: Table, earlier_names: dict[str, str]) -> Table:
    changes = [f"'{name}' as '{old}'" for name, old in earlier_names.items() if name != old]
    if not changes:
        return table
    columns = tuple(
        replace(column, name=earlier_names.get(column.name, column.name))
        for column in table.columns
    )
    notice = f"Columns keep their earlier names: {listed_phrases(changes, most=MOST_NAMES)}."
    return replace(table, columns=columns, notices=(notice, *table.notices))
