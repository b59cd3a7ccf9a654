"""What a model remembers of the file that it was trained on."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class FileLayout:
    """The field names are keys in exports."""

    encoding: str
    separator: str
    decimal: str
    skip_lines: int
    has_header: bool
    gap_words: tuple[str, ...] = ()
    has_row_names: bool = False  # the header is one name short
    surplus_cells: bool = False  # rows end in a separator that the header lacks
    as_shown: bool = False  # False where a workbook's 28% may have been learned as 0.28
    keep_all_rows: bool = False  # even those that look like units, totals or footnotes
