"""Which character separates the cells of a text file."""

from __future__ import annotations

import re
import statistics
from collections.abc import Sequence
from itertools import islice

from workbench.data.reading.cell_kinds import CellKind, kind_of
from workbench.data.reading.source import HEAD_BYTES, Source
from workbench.data.table import SPACES

SEPARATORS = [",", ";", "\t", "|"]
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)  # a first line that Excel heeds
LONE_NUMBER_OR_GAP = re.compile(r"-?[\d.]+(,\d+)?|")
LONG_CELL = re.compile(r'([^,;\t|"]{80})[^,;\t|"]+')

LONGEST_HEADER = 2**20  # bytes
MOST_LINES = 200
FEWEST_LINES = 21  # however long they are
# A line is left out of the sample if it passes both of these.
LONG_LINE_CHARACTERS = 1_000
LONG_LINE_TIMES_USUAL = 50
FEWEST_ALIGNED_COLUMNS = 3


def find_separator(source: Source, expected: Sequence[str] = ()) -> str:
    """`expected` names, when a file is scored, can spare the slow search."""
    if plain := _separator_between(expected, source):
        return plain
    lines = _without_long_lines(_first_lines(source))
    if lines and (declared := DECLARATION.fullmatch(lines[0])):
        return declared[1]
    if _is_one_column_of_numbers(lines):
        return ";"  # any commas in it are decimal marks
    if sniffed := _sniff(lines):
        return sniffed
    return SPACES if _is_aligned_by_spaces(lines) else ","


def _separator_between(expected: Sequence[str], source: Source) -> str | None:
    """The one that cuts the first line into those names, if it has no other."""
    with source.open() as stream:
        line = stream.readline(LONGEST_HEADER).decode(errors="ignore")
    present = [separator for separator in SEPARATORS if separator in line]
    if len(present) != 1 or len(expected) < 2:
        return None
    names = {name.strip().strip('"') for name in line.split(present[0])}
    return present[0] if len(names.intersection(expected)) > len(expected) / 2 else None


def _first_lines(source: Source) -> list[str]:
    lines = []
    with source.open() as stream:
        for line in islice(stream, MOST_LINES):
            lines.append(line[:HEAD_BYTES].decode(errors="ignore").rstrip("\r\n"))
            if stream.tell() > HEAD_BYTES and len(lines) >= FEWEST_LINES:
                break
    return lines


def _without_long_lines(lines: list[str]) -> list[str]:
    """As many lines as fit in HEAD_BYTES, without those that are far longer than the rest."""
    lengths = [len(line) for line in lines if line]
    usual = statistics.median_low(lengths) if lengths else 0
    longest = max(LONG_LINE_CHARACTERS, LONG_LINE_TIMES_USUAL * usual)
    kept: list[str] = []
    room = HEAD_BYTES
    for line in lines:
        has_room = len(line) <= room or not kept
        if has_room and len(line) <= longest:
            kept.append(line)
            room -= len(line)
    return kept


def _is_one_column_of_numbers(lines: list[str]) -> bool:
    if len(lines) < 2 or "," in lines[0]:
        return False
    return all(LONE_NUMBER_OR_GAP.fullmatch(line) for line in lines[1:])


def _sniff(lines: list[str]) -> str | None:
    import clevercsv  # slow to import, so it stays out of the window's start-up

    # The time that clevercsv takes grows with the square of a cell's length.
    shortened = [LONG_CELL.sub(r"\1", line) for line in lines if line.strip()]
    dialect = clevercsv.Sniffer().sniff("\n".join(shortened), delimiters=SEPARATORS)
    return None if dialect is None else dialect.delimiter


def _is_aligned_by_spaces(lines: list[str]) -> bool:
    """Whether the later lines split into equally many words, with a number among them."""
    rows = [line.split() for line in lines[len(lines) // 2 :] if line.strip()]
    widths = {len(row) for row in rows}
    if len(widths) != 1 or len(rows[0]) < FEWEST_ALIGNED_COLUMNS:
        return False
    return any(kind_of(word) is CellKind.NUMBER for word in rows[0])
