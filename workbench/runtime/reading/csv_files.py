"""How an export reads a text file."""

from __future__ import annotations

import io
import os

import numpy as np
import pandas as pd

from ..errors import UserError
from .file_layout import FileLayout
from .line_ends import standard_line_ends
from .odd_rows import find_odd_rows, odd_row_notices
from .quotes import QUOTED_CELL, has_doubtful_quotes, mend_quotes
from .raw_table import Cells, RawTable, Texts, is_far_longer

FIRST_LINES = 20  # that are measured for the usual number of cells
SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", r"\s+": "spaces"}


def read_like_training(
    path: str | os.PathLike[str], layout: FileLayout, *, n_needed: int
) -> tuple[pd.DataFrame, list[str]]:
    """The cells of a file that is laid out as the training file was, and notices about them.

    `n_needed` is the number of columns that the model reads.
    """
    name = os.path.basename(path)
    try:
        with open(path, encoding=layout.encoding, newline="") as file:
            text, notices = standard_line_ends(file.read())
    except UnicodeError:
        raise UserError(
            f"{name} is not {layout.encoding} text, as the training file was. "
            "Save it so, or read it with pandas."
        ) from None
    if n_needed > 1:
        _check_separator(text, name, layout)
    if len(layout.separator) == 1 and has_doubtful_quotes(text.encode()):
        text, quote_notices = mend_quotes(text, layout.separator, name)
        notices += quote_notices
    frame = _text_frame(text, name, layout)
    return _data_rows(frame, layout, notices), notices


def _separator_name(separator: str) -> str:
    return SEPARATOR_NAMES.get(separator, repr(separator))


def _check_separator(text: str, name: str, layout: FileLayout) -> None:
    """pandas would make one column of a file that has another."""
    lines = text.split("\n", layout.skip_lines + 1)
    if len(layout.separator) > 1 or len(lines) <= layout.skip_lines:
        return
    first_line = QUOTED_CELL.sub("", lines[layout.skip_lines])
    commonest = max(SEPARATOR_NAMES, key=first_line.count)
    if layout.separator not in first_line and commonest in first_line:
        raise UserError(
            f"The cells of {name} are separated by {_separator_name(commonest)}, but those of the "
            f"training file by {_separator_name(layout.separator)}. "
            "Save it so, or read it with pandas."
        )


def _text_frame(text: str, name: str, layout: FileLayout) -> pd.DataFrame:
    # Titles become empty lines, so that pandas' messages count lines as the file does.
    *titles, body = text.split("\n", layout.skip_lines)
    _check_first_lines(body, name, layout)
    try:
        frame = pd.read_csv(
            io.BytesIO(("\n" * len(titles) + body).encode()),
            sep=layout.separator,
            header=0 if layout.has_header else None,
            index_col=None if layout.has_row_names else False,
            skipinitialspace=True,
            dtype=object,
            na_filter=False,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise UserError(
            f"{name} is not laid out as the training file was, with cells separated by "
            f"{_separator_name(layout.separator)} ({str(error).strip()}). "
            "Mend that line, or read the file with pandas."
        ) from None
    if layout.has_row_names:
        frame = frame.rename_axis("column_1").reset_index()
    if not layout.has_header:
        frame.columns = [f"column_{position + 1}" for position in range(frame.shape[1])]
    return frame


def _check_first_lines(body: str, name: str, layout: FileLayout) -> None:
    """pandas refuses a long row further down, but pads every row to one of the first two."""
    lines = body.split("\n", FIRST_LINES)[:FIRST_LINES]
    has_cells_across_lines = any(line.count('"') % 2 for line in lines)
    widths = {
        number: QUOTED_CELL.sub("", line).count(layout.separator) + 1
        for number, line in enumerate(lines, start=layout.skip_lines + 1)
        if line.strip()
    }
    if len(widths) < FIRST_LINES / 2 or has_cells_across_lines:
        return
    usual = int(np.median(list(widths.values())))
    for number, width in list(widths.items())[:2]:
        if is_far_longer(width, usual):
            raise UserError(
                f"Line {number:,} of {name} has {width:,} cells, but the rows under it have "
                f"{usual:,}. Mend that line."
            )


def _data_rows(frame: pd.DataFrame, layout: FileLayout, notices: list[str]) -> pd.DataFrame:
    """Without the rows that training would have left out."""
    frame = frame[(frame != "").any(axis=1)].reset_index(drop=True)
    if layout.keep_all_rows or frame.empty:
        return frame
    table = _raw_table(frame)
    odd_rows = find_odd_rows(table, decimal=layout.decimal, has_header=layout.has_header)
    notices += odd_row_notices(table, odd_rows, way_out="pandas.read_csv keeps it.")
    return frame.drop(index=list(odd_rows)).reset_index(drop=True)


def _raw_table(frame: pd.DataFrame) -> RawTable:
    names = []
    columns: list[Cells] = []
    for position, (label, cells) in enumerate(frame.items()):
        codes, distinct = pd.factorize(cells.to_numpy(dtype=object, na_value=""))
        stripped = np.array([str(cell).strip() for cell in distinct], dtype=object)
        merged_codes, texts = pd.factorize(stripped)
        is_unnamed = label == f"Unnamed: {position}"
        if is_unnamed and not any(texts):
            continue
        names.append(f"column_{position + 1}" if is_unnamed else " ".join(label.split()))
        columns.append(Texts(codes=merged_codes[codes], distinct=list(texts)))
    return RawTable(names, columns)
