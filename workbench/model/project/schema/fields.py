"""The two tools of the schema: reading a record by type, and storing a shared part once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from workbench.model.soundness import require

T = TypeVar("T")
Record = dict[str, Any]


def _checked(value: Any, kind: type[T], name: str) -> T:
    is_whole_float = kind is float and isinstance(value, int)
    require(is_whole_float or isinstance(value, kind), name)
    return value


class Fields:
    """A record from a file. Asking for a value that is absent or of another type raises."""

    def __init__(self, record: Record) -> None:
        self._record = _checked(record, dict, "a record")

    def get(self, name: str, kind: type[T], *, default: T | None = None) -> T:
        return _checked(self._record.get(name, default), kind, name)

    def optional(self, name: str, kind: type[T]) -> T | None:
        if self._record.get(name) is None:
            return None
        return self.get(name, kind)

    def sequence(self, name: str, kind: type[T]) -> tuple[T, ...]:
        """Empty if absent."""
        items = self.get(name, list, default=[])
        return tuple(_checked(item, kind, name) for item in items)

    def mapping(self, name: str, kind: type[T]) -> dict[str, T]:
        """Empty if absent."""
        items = self.get(name, dict, default={})
        return {key: _checked(item, kind, name) for key, item in items.items()}

    def part(self, name: str) -> Fields:
        return Fields(self._record[name])

    def optional_part(self, name: str) -> Fields | None:
        if self._record.get(name) is None:
            return None
        return self.part(name)

    def parts(self, name: str) -> list[Fields]:
        return [Fields(record) for record in self.sequence(name, dict)]

    def pick(self, name: str, pool: Sequence[T]) -> T:
        """The shared part whose position is stored under `name`."""
        position = self.get(name, int)
        require(position >= 0, name)
        return pool[position]

    def optional_pick(self, name: str, pool: Sequence[T]) -> T | None:
        if self._record.get(name) is None:
            return None
        return self.pick(name, pool)

    def picks(self, name: str, pool: Sequence[T]) -> dict[str, T]:
        positions = self.mapping(name, int)
        return {key: self.part(name).pick(key, pool) for key in positions}


class Pool(Generic[T]):
    """Parts that others refer to by position, so that what was one object is one again."""

    def __init__(self, to_record: Callable[[T], Record]) -> None:
        self.records: list[Record] = []
        self._to_record = to_record
        self._positions: dict[int, int] = {}  # by id
        self.parts: list[T] = []  # as `records`; held, or an id might pass to another

    def position(self, part: T) -> int:
        if id(part) not in self._positions:
            self.records.append(self._to_record(part))
            self._positions[id(part)] = len(self.parts)
            self.parts.append(part)
        return self._positions[id(part)]

    def optional_position(self, part: T | None) -> int | None:
        return None if part is None else self.position(part)
