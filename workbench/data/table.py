"""A table as it was understood, and the choices that led to it."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workbench.data.file_mark import FileMark
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, listed
from workbench.runtime.reading.cells import name_key, number_text
from workbench.runtime.reading.dates import date_text
from workbench.runtime.reading.units import seem_to_have_units

TYPES = ("number", "category", "date", "text")
SPACES = r"\s+"  # the separator that stands for any run of spaces
LEVELS_TRIED_FOR_UNITS = 300


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices. None leaves a choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 for a file without one
    day_first: bool | None = None
    sheet: str | None = None
    gap_words: tuple[str, ...] = ()
    keep_all_rows: bool = False  # even those that look like units, totals or footnotes
    types: dict[str, str] = field(default_factory=dict)
    as_stored: bool = False  # a workbook without its percent and code formats or merged cells


@dataclass(frozen=True)
class Reading:
    """How a file was in fact read."""

    encoding: str
    separator: str
    decimal: str
    skip_lines: int
    has_header: bool
    gap_words: tuple[str, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    has_row_names: bool = False  # the header is one name short
    surplus_cells: bool = False  # rows end in a separator that the header lacks
    as_shown: bool = False  # if not, a workbook's 28% was read as 0.28, as in older projects
    finds_units: bool = False  # if not, "74 bhp" was a category, as in older projects
    is_parquet: bool = False  # the fields above then describe its table as a plain CSV file


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    type: str  # one of TYPES
    # Floats with NaN gaps (dates as days since 1970), or positions in `levels` with -1 gaps.
    values: Array
    levels: tuple[str, ...] = ()  # commonest first
    decimal: str = "."
    day_first: bool = True
    why_ignored: str = ""  # set if the column is no input unless the user says so
    is_declared_target: bool = False  # by the file itself
    clock: str = (
        ""  # set if the numbers are hours, read from times: see runtime/reading/durations.py
    )
    percent_signs: str = ""  # "all" or "some", if the numbers were written as percentages
    unit: str = ""  # set if the numbers were written with one, as in "74 bhp"
    spellings: tuple[tuple[float, str], ...] = ()  # of the values with their unit, if they are few

    @property
    def is_coded(self) -> bool:
        return self.type in ("category", "text")

    @cached_property
    def digest(self) -> str:
        of_levels = zlib.crc32(repr(self.levels).encode())
        of_both = zlib.crc32(np.ascontiguousarray(self.values).data, of_levels)
        return f"{of_both:08x}"

    def gaps(self) -> Array:
        return self.values < 0 if self.is_coded else np.isnan(self.values)

    @cached_property
    def missing(self) -> int:
        return int(self.gaps().sum())

    def floats(self) -> Array:
        return np.where(self.values < 0, np.nan, self.values) if self.is_coded else self.values

    def show(self, value: float) -> str:
        if self.is_coded:
            return self.levels[int(value)] if value >= 0 else ""
        if np.isnan(value):
            return ""
        return date_text(value) if self.type == "date" else number_text(value)

    def as_written(self, value: float) -> str:
        """As `show`, but with the unit, so that a class is "36 months" as it is in the file."""
        if not self.unit or np.isnan(value):
            return self.show(value)
        return dict(self.spellings).get(value, f"{self.show(value)} {self.unit}")

    def text(self, row: int) -> str:
        return self.show(self.values[row])

    def texts(self, rows: Array | slice = slice(None)) -> Array:
        distinct, codes = np.unique(self.values[rows], return_inverse=True)
        shown = [self.show(value) for value in distinct.tolist()]
        return np.array(shown, dtype=object)[codes]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    reading: Reading
    options: ReadOptions = field(default_factory=ReadOptions)
    notices: tuple[str, ...] = ()
    path: str = ""  # empty for a sample, a paste, or a project's table whose file was not found
    file_mark: FileMark | None = None  # how a saved project remembers the file

    @property
    def files(self) -> list[str | FileMark]:
        """All that is known of its file, which no output may replace."""
        return [file for file in (self.path, self.file_mark) if file]

    @property
    def is_file_lost(self) -> bool:
        return self.file_mark is not None and not self.path

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def options_for_reload(self) -> ReadOptions:
        """An older project's file is read as it was, or scales and types would change under it."""
        options = self.options
        if not self.reading.finds_units:
            options = replace(options, types=self._types_of_words_with_units() | options.types)
        if self.reading.sheet is None or self.reading.as_shown:
            return options
        return replace(options, sheet=self.reading.sheet, as_stored=True)

    def _types_of_words_with_units(self) -> dict[str, str]:
        return {
            column.name: column.type
            for column in self.columns
            if seem_to_have_units(column.levels[:LEVELS_TRIED_FOR_UNITS])
        }

    def digest(self, name: str) -> str:
        """Equal where a column holds the same values in the same rows."""
        return self.by_name[name].digest if name in self.by_name else ""

    def column(self, name: str, *, role: str = "") -> Column:
        """By its name, or by the only name that differs from it just in case or spacing.

        `role` is what it is wanted as, for the message if it is missing.
        """
        if name in self.by_name:
            return self.by_name[name]
        alike = [column for column in self.columns if name_key(column.name) == name_key(name)]
        if len(alike) != 1:
            wanted_as = f", which is chosen as the {role}" if role else ""
            raise UserError(
                f"{self.name} has no column '{name}'{wanted_as}. "
                f"Its columns are {listed(self.by_name, most=30)}."
            )
        return alike[0]
