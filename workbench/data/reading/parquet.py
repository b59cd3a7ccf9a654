"""From a Parquet file to the grid that the same table would give as CSV."""

from __future__ import annotations

import uuid
from datetime import MAXYEAR, MINYEAR

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.number_cells import TEXT, NumberCells, float_texts
from workbench.data.reading.grid import Grid, column_names
from workbench.data.reading.parquet_file import read_stored_columns
from workbench.data.reading.parsing import LONG_CODE
from workbench.data.reading.progress import Progress, stage
from workbench.data.reading.source import Source
from workbench.data.reading.verbatim import distinct_cells
from workbench.data.table import Reading, ReadOptions
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed, listed_rows
from workbench.runtime.reading.cells import read_number
from workbench.runtime.reading.raw_table import Cells, Texts

UNPACKING_SHARE = 0.5  # of the time
NOT_A_TIME = pd.NaT.value  # which some writers store as it is, and not as a null


def read_parquet_grid(
    source: Source, options: ReadOptions, progress: Progress, *, verbatim: bool
) -> Grid:
    """With `verbatim`, the grid also keeps each column as it was stored."""
    stored = read_stored_columns(source, stage(progress, end=UNPACKING_SHARE))
    names, notices = column_names([column.name for column in stored], width=len(stored))
    grid = Grid(
        names=[], columns=[], reading=_reading(options), decimal_is_proven=True, notices=notices
    )
    left_out = []
    for position, name in enumerate(names):
        stage(progress, start=UNPACKING_SHARE)(position / len(names))
        chunks = stored.pop(0).cells  # so that its memory is freed
        cells = _as_simple_type(chunks)
        if cells is None:
            left_out.append(name)
            continue
        grid.names.append(name)
        if verbatim:
            is_view = str(chunks.type).endswith("_view")  # of which Arrow cannot pick rows
            grid.stored[name] = pa.chunked_array([cells]) if is_view else chunks
            grid.columns.append(_cells_to_score(name, cells, grid))
        else:
            grid.columns.append(_cells_to_learn(name, cells, options, grid.notices))
    if left_out:
        _note_left_out(left_out, grid, source.name)
    grid.drop_empty(named=range(len(grid.names)), keep_rows=options.keep_all_rows)
    return grid


def _reading(options: ReadOptions) -> Reading:
    """With the layout of a plain CSV file, which is what an export's `read_csv` then expects."""
    return Reading(
        encoding="utf-8",
        separator=",",
        decimal=options.decimal or ".",
        skip_lines=0,
        has_header=True,
        gap_words=options.gap_words,
        as_shown=True,
        finds_units=True,
        is_parquet=True,
    )


def _note_left_out(names: list[str], grid: Grid, file_name: str) -> None:
    which = (
        f"{counted(len(names), 'column')} of lists, records or binary data "
        f"({listed(names, most=30)})"
    )
    advice = "Save each part that you need as a column of its own."
    if not grid.names:
        raise UserError(f"{file_name} has only {which}. {advice}")
    grid.notices.append(f"Left out {which}. {advice}")


def _as_simple_type(chunks: pa.ChunkedArray) -> pa.Array | None:
    """Numbers, truths, times or TEXT. None for what no cell of a table can hold."""
    kind = chunks.type
    if getattr(kind, "extension_name", "") == "arrow.uuid":
        return pa.array([_uuid_text(cell) for cell in chunks.to_pylist()], TEXT)
    if getattr(kind, "extension_name", "") == "pandas.period":
        return pa.array(chunks.to_pandas().map(str, na_action="ignore").astype(object), TEXT)
    if isinstance(kind, pa.BaseExtensionType):
        kind = kind.storage_type
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    if pa.types.is_nested(kind):
        return None
    is_typed = _is_number(kind) or pa.types.is_boolean(kind) or pa.types.is_temporal(kind)
    try:
        cells = chunks.cast(kind if is_typed else TEXT).combine_chunks()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    # Some programs store text as binary data, so only what cannot be text is left out.
    is_binary = not is_typed and "binary" in str(kind)
    if is_binary and pc.match_substring_regex(cells, r"[\x00-\x08]").true_count:
        return None
    return cells


