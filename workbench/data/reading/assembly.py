"""From a source to its grid: finding the layout, mending, parsing and naming the columns."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from workbench.data import limits
from workbench.data.reading.csv_rows import CsvRow
from workbench.data.reading.grid import EXPONENT_CODE, Grid, column_names
from workbench.data.reading.layout import TableLayout, find_layout
from workbench.data.reading.mending import (
    usual_width,
    with_long_rows_folded,
    with_standard_quotes,
    with_usable_header,
)
from workbench.data.reading.parsing import Parsed, Parser
from workbench.data.reading.progress import Progress
from workbench.data.reading.ragged_rows import ragged_row_notices, swallowed_row_notices
from workbench.data.reading.separator import find_separator
from workbench.data.reading.source import Source, from_text, with_standard_line_ends
from workbench.data.table import SPACES, Reading, ReadOptions
from workbench.runtime.errors import UserError
from workbench.runtime.reading.cells import PLAIN_GAPS, decimal_evidence
from workbench.runtime.reading.raw_table import is_far_longer

DECIMAL_EVIDENCE_ROWS = 200


def read_grid(
    source: Source,
    options: ReadOptions,
    progress: Progress,
    *,
    verbatim: bool = False,
    expected: Sequence[str] = (),
) -> Grid:
    """With `verbatim`, every cell stays the text that it was."""
    as_given = source
    chosen_separator = source.separator or options.separator or find_separator(source, expected)
    separator = chosen_separator
    if separator == SPACES:
        source = _with_tabs_for_spaces(source)
        separator = "\t"
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise UserError(
            f"The separator must be one plain character, such as , ; | or a tab, not {separator!r}."
        )
    try:
        source, quote_notices = with_standard_quotes(source, separator)
        layout = find_layout(source, separator, options.header_row, expected)
        layout.notices.extend(quote_notices)
        layout = with_usable_header(source, layout)
        if is_far_longer(layout.widest_row, usual_width(layout)):
            source, layout = with_long_rows_folded(source, layout, separator)
        grid = _read_body(source, layout, separator, options, progress, verbatim=verbatim)
    except UnicodeDecodeError:
        raise UserError(
            f"{source.name} is not {source.encoding} text. Choose another encoding."
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        # Only a file's head is searched for carriage returns, unless it fails like this.
        mended = with_standard_line_ends(as_given)
        if mended is None:
            raise _broken_lines_error(source, error) from None
        return read_grid(mended, options, progress, verbatim=verbatim, expected=expected)
    grid.reading = replace(grid.reading, separator=chosen_separator)
    return grid


def _with_tabs_for_spaces(source: Source) -> Source:
    with source.open() as stream:
        lines = ["\t".join(line.decode(errors="replace").split()) for line in stream]
    tabbed = from_text(source.name, "\n".join(lines), source.encoding)
    return replace(tabbed, notices=source.notices)


def _broken_lines_error(source: Source, error: Exception) -> UserError:
    if row := re.search(r"EOF inside string starting at row (\d+)", str(error)):
        cause = f"a quotation mark near row {row[1]} is never closed"
    else:
        cause = "its lines are broken"
    return UserError(f"{source.name} cannot be read: {cause}. Mend that, or save it again as CSV.")


def _read_body(
    source: Source,
    layout: TableLayout,
    separator: str,
    options: ReadOptions,
    progress: Progress,
    *,
    verbatim: bool,
) -> Grid:
    header = _header_cells(source, layout)
    proven_decimal = options.decimal or _proven_decimal(layout, separator)
    decimal = _file_decimal(source, separator, proven_decimal)
    parser = Parser(
        source=source,
        start=layout.body[0].offset,
        separator=separator,
        decimal="." if decimal == separator else decimal,
        progress=progress,
    )
    needs_all_text = verbatim or bool(options.gap_words) or decimal == separator
    plain = [] if needs_all_text else _plain_columns(parser, layout, header, options)
    parsed = _parse_verbatim(parser, layout, header, decimal) if verbatim else None
    if parsed is None:
        parsed, layout = _parse_at_full_width(parser, layout, header, plain)
    names, name_notices = column_names(header, width=len(parsed.columns))

    header_width = len(layout.header.cells) if layout.header else len(names)
    reading = Reading(
        encoding=source.encoding,
        separator=separator,
        decimal=decimal,
        skip_lines=(layout.header or layout.body[0]).line,
        has_header=bool(header),
        gap_words=options.gap_words,
        sheet=source.sheet,
        sheets=source.sheets,
        has_row_names=len(header) > header_width,
        surplus_cells=len(layout.body[0].cells) > max(header_width, len(header)),
        as_shown=not options.as_stored,
        finds_units=True,
    )
    notices = [
        *source.notices,
        *layout.notices,
        *ragged_row_notices(parsed, parser, layout, header),
        *swallowed_row_notices(parsed.columns, separator),
        *name_notices,
    ]
    grid = Grid(
        names=names,
        columns=parsed.columns,
        reading=reading,
        decimal_is_proven=bool(proven_decimal),
        notices=notices,
        numbers={names[position]: cells for position, cells in parsed.numbers.items()},
    )
    named = {position for position, name in enumerate(header) if name}
    grid.drop_empty(named, keep_rows=options.keep_all_rows)
    return grid


def _header_cells(source: Source, layout: TableLayout) -> list[str]:
    """With an empty name in front where the rows have names, as R writes them."""
    if layout.header is None:
        return []
    header = layout.header.cells
    body = layout.body
    is_one_short = len(body) > 1 and all(row.extent == len(header) + 1 for row in body)
    if not is_one_short:
        return header
    first_cells = {row.cells[0] for row in body}
    if len(first_cells) < len(body):
        raise UserError(
            f"Every row of {source.name} has one more cell than its header. "
            "Add the missing name, or check for a separator inside the values."
        )
    layout.notices.append(
        "The header is one name short, so the first column is taken as row names."
    )
    return ["", *header]


def _proven_decimal(layout: TableLayout, separator: str) -> str:
    """The mark that the first rows prove, or ""."""
    cells = (cell for row in layout.body[:DECIMAL_EVIDENCE_ROWS] for cell in row.cells)
    proven, _ = decimal_evidence(cells)
    # Quoted cells such as "1,2" say nothing about other columns.
    return "" if proven == separator else proven


def _file_decimal(source: Source, separator: str, proven: str) -> str:
    if source.sheet:  # its numbers were written by this program
        return "."
    if proven:
        return proven
    return "," if separator == ";" else "."


def _plain_columns(
    parser: Parser, layout: TableLayout, header: list[str], options: ReadOptions
) -> list[int]:
    """The columns that pandas may parse by itself, judged from the first rows."""
    names, _ = column_names(header, width=max(len(header), layout.widest_row))
    return [
        position
        for position, name in enumerate(names)
        if options.types.get(name, "number") == "number"
        and _holds_plain_numbers(layout.body, position, parser)
    ]


def _holds_plain_numbers(rows: list[CsvRow], column: int, parser: Parser) -> bool:
    cells = {row.cell(column) for row in rows}.difference(PLAIN_GAPS)
    if not cells or any(map(EXPONENT_CODE.fullmatch, cells)):
        return False
    decimal = parser.decimal
    plain_number = re.compile(
        rf"[-+]?(?:0|[1-9]\d{{0,14}})?(?:{re.escape(decimal)}\d*)?(?:[eE][-+]?\d+)?", re.ASCII
    )
    if not all(map(plain_number.fullmatch, cells)):
        return False
    # In a file that may be European, a column of nothing but 1.234 or 1,234 deserves a notice.
    may_be_european = decimal != "." or parser.separator == ";"
    if may_be_european and any(decimal in cell for cell in cells):
        proven, _ = decimal_evidence(cells)
        return proven == decimal
    return True


def _parse_verbatim(
    parser: Parser, layout: TableLayout, header: list[str], decimal: str
) -> Parsed | None:
    from workbench.data.reading.verbatim import parse_verbatim  # pyarrow stays out of start-up

    if parser.source.sheet:  # older models need a workbook's texts: see scoring/stored_cells.py
        return None
    return parse_verbatim(parser, max(len(header), layout.widest_row), decimal)


def _parse_at_full_width(
    parser: Parser, layout: TableLayout, header: list[str], plain: list[int]
) -> tuple[Parsed, TableLayout]:
    """Tries the width of the first rows, and measures the whole file only if a row is longer."""
    try:
        return parser.parse(max(len(header), layout.widest_row), plain), layout
    except pd.errors.ParserError as error:
        if "Expected" not in str(error):  # as in "Expected 3 fields in line 7, saw 4"
            raise
    width = parser.widest_row()
    if is_far_longer(width, usual_width(layout)):
        parser.source, layout = with_long_rows_folded(parser.source, layout, parser.separator)
        width = max(len(header), parser.widest_row())
    if width > limits.COLUMNS:
        raise UserError(
            f"A row of {parser.source.name} has {width:,} cells; the limit is {limits.COLUMNS:,}."
        )
    return parser.parse(width, plain), layout
