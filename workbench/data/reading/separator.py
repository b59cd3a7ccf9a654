"""Which character separates the cells of a text file."""

from __future__ import annotations

import re
import statistics
from itertools import islice

from workbench.data.reading.cell_kinds import _kind
from workbench.data.reading.source import HEAD_BYTES, Source
from workbench.data.table import SPACES

SNIFFED_LINES = 200
LONG_RUN = re.compile(r'([^,;\t|"]{80})[^,;\t|"]+')


def _first_lines(source: Source) -> list[str]:
    """A sample to find the separator in, without the lines that are far longer than the rest."""
    lines: list[str] = []
    with source.open() as stream:
        for raw in islice(stream, SNIFFED_LINES):
            lines.append(raw[:HEAD_BYTES].decode(errors="ignore").rstrip("\r\n"))
            if stream.tell() > HEAD_BYTES and len(lines) > 20:
                break
    usual = statistics.median_low([len(line) for line in lines if line] or [0])
    kept: list[str] = []
    room = HEAD_BYTES
    for line in lines:
        if len(line) <= max(1_000, 50 * usual) and (len(line) <= room or not kept):
            kept.append(line)
            room -= len(line)
    return kept


def find_separator(source: Source) -> str:
    import clevercsv  # slow to import, so it stays out of the window's start-up

    lines = _first_lines(source)
    if lines and (declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE)):
        return declared[1]
    # The time that clevercsv takes grows with the square of a cell's length.
    sample = "\n".join(LONG_RUN.sub(r"\1", line) for line in lines if line.strip())
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(",;\t|"))
    if (
        len(lines) > 1
        and "," not in lines[0]
        and all(re.fullmatch(r"-?[\d.]+(,\d+)?|", line) for line in lines[1:])
    ):
        return ";"  # one column, perhaps with decimal commas
    if dialect is not None and dialect.delimiter:
        return dialect.delimiter
    words = [line.split() for line in lines[len(lines) // 2 :] if line.strip()]
    aligned = len({len(row) for row in words}) == 1 and len(words[0]) > 2
    return SPACES if aligned and any(_kind(word) == "number" for word in words[0]) else ","
