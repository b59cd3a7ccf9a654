"""How an export reads a text file."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..answer import Node
from ..columns import read_measures
from ..errors import UserError
from .cells import name_key
from .odd_rows import find_odd_rows, odd_row_notices
from .percents import SCALED_MARK
from .quotes import has_doubtful_quotes, mend_quotes
from .raw_table import Cells, RawTable, Texts, is_far_longer

QUOTED_CELL = re.compile(r'"[^"]*"')


def _check_first_lines(body: str, name: str, reading: Node) -> None:
    """pandas refuses a long row further down, but pads every row to one of the first two."""
    lines = [(at, line) for at, line in enumerate(body.split("\n", 20)[:20]) if line.strip()]
    widths = [QUOTED_CELL.sub("", line).count(reading["separator"]) + 1 for _, line in lines]
    if len(lines) < 10 or any(line.count('"') % 2 for _, line in lines):
        return
    usual = int(np.median(widths))
    for (at, _), width in zip(lines[:2], widths):
        if is_far_longer(width, usual):
            raise UserError(
                f"Line {reading['skip_lines'] + at + 1:,} of {name} has {width:,} cells, but the "
                f"rows under it have {usual:,}. Mend that line."
            )


def _text_frame(text: str, name: str, reading: Node) -> pd.DataFrame:
    # Titles become empty lines, so that pandas' messages count lines as the file does.
    *titles, body = text.split("\n", reading["skip_lines"])
    _check_first_lines(body, name, reading)
    try:
        frame = pd.read_csv(
            io.BytesIO(("\n" * len(titles) + body).encode()),
            sep=reading["separator"],
            header=0 if reading["has_header"] else None,
            index_col=None if reading["has_row_names"] else False,
            skipinitialspace=True,
            dtype=object,
            na_filter=False,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        raise UserError(
            f"{name} is not laid out as the training file was ({str(error).strip()}). "
            "Mend that line, or read the file with pandas."
        ) from None
    if reading["has_row_names"]:
        frame = frame.rename_axis("column_1").reset_index()
    if not reading["has_header"]:
        frame.columns = [f"column_{at + 1}" for at in range(frame.shape[1])]
    return frame


def _raw_table(frame: pd.DataFrame) -> RawTable:
    names = []
    columns: list[Cells] = []
    for at, (label, cells) in enumerate(frame.items()):
        codes, distinct = pd.factorize(cells.to_numpy(dtype=object, na_value=""))
        merged, texts = pd.factorize(np.array([str(cell).strip() for cell in distinct], object))
        is_unnamed = label == f"Unnamed: {at}"
        if is_unnamed and not any(texts):
            continue
        names.append(f"column_{at + 1}" if is_unnamed else " ".join(label.split()))
        columns.append(Texts(merged[codes], list(texts)))
    return RawTable(names, columns)


def _data_rows(frame: pd.DataFrame, reading: Node, notices: list[str]) -> pd.DataFrame:
    """Without the rows that training would have left out."""
    frame = frame[(frame != "").any(axis=1)].reset_index(drop=True)
    if reading.get("keep_all_rows") or frame.empty:
        return frame
    table = _raw_table(frame)
    odd = find_odd_rows(table, decimal=reading["decimal"], has_header=reading["has_header"])
    notices += odd_row_notices(table, odd, way_out="pandas.read_csv keeps it.")
    return frame.drop(index=list(odd)).reset_index(drop=True)


def read_like_training(
    path: str | os.PathLike[str], specs: Sequence[Node], reading: Node
) -> tuple[pd.DataFrame, list[str]]:
    """The rows of a file that is laid out as the training file was, and notices about them."""
    name = os.path.basename(path)
    notices: list[str] = []
    with open(path, encoding=reading["encoding"]) as file:
        text = file.read()
    if len(reading["separator"]) == 1 and has_doubtful_quotes(text.encode()):
        text, notices = mend_quotes(text, reading["separator"], name)
    frame = _data_rows(_text_frame(text, name, reading), reading, notices)
    inputs = {name_key(spec["name"]): spec for spec in specs}
    for label in frame.columns:
        spec = inputs.get(name_key(label))
        if spec and spec["type"] == "number":
            frame[label] = read_measures(spec, frame[label], reading, notices)
    if any("percent" in spec for spec in specs):
        frame.attrs[SCALED_MARK] = True
    return frame, notices
