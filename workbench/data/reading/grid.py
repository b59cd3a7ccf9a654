"""From a source to its raw table, with how it was read."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.data import limits
from workbench.data.reading.layout import TableLayout, find_layout
from workbench.data.reading.mending import (
    usual_width,
    with_long_rows_folded,
    with_standard_quotes,
    with_usable_header,
)
from workbench.data.reading.parsing import PLAIN_GAPS, Parser, Progress, Widths
from workbench.data.reading.separator import find_separator
from workbench.data.reading.source import Source, from_text
from workbench.data.table import SPACES, Reading, ReadOptions
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import decimal_evidence
from workbench.runtime.reading.orange import Declared
from workbench.runtime.reading.raw_table import Cells, RawTable, Texts, is_far_longer

# Programs write 1.2E+04 or 1E5, so 12E3 may well be a code.
EXPONENT_CODE = re.compile(r"\d{2,}E\d+")


@dataclass
class Grid(RawTable):
    names: list[str]
    columns: list[Cells]
    reading: Reading
    decimal_is_proven: bool
    notices: list[str]
    declared: Declared | None = None  # what the file itself says of its columns

    def keep(self, rows: Array) -> None:
        for at, cells in enumerate(self.columns):
            if isinstance(cells, Texts):
                codes, used = pd.factorize(cells.codes[rows])
                self.columns[at] = Texts(codes, [cells.distinct[code] for code in used])
            else:
                self.columns[at] = cells[rows]


def is_blank(cells: Cells) -> Array:
    return (
        np.array([not text for text in cells.distinct])[cells.codes]
        if isinstance(cells, Texts)
        else np.isnan(cells)
    )


def _plain_columns(layout: TableLayout, width: int, decimal: str, separator: str) -> list[int]:
    plain = re.compile(
        rf"[-+]?(?:0|[1-9]\d{{0,14}})?(?:{re.escape(decimal)}\d*)?(?:[eE][-+]?\d+)?", re.ASCII
    )
    found = []
    for at in range(width):
        cells = {row.cell(at) for row in layout.body}.difference(PLAIN_GAPS)
        if any(map(EXPONENT_CODE.fullmatch, cells)):
            continue
        if cells and all(map(plain.fullmatch, cells)):
            # In a file that may be European, a column of nothing but 1.234 or 1,234 deserves a notice.
            doubtful = (
                (decimal != "." or separator == ";")
                and decimal_evidence(cells)[0] != decimal
                and any(decimal in cell for cell in cells)
            )
            found += [] if doubtful else [at]
    return found


def _note_ragged(widths: Widths, first_line: int, expected: int, notices: list[str]) -> None:
    def described(rows: Array, comparison: str) -> str:
        subject = counted(len(rows), "row has", "rows have")
        line = first_line + widths.lines[rows[0]] + 1
        return (
            f"{subject} {comparison} than {expected} cells (row {listed(rows + 1, quote='')}), "
            f"{'on' if len(rows) == 1 else 'starting on'} line {line:,} of the file."
        )

    if len(short := np.flatnonzero(widths.counts < expected)):
        notices.append(f"{described(short, 'fewer')} The last columns are taken as gaps there.")
    if len(long := np.flatnonzero(widths.extents > expected)):
        notices.append(
            f"{described(long, 'more')} The extra cells are kept in an added column. "
            "A separator inside a value may have shifted the others."
        )


def _names(header: Sequence[str], width: int, notices: list[str]) -> list[str]:
    names: dict[str, None] = {}
    last_copy: dict[str, int] = {}
    taken = set(header)
    for at in range(width):
        name = wanted = (
            " ".join(header[at].split()) if at < len(header) else ""
        ) or f"column_{at + 1}"
        copies = last_copy.get(wanted, 0)
        while name in names or (copies and name in taken):
            copies += 1
            name = f"{wanted}.{copies}"
        last_copy[wanted] = copies
        if copies:
            notices.append(f"The name '{wanted}' is repeated; column {at + 1} is called '{name}'.")
        names[name] = None
    return list(names)


def _drop_empty(grid: Grid, named: list[bool], keep_rows: bool) -> None:
    empty, kept = np.ones(grid.rows, dtype=bool), []
    for at, cells in enumerate(grid.columns):
        blank = is_blank(cells)
        empty &= blank
        if named[at] or not blank.all():
            kept.append(at)
    grid.names, grid.columns = [grid.names[at] for at in kept], [grid.columns[at] for at in kept]
    if empty.any() and not keep_rows:
        grid.notices.append(f"Left out {counted(int(empty.sum()), 'row')} without a single value.")
        grid.keep(~empty)


def read_grid(
    source: Source,
    options: ReadOptions,
    progress: Progress,
    verbatim: bool = False,
    expected: Sequence[str] = (),
) -> Grid:
    """With `verbatim`, every cell stays the text that it was."""
    separator = chosen = source.separator or options.separator or find_separator(source)
    if separator == SPACES:
        with source.open() as stream:
            lines = ("\t".join(line.decode(errors="replace").split()) for line in stream)
            source, separator = (
                from_text(source.name, "\n".join(lines), encoding=source.encoding),
                "\t",
            )
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise UserError(
            f"The separator must be one plain character, such as , ; | or a tab, not {separator!r}."
        )
    try:
        source, mends = with_standard_quotes(source, separator)
        layout = find_layout(source, separator, options.header_row, expected)
        layout.notices.extend(mends)
        layout = with_usable_header(source, layout)
        grid = _parse(source, layout, separator, options, progress, verbatim)
    except UnicodeDecodeError:
        raise UserError(
            f"{source.name} is not {source.encoding} text. Choose another encoding."
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        row = re.search(r"EOF inside string starting at row (\d+)", str(error))
        cause = (
            f"a quotation mark near row {row[1]} is never closed" if row else "its lines are broken"
        )
        raise UserError(
            f"{source.name} cannot be read: {cause}. Mend that, or save it again as CSV."
        ) from None
    grid.reading = replace(grid.reading, separator=chosen, sheet=source.sheet, sheets=source.sheets)
    grid.reading = replace(grid.reading, as_shown=not options.as_stored)
    if source.doubt:
        grid.notices.insert(0, source.doubt)
    grid.notices[:0] = source.notices
    return grid


def _parse(
    source: Source,
    layout: TableLayout,
    separator: str,
    options: ReadOptions,
    progress: Progress,
    verbatim: bool,
) -> Grid:
    if is_far_longer(max(len(row.cells) for row in layout.body), usual_width(layout)):
        source, layout = with_long_rows_folded(source, layout, separator)
    notices, header = layout.notices, list(layout.header.cells) if layout.header else []
    proven = (
        options.decimal
        or decimal_evidence(cell for row in layout.body[:200] for cell in row.cells)[0]
    )
    if (
        proven == separator and not options.decimal
    ):  # quoted cells such as "1,2" say nothing about other columns
        proven = ""
    decimal = "." if source.sheet else proven or ("," if separator == ";" else ".")
    if (
        layout.header
        and len(layout.body) > 1
        and all(row.extent == len(header) + 1 for row in layout.body)
    ):
        if len({row.cells[0] for row in layout.body}) < len(layout.body):
            raise UserError(
                f"Every row of {source.name} has one more cell than its header. Add the missing name, or check for "
                "a separator inside the values."
            )
        notices.append("The header is one name short, so the first column is taken as row names.")
        header.insert(0, "")
    width = max(len(header), *(len(row.cells) for row in layout.body))
    parser = Parser(
        source, layout.body[0].offset, separator, "." if decimal == separator else decimal, progress
    )
    quick = not (verbatim or options.gap_words or decimal == separator)
    names = _names(header, width, [])
    plain = _plain_columns(layout, width, decimal, separator) if quick else []
    plain = [at for at in plain if options.types.get(names[at], "number") == "number"]
    try:
        columns, even = parser.columns(width, plain)
    except pd.errors.ParserError as error:
        if "Expected" not in str(error):
            raise
        width = parser.widest()
        if is_far_longer(width, usual_width(layout)):
            parser.source, layout = with_long_rows_folded(source, layout, separator)
            width = max(len(header), parser.widest())
        if width > limits.COLUMNS:
            raise UserError(
                f"A row of {source.name} has {width:,} cells; the limit is {limits.COLUMNS:,}."
            ) from None
        columns, even = parser.columns(width, plain)
    expected = max((at + 1 for at, name in enumerate(header) if name), default=0)
    usual = int(np.median([row.extent for row in layout.body]))
    if not even or any(
        not is_blank(cells).all() for cells in columns[max(expected, usual) :] if header
    ):
        _note_ragged(parser.widths(), layout.body[0].line, max(expected, usual), notices)
    for at, cells in enumerate(columns):
        if not isinstance(cells, Texts):
            continue
        for text in cells.distinct:
            if "\n" in text and text.count(separator) >= max(1, width - 1):
                lines = text.count("\n") + 1
                row = int(np.argmax(cells.codes == cells.distinct.index(text))) + 1
                notices.append(
                    f"A cell of row {row:,}, column {at + 1} ({listed([text])}) has {lines:,} "
                    "lines, and seems to hold whole rows. Check its quotes."
                )
                break
    first_line, named = (
        (layout.header or layout.body[0]).line,
        len(layout.header.cells) if layout.header else width,
    )
    shape = {
        "has_row_names": len(header) > named,
        "surplus_cells": len(layout.body[0].cells) > max(named, len(header)),
    }
    reading = Reading(
        source.encoding,
        separator,
        decimal,
        first_line,
        bool(header),
        options.gap_words,
        None,
        (),
        **shape,
    )
    grid = Grid(_names(header, width, notices), columns, reading, bool(proven), notices)
    _drop_empty(
        grid, [at < len(header) and bool(header[at]) for at in range(width)], options.keep_all_rows
    )
    return grid
