"""The values that a query works out, each under a name, so that none is written or run twice."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from workbench.model.export.sql.dialects import MEGABYTE, Dialect
from workbench.model.export.sql.spelling import Spelling
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import Node
from workbench.runtime.trees import CATEGORY_CODES

VALUE_NAME = re.compile(r"\bv_\d+\b")
SLACK = 1.5  # some of what is written turns out not to be needed


class SqlRefusal(UserError):
    """SQL cannot carry this model, though it may carry an imitation."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column  # an input that was misread, which an imitation must do without


class TooLarge(SqlRefusal):
    pass


class Definition(NamedTuple):
    sql: str  # empty for a column of the table
    needs: frozenset[str]


class Input:
    """A column of a model's matrix. Its SQL is written only if the model reads it."""

    def __init__(self, write: Callable[[], str], n_codes: int = CATEGORY_CODES) -> None:
        self._write = write
        self.n_codes = n_codes  # for a category

    @classmethod
    def of(cls, sql: str) -> Input:
        return cls(lambda: sql)

    @cached_property
    def sql(self) -> str:
        return self._write()


class Query(Spelling):
    def __init__(self, dialect: Dialect, block_titles: Mapping[Node, str] | None = None) -> None:
        super().__init__(dialect)
        self.definitions: dict[str, Definition] = {}  # each after those that it needs
        self.columns: dict[str, str] = {}  # for a value that is one of the table's, its name there
        self.expectations: dict[str, str] = {}  # for each of those values, what the column holds
        self.misreadings: dict[str, str] = {}  # for some values, when a cell could not be read
        self.math_values: set[str] = set()  # those that call LN, SQRT or POWER
        self.block_titles = block_titles or {}
        self._names: dict[str, str] = {}
        self._subject = "the model"
        self._spent: Counter[str] = Counter()  # bytes, by subject
        self._size = 0

    def let(self, sql: str) -> str:
        """The name of this expression's value."""
        if sql in self.definitions:
            return sql
        if sql not in self._names:
            self._spend(len(sql))
            # A text that looks like a name only makes this value come later than it must.
            needs = frozenset(name for name in VALUE_NAME.findall(sql) if name in self.definitions)
            self._names[sql] = self._define(Definition(sql, needs))
        return self._names[sql]

    def column(self, name: str, holds: str) -> str:
        """The value of one of the table's columns."""
        key = f"\0{name}"
        if key not in self._names:
            self._names[key] = self._define(Definition("", frozenset()))
        value = self._names[key]
        self.columns[value] = name
        self.expectations[value] = holds
        return value

    def _define(self, definition: Definition) -> str:
        name = f"v_{len(self.definitions) + 1}"
        self.definitions[name] = definition
        return name

    def needed_for(self, values: Iterable[str]) -> list[str]:
        """Those values and all that they rest on, in the order of their definitions."""
        needed = set(values)
        pending = list(needed)
        while pending:
            unmet = self.definitions[pending.pop()].needs - needed
            needed |= unmet
            pending += unmet
        return sorted(needed, key=lambda name: int(name.removeprefix("v_")))

    def text(self, text: str) -> str:
        if "\0" in text:
            raise self.refusal("it holds a NUL character, which databases do not keep in text")
        return super().text(text)

    @contextmanager
    def about(self, subject: str) -> Iterator[None]:
        """Refusals inside name this subject, such as "the column 'Age'"."""
        outer = self._subject
        self._subject = subject
        try:
            yield
        finally:
            self._subject = outer

    def refusal(self, reason: str) -> SqlRefusal:
        return SqlRefusal(f"SQL cannot carry {self._subject}: {reason}.")

    def _spend(self, size: int) -> None:
        self.require_room(size)
        self._spent[self._subject] += size
        self._size += size

    def require_room(self, size: int) -> None:
        """Refuses at once what would take so many more bytes than there can be room for."""
        if self._size + size > SLACK * self.dialect.most_bytes:
            self._spent[self._subject] += size
            raise self.too_long()

    def forget_size(self) -> None:
        self._spent.clear()
        self._size = 0

    def too_long(self) -> TooLarge:
        return self.too_large(f"{self.dialect.most_bytes / MEGABYTE:g} MB")

    def too_large(self, limit: str) -> TooLarge:
        largest = max(self._spent, key=self._spent.__getitem__, default=self._subject)
        return TooLarge(
            f"The query would be too large, mostly because of {largest}: the limit is {limit}."
        )
