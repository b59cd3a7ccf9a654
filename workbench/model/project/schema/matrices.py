"""A matrix of features, without the columns that only repeat the table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.data.table import Table
from workbench.engine.core.pool import map_parallel
from workbench.model.soundness import require
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature

CELLS_AT_ONCE = 2**17  # few enough to stay in cache while rows are turned into columns
FEWEST_ROWS_AT_ONCE = 1_024

StoredColumn = str | Array  # the name of the table's column that it repeats, or else its values


def _blocks(n_rows: int, n_columns: int) -> list[slice]:
    step = max(FEWEST_ROWS_AT_ONCE, CELLS_AT_ONCE // max(1, n_columns))
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def _as_features(table: Table, name: str, rows: Array) -> Array:
    """A category is its code, and any gap is NaN."""
    column = table.by_name[name]
    values = column.values.take(rows)
    return np.where(values < 0, np.nan, values) if column.is_coded else values


def matrix_record(
    X: Array, features: Sequence[Feature], *, table: Table, rows: Array
) -> list[StoredColumn]:
    """`rows` are those of the table that the matrix has."""
    names = [feature.name for feature in features]

    def repeats_in(block: slice) -> list[bool]:
        by_column = X[block].T.copy()
        return [
            name in table.by_name
            and values.tobytes() == _as_features(table, name, rows[block]).tobytes()
            for name, values in zip(names, by_column, strict=True)
        ]

    repeats = np.all(map_parallel(repeats_in, _blocks(*X.shape)), axis=0)
    return [name if repeats[position] else X[:, position] for position, name in enumerate(names)]


def read_matrix(columns: Sequence[StoredColumn], *, table: Table, rows: Array) -> Array:
    require(rows.ndim == 1 and len(rows) <= table.rows, "the rows")
    for column in columns:
        require(isinstance(column, str) or column.shape == rows.shape, "the matrix")
    X = np.empty((len(rows), len(columns)))

    def fill(block: slice) -> None:
        by_column = [
            _as_features(table, column, rows[block]) if isinstance(column, str) else column[block]
            for column in columns
        ]
        X[block] = np.transpose(by_column)

    map_parallel(fill, _blocks(*X.shape))
    return X
