"""Line ends of any system, and the stray carriage returns that pasted text brings into a cell."""

from __future__ import annotations

import re
import statistics

from ..errors import counted
from .quotes import QUOTED_CELL, TYPICAL_LINES

LINE_END = re.compile(r"\r+\n")
LINES_PER_STRAY = 10  # more carriage returns than that are line ends


def standard_line_ends(text: str) -> tuple[str, list[str]]:
    """The text with line feeds alone, and a notice if a carriage return was none."""
    if "\r" not in text:
        return text, []
    text = LINE_END.sub("\n", text)
    n_strays = text.count("\r")
    if not n_strays or n_strays * LINES_PER_STRAY > text.count("\n"):
        return text.replace("\r", "\n"), []

    lines = text.split("\n")
    broken = _rows_with_strays(lines)
    for position in broken:
        lines[position] = re.sub(r"\r+", " ", lines[position])
    text = "\n".join(lines).replace("\r", "\n")
    if not broken:
        return text, []
    notice = (
        f"{counted(len(broken), 'row has', 'rows have')} a stray line break inside a cell, first "
        f"on line {broken[0] + 1:,} of the file. It is read as a space."
    )
    return text, [notice]


def _rows_with_strays(lines: list[str]) -> list[int]:
    """The lines that are one whole row, although a carriage return stands outside their quotes."""
    sample = [QUOTED_CELL.sub("", line) for line in lines[:TYPICAL_LINES] if line]
    usual_counts = {
        separator: statistics.median_low([line.count(separator) for line in sample] or [0])
        for separator in ",;\t|"
    }
    separator, usual = max(usual_counts.items(), key=lambda item: item[1])
    if not usual:  # in a single column, nothing tells a cell's parts from rows
        return []

    def is_one_row(line: str) -> bool:
        bare = QUOTED_CELL.sub("", line)
        has_stray = "\r" in bare.strip() and '"' not in bare
        return has_stray and bare.count(separator) == usual

    # The first line may be a title and the header.
    return [at for at, line in enumerate(lines) if at and "\r" in line and is_one_row(line)]