def _uuid_text(cell: uuid.UUID | None) -> str:
    return "" if cell is None else str(cell)


def _is_number(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def _values(cells: pa.Array) -> Array:
    """A float32 or a decimal goes by its digits, so that 0.1 is the 0.1 of a CSV file."""
    if pa.types.is_float16(cells.type):
        cells = cells.cast(pa.float32())
    if pa.types.is_float32(cells.type) or pa.types.is_decimal(cells.type):
        cells = cells.cast(TEXT)
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False, writable=True)


def _number_texts(cells: pa.Array, values: Array) -> pa.Array:
    if pa.types.is_floating(cells.type):
        return float_texts(values)
    return cells.cast(TEXT).fill_null("")


def _texts(name: str, cells: pa.Array) -> Texts:
    """Of a column that is not of numbers."""
    if cells.type == TEXT:
        return distinct_cells(cells.fill_null(""))
    if pa.types.is_time(cells.type):
        cells = cells.cast(pa.time64("us"), safe=False)
    if pa.types.is_timestamp(cells.type) or pa.types.is_duration(cells.type):
        is_gap = pc.equal(cells.view(pa.int64()), NOT_A_TIME)
        cells = pc.if_else(is_gap, pa.scalar(None, cells.type), cells)
    encoded = cells.dictionary_encode()
    if pa.types.is_date(cells.type):
        distinct = encoded.dictionary.cast(pa.date32()).cast(TEXT).to_pylist()
    elif getattr(cells.type, "tz", None):
        distinct = _zoned_texts(name, encoded.dictionary)
    else:
        distinct = encoded.dictionary.to_pandas().astype(str).tolist()
    codes = encoded.indices.fill_null(len(distinct)).to_numpy()
    return Texts(codes, [*distinct, ""] if cells.null_count else distinct)


def _zoned_texts(name: str, moments: pa.Array) -> list[str]:
    """By the clock of their zone, but in UTC where that might pass the calendar's ends."""
    in_utc = moments.cast(pa.timestamp(moments.type.unit))
    years = in_utc.to_numpy().astype("datetime64[Y]").astype(np.int64) + 1970
    if moments.type.unit == "ns":
        is_ordinary = (years > pd.Timestamp.min.year) & (years < pd.Timestamp.max.year)
    else:
        is_ordinary = (years > MINYEAR) & (years < MAXYEAR)
    texts = in_utc.cast(TEXT).to_numpy(zero_copy_only=False, writable=True)
    try:
        texts[is_ordinary] = moments.filter(is_ordinary).to_pandas().astype(str)
    except (pa.ArrowInvalid, KeyError):
        raise UserError(
            f"The time zone of '{name}', {moments.type.tz}, is unknown. Save it in UTC."
        ) from None
    return texts.tolist()


def _cells_to_score(name: str, cells: pa.Array, grid: Grid) -> Cells:
    if not _is_number(cells.type):
        return _texts(name, cells)
    values = _values(cells)
    texts = _number_texts(cells, values)
    if np.isinf(values).any():  # the model names such cells
        return distinct_cells(texts)
    grid.numbers[name] = NumberCells(texts=texts, values=values, is_certain=True)
    return values


def _cells_to_learn(name: str, cells: pa.Array, options: ReadOptions, notices: list[str]) -> Cells:
    if not _is_number(cells.type):
        return _texts(name, cells)
    values = _values(cells)
    is_whole = pa.types.is_integer(cells.type) or getattr(cells.type, "scale", None) == 0
    has_long_codes = is_whole and (np.abs(values) >= LONG_CODE).any()
    if has_long_codes or options.types.get(name, "number") != "number":
        return distinct_cells(_number_texts(cells, values))
    infinite = np.flatnonzero(np.isinf(values))
    if len(infinite):
        notices.append(
            f"'{name}' has {counted(len(infinite), 'infinite number')} ({listed_rows(infinite)}), "
            "taken as gaps."
        )
    values[infinite] = np.nan
    values[np.isin(values, [read_number(word, ".") for word in options.gap_words])] = np.nan
    return values
