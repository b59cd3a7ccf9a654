"""A member that reads further features, worked out from the inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..answer import Answer, Array, in_parts
from ..array_types import Integers, Matrix, Vector
from .node import Node, TreeSummer, require

DERIVING_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
LARGEST_RESULT = 1e100  # anything larger is a gap, so that any member can square it


@dataclass(frozen=True)
class Arithmetic:
    """Two input columns and an operator. A gap in, or a division by zero, gives a gap."""

    operator: str
    left: int
    right: int

    def values(self, X: Array) -> Array:
        with np.errstate(all="ignore"):
            values = DERIVING_OPERATORS[self.operator](X[:, self.left], X[:, self.right])
        return np.where(np.abs(values) < LARGEST_RESULT, values, np.nan)


def position_among(known: Array, values: Array) -> Array:
    """Where each value is among the rising `known`, or else one beyond the last."""
    places = np.searchsorted(known, values)
    if not len(known):
        return places
    return np.where(known.take(places, mode="clip") == values, places, len(known))


@dataclass(frozen=True, eq=False)
class ColumnValues:
    """Those that training saw in an input column that is grouped by."""

    column: int
    values: Vector  # rising

    @property
    def n_codes(self) -> int:
        """A new value and a gap have one each."""
        return len(self.values) + 2

    def codes(self, X: Array) -> Array:
        cells = X[:, self.column]
        return np.where(np.isnan(cells), self.n_codes - 1, position_among(self.values, cells))


class CodedRows:
    """Each column is looked up once, however many groupings it is in."""

    def __init__(self, known: Sequence[ColumnValues], X: Array) -> None:
        self._n_rows = len(X)
        self._n_codes = {each.column: each.n_codes for each in known}
        self._codes = {each.column: each.codes(X) for each in known}

    def keys(self, columns: Sequence[int]) -> Array:
        """One number for each row's combination of values."""
        keys = np.zeros(self._n_rows, dtype=np.int64)
        for column in columns:
            keys = keys * self._n_codes[column] + self._codes[column]
        return keys


@dataclass(frozen=True, eq=False)
class Grouping:
    """How the training rows turned out that share a row's values in some input columns."""

    columns: tuple[int, ...]
    keys: Integers  # the combinations that training saw, rising
    # A row for each key, and a last one for any other. Its columns are the mean of each outcome,
    # and then with `has_counts` the number of rows.
    table: Matrix
    has_counts: bool

    def values(self, rows: CodedRows) -> Array:
        return self.table[position_among(self.keys, rows.keys(self.columns))]


@dataclass(frozen=True, eq=False)
class Derivation:
    arithmetic: tuple[Arithmetic, ...] = ()
    groupings: tuple[Grouping, ...] = ()
    known: tuple[ColumnValues, ...] = ()

    def extend(self, X: Array) -> Array:
        """The inputs, then the arithmetic, then each grouping's columns."""
        rows = CodedRows(self.known, X)
        derived = [each.values(X) for each in self.arithmetic]
        derived += [each.values(rows) for each in self.groupings]
        return np.column_stack([X, *derived])

    @property
    def width(self) -> int:
        return len(self.arithmetic) + sum(each.table.shape[1] for each in self.groupings)


@dataclass(frozen=True, eq=False)
class DerivedNode(Node):
    kind = "derived"

    derivation: Derivation
    member: Node

    def answer(self, X: Array, summer: TreeSummer) -> Answer:
        def answer_on(rows: slice) -> Answer:
            return self.member.answer(self.derivation.extend(X[rows]), summer)

        return in_parts(answer_on, len(X), cells_per_row=X.shape[1] + self.derivation.width)

    def check(self) -> None:
        for arithmetic in self.derivation.arithmetic:
            require(arithmetic.operator in DERIVING_OPERATORS, "a derived feature's operator")
        known_columns = {each.column for each in self.derivation.known}
        for grouping in self.derivation.groupings:
            require(known_columns.issuperset(grouping.columns), "a grouping's columns")
            require(len(grouping.table) == len(grouping.keys) + 1, "a grouping's means")

    def describe(self) -> str:
        return self.member.describe()
