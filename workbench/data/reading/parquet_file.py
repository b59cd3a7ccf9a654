"""The columns of a Parquet file, as Arrow arrays of the types that it states."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.data import limits
from workbench.data.reading.progress import Progress
from workbench.data.reading.source import Source
from workbench.runtime.errors import UserError

BATCH_CELLS = 2**22
UNNAMED_INDEX = "__index_level_"  # as pandas starts its field's name


class StoredColumn(NamedTuple):
    name: str  # empty for an index without one
    cells: pa.ChunkedArray


def read_stored_columns(source: Source, progress: Progress) -> list[StoredColumn]:
    # This has pandas tell Arrow of its periods, or months would be read as counts from 1970.
    pa.array(pd.array([], dtype="period[M]"))
    with source.open() as stream:
        try:
            file = pq.ParquetFile(
                stream,
                pre_buffer=False,
                coerce_int96_timestamp_unit="us",  # in nanoseconds, 9999 would wrap round to 1816
                page_checksum_verification=True,
            )
            _check_size(source.name, file)
            return _index_first(_whole_table(file, progress))
        except (MemoryError, UserError):
            raise
        except pa.ArrowNotImplementedError as error:
            raise UserError(
                f"{source.name} uses a part of Parquet that cannot be read ({error}). "
                "Save it again with the usual settings, or as CSV."
            ) from None
        except (pa.ArrowException, OSError, ValueError, KeyError):
            raise UserError(
                f"{source.name} is a Parquet file that is damaged or cut short. "
                "Copy or save it again."
            ) from None


def _check_size(name: str, file: pq.ParquetFile) -> None:
    """From the footer alone. A small file can hold billions of equal cells."""
    metadata = file.metadata
    n_columns = len(file.schema_arrow)
    if not metadata.num_rows or not n_columns:
        raise UserError(f"{name} has no rows. Choose a file with a table in it.")
    if n_columns > limits.COLUMNS:
        raise UserError(
            f"{name} has {n_columns:,} columns; the limit is {limits.COLUMNS:,}. "
            "Save fewer columns."
        )
    if metadata.num_rows * n_columns > limits.PARQUET_CELLS:
        raise UserError(
            f"{name} has {metadata.num_rows * n_columns:,} cells; the limit is "
            f"{limits.PARQUET_CELLS:,}. Save fewer rows or columns."
        )
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    if sum(group.total_byte_size for group in groups) > limits.FILE_BYTES:
        raise UserError(
            f"{name} unpacks to more than the limit of 4 GB. Save fewer rows or columns."
        )


def _whole_table(file: pq.ParquetFile, progress: Progress) -> pa.Table:
    batches = []
    n_rows = 0
    # Arrow's own threads must not read a Python file: that can hang the program's exit.
    for batch in file.iter_batches(BATCH_CELLS // len(file.schema_arrow), use_threads=False):
        batch.validate(full=True)
        batches.append(batch)
        n_rows += len(batch)
        progress(n_rows / file.metadata.num_rows)
    return pa.Table.from_batches(batches).replace_schema_metadata(file.schema_arrow.metadata)


def _index_first(table: pa.Table) -> list[StoredColumn]:
    """As pandas would write them to CSV. Parquet has its index last, or only in the footer."""
    described = (table.schema.pandas_metadata or {}).get("index_columns", [])
    index = [_counted(entry) for entry in described if _is_named_range(entry, len(table))]
    others = []
    for name, cells in zip(table.column_names, table.columns, strict=True):
        if name not in described:
            others.append(StoredColumn(name, cells))
        elif not name.startswith(UNNAMED_INDEX):
            index.append(StoredColumn(name, cells))
        elif not pa.types.is_integer(cells.type):  # those are the row numbers left by a filter
            index.append(StoredColumn("", cells))
    return [*index, *others]


def _is_named_range(entry: Any, n_rows: int) -> bool:
    """Other programs copy the footer as it is, although they leave out rows."""
    if not isinstance(entry, dict) or entry.get("name") is None:
        return False
    return len(range(entry["start"], entry["stop"], entry["step"])) == n_rows


def _counted(entry: dict[str, Any]) -> StoredColumn:
    numbers = np.arange(entry["start"], entry["stop"], entry["step"])
    return StoredColumn(str(entry["name"]), pa.chunked_array([numbers]))
