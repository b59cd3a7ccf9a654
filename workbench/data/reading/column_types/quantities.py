"""Reading a column of numbers with a unit. It has one unit, and cells in any other are gaps."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from workbench.data import limits
from workbench.data.reading.cell_kinds import could_be_number
from workbench.data.reading.column_types.known_units import are_measured, is_known, is_multiplier
from workbench.data.reading.column_types.numbers import CODE, as_numbers
from workbench.data.reading.column_types.untyped import UntypedColumn
from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed_rows
from workbench.runtime.reading.cells import read_numbers
from workbench.runtime.reading.raw_table import Texts
from workbench.runtime.reading.units import (
    Quantity,
    seem_to_have_units,
    split_unit,
    unit_key,
    units_in_words,
    without_unit,
)

JUDGED_QUANTITIES = 300
NO_UNIT = "no unit"


def as_quantities(column: UntypedColumn, *, forced: bool) -> Column | None:
    if not seem_to_have_units(column.probe):
        return None
    if not forced and not _has_a_measured_unit(column.probe):  # spares a million addresses
        return None
    cells = _UnitCells(column)
    if not cells.has_unit or not (forced or cells.are_amounts()):
        return None
    if forced or cells.are_mostly_in_one_unit() or cells.would_merge_as_words():
        return cells.read()
    cells.note_mixture()
    return None


def _has_a_measured_unit(texts: list[str]) -> bool:
    by_unit: dict[str, list[Quantity]] = {}
    for quantity in map(split_unit, texts):
        if quantity.unit:
            by_unit.setdefault(unit_key(quantity.unit), []).append(quantity)
    return any(map(are_measured, by_unit.values()))


class _UnitCells:
    """A column's distinct texts, set against its commonest unit."""

    def __init__(self, column: UntypedColumn) -> None:
        self.column = column
        self.quantities = [
            split_unit("" if is_gap else text)
            for text, is_gap in zip(column.texts, column.is_gap.tolist(), strict=True)
        ]
        rows = column.counts.tolist()
        self.unit = _commonest_unit(self.quantities, rows)
        self.numbers, self.other_units = without_unit(self.quantities, self.unit, rows=rows)
        is_number = _are_numbers(self.numbers)
        has_unit = np.array([bool(quantity.unit) for quantity in self.quantities])
        self.is_in_unit = is_number & has_unit
        self.is_plain = is_number & ~has_unit
        self.is_in_other_unit = has_unit & np.array([not text for text in self.numbers])
        if is_multiplier(self.unit):
            self._set_plain_numbers_apart()

    def _set_plain_numbers_apart(self) -> None:
        """Beside 1.2k, 950 is not 950k."""
        for code in np.flatnonzero(self.is_plain).tolist():
            if self.numbers[code] != "0":
                self.other_units[NO_UNIT] += int(self.column.counts[code])
                self.numbers[code] = ""
                self.is_plain[code] = False
                self.is_in_other_unit[code] = True

    def _rows(self, mask: Array) -> int:
        return int(self.column.counts[mask].sum())

    def _listed_rows(self, mask: Array) -> str:
        return listed_rows(np.flatnonzero(mask[self.column.codes]))

    @property
    def has_unit(self) -> bool:
        """A currency or a percent sign is not one: plain numbers may wear those."""
        examples = self.column.texts_where(self.is_in_unit, most=1)
        return bool(examples) and not could_be_number(examples[0])

    def are_amounts(self) -> bool:
        """Rather than codes, addresses, or a scale with an open end such as 10+ years."""
        codes = np.flatnonzero(self.is_in_unit)[:JUDGED_QUANTITIES]
        judged = [self.quantities[code] for code in codes]
        if not are_measured(judged) or any(CODE.fullmatch(each.number) for each in judged):
            return False
        is_like_a_code = not is_known(self.unit) or len(self.unit) == 1
        known_others = [
            rows
            for unit, rows in self.other_units.items()
            if is_known(unit) or is_multiplier(unit) or unit == NO_UNIT
        ]
        measured_rows = self._rows(self.is_in_unit) + sum(known_others)
        if is_like_a_code and measured_rows <= self.column.filled_rows / 2:
            return False
        return self._leaves_few(self.is_in_unit | self.is_plain | self.is_in_other_unit)

    def are_mostly_in_one_unit(self) -> bool:
        return self._leaves_few(self.is_in_unit | self.is_plain)

    def would_merge_as_words(self) -> bool:
        """Categories ignore letter case, so 5 mW and 5 MW would be one."""
        return any(unit.casefold() == self.unit.casefold() for unit in self.other_units)

    def _leaves_few(self, is_read: Array) -> bool:
        return self.column.has_few_words(np.where(is_read, 0.0, np.nan))

    def _mixture(self) -> str:
        units = [(self.unit, self._rows(self.is_in_unit)), *self.other_units.most_common()]
        return f"'{self.column.name}' mixes units: {units_in_words(units)}."

    def note_mixture(self) -> None:
        self.column.note(
            f"{self._mixture()} Nothing is converted, so it is not read as numbers. Split it into "
            f"number and unit with a step, or set its type to number to keep only {self.unit}."
        )

    def read(self) -> Column:
        column = self.column
        self._note_reading()
        cells = Texts(codes=column.codes, distinct=self.numbers)
        bare = UntypedColumn(column.name, cells, column.grid, column.options)
        numbers = as_numbers(bare, forced=True)
        assert numbers is not None
        return replace(numbers, unit=self.unit, spellings=self._spellings(numbers))

    def _note_reading(self) -> None:
        column = self.column
        first = np.flatnonzero(self.is_in_unit)[0]
        notice = (
            f"'{column.name}' holds numbers in {self.unit}: {column.texts[first]} is read as "
            f"{self.numbers[first]}."
        )
        if self.is_plain.any():
            cells = counted(self._rows(self.is_plain), "cell has", "cells have")
            notice += (
                f" {cells} no unit ({self._listed_rows(self.is_plain)}), "
                f"and {self.unit} is assumed."
            )
        column.note(f"{notice} If they are labels, set the type to category.")
        if self.other_units:
            way_out = "set the type to category and split it into number and unit with a step"
            if self.would_merge_as_words():
                way_out = "convert them in the file"
            column.note(
                f"{self._mixture()} Nothing is converted, so cells that are not in {self.unit} are "
                f"gaps ({self._listed_rows(self.is_in_other_unit)}). "
                f"To use them too, {way_out}."
            )

    def _spellings(self, numbers: Column) -> tuple[tuple[float, str], ...]:
        """The commonest text of each value, if they are few enough to be a target's classes."""
        if self.is_in_unit.sum() > limits.CLASSES:
            return ()
        codes = np.flatnonzero(self.is_in_unit)
        rarest_first = codes[np.argsort(self.column.counts[codes], kind="stable")]
        values = read_numbers([self.numbers[code] for code in rarest_first], numbers.decimal)
        spelt = {
            value: self.column.texts[code]
            for value, code in zip(values.tolist(), rarest_first, strict=True)
            if not np.isnan(value)
        }
        return tuple(sorted(spelt.items()))


def _commonest_unit(quantities: list[Quantity], rows: list[int]) -> str:
    """In its commonest spelling."""
    by_spelling: Counter[str] = Counter()
    for quantity, count in zip(quantities, rows, strict=True):
        if quantity.unit:
            by_spelling[quantity.unit] += count
    by_key: Counter[str] = Counter()
    for unit, count in by_spelling.items():
        by_key[unit_key(unit)] += count
    key, _ = by_key.most_common(1)[0]
    return next(unit for unit, _ in by_spelling.most_common() if unit_key(unit) == key)


def _are_numbers(texts: list[str]) -> Array:
    """With either decimal mark."""
    is_number = ~np.isnan(read_numbers(texts, "."))
    others = np.flatnonzero(~is_number)
    is_number[others] = ~np.isnan(read_numbers([texts[code] for code in others], ","))
    return is_number
