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
        return sum(map(bool, self.cells))

    @property
    def extent(self) -> int:
        return max((at + 1 for at, cell in enumerate(self.cells) if cell), default=0)

    def cell(self, at: int) -> str:
        return self.cells[at] if at < len(self.cells) else ""


def records(source: Source, separator: str, offset: int = 0) -> Iterator[CsvRow]:
    with source.open() as stream:
        stream.seek(offset)
        reader = csv.reader(
            (line.decode(errors="replace") for line in stream),
            delimiter=separator,
            skipinitialspace=True,
        )
        line = 0
        for cells in reader:
            yield CsvRow(line, offset, [cell.strip() for cell in cells])
            line, offset = reader.line_num, stream.tell()
