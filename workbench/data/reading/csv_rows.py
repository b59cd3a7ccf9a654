"""The rows of a source, one at a time, with where each begins."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from typing import NamedTuple

from workbench.data.reading.source import Source

csv.field_size_limit(2**30)


class CsvRow(NamedTuple):
    line: int  # counted from 0
    offset: int  # in bytes
    cells: list[str]

    @property
    def filled(self) -> int:
        """The number of cells that are not empty."""
        return sum(map(bool, self.cells))

    @property
    def extent(self) -> int:
        """The number of cells up to the last one that is filled."""
        return max((column + 1 for column, cell in enumerate(self.cells) if cell), default=0)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(source: Source, separator: str, offset: int = 0) -> Iterator[CsvRow]:
    """From the byte `offset` on. Lines are counted from there too."""
    with source.open() as stream:
        stream.seek(offset)
        lines = (line.decode(errors="replace") for line in stream)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        line = 0
        for cells in reader:
            yield CsvRow(line=line, offset=offset, cells=[cell.strip() for cell in cells])
            line = reader.line_num
            offset = stream.tell()
