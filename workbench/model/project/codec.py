"""Dataclasses as JSON and plain arrays, and back.

Reading is led by the type that the code expects, never by the file, so a file cannot choose what is constructed.
Field names are thus part of the project format: renaming one needs a new format version and a migration.
"""

from __future__ import annotations

import dataclasses
import types
from collections.abc import Callable
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from workbench.model.soundness import require
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder, SplitEncoder
from workbench.runtime.encoders.registry import inputs_from_records
from workbench.runtime.nodes import Node, node_from_record, node_to_record
from workbench.runtime.steps import Step, steps_from_records

DEEPEST = 100
NOT_FINITE = {"nan": np.nan, "inf": np.inf, "-inf": -np.inf}


@cache
def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"))


class Writer:
    """Shared arrays and objects are written once."""

    def __init__(self) -> None:
        self.objects: list[Any] = []
        self.blobs: dict[str, list[Array]] = {}
        self._sizes: dict[str, int] = {}
        self._seen: dict[int, tuple[Any, Any]] = {}

    def write(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not np.isfinite(value):
            return {"$float": str(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, Node):
            return self.write(node_to_record(value))
        if isinstance(value, Encoder | Step):
            return self.write(value.to_record())
        if isinstance(value, np.ndarray) or _is_record(type(value)):
            if id(value) not in self._seen:
                self._seen[id(value)] = (
                    value,
                    self._array(value) if isinstance(value, np.ndarray) else self._object(value),
                )
            return self._seen[id(value)][1]
        if isinstance(value, dict):
            plain = {key: self.write(item) for key, item in value.items()}
            return {"$dict": plain} if any(key.startswith("$") for key in plain) else plain
        return [self.write(item) for item in value]

    def _array(self, array: Array) -> dict[str, Any]:
        dtype = array.dtype.name
        start = self._sizes.get(dtype, 0)
        self.blobs.setdefault(dtype, []).append(array)
        self._sizes[dtype] = start + array.size
        return {"$array": [dtype, start, list(array.shape)]}

    def _object(self, value: Any) -> dict[str, int]:
        self.objects.append(
            {name: self.write(getattr(value, name)) for name in _fields(value.__class__)}
        )
        return {"$object": len(self.objects) - 1}


class Reader:
    def __init__(self, objects: list[Any], blob: Callable[[str], Array]) -> None:
        self.objects, self.blob = objects, blob
        self.made: dict[Any, Any] = {}

    def read(self, kind: Any, value: Any, depth: int = 0) -> Any:
        require(depth < DEEPEST, "its nesting")
        origin, args = get_origin(kind), get_args(kind)
        if origin in (Union, types.UnionType):
            return (
                None if value is None and type(None) in args else self.read(args[0], value, depth)
            )
        if isinstance(value, dict) and "$float" in value:
            value = NOT_FINITE[value["$float"]]
        if kind is Any:
            kind = np.ndarray if isinstance(value, dict) and "$array" in value else type(value)
            origin, args = (
                (kind, (str, Any) if kind is dict else (Any,))
                if kind in (dict, list)
                else (None, ())
            )
        if kind is np.ndarray:
            return self._array(*value["$array"])
        if origin is dict:
            return {
                key: self.read(args[1], item, depth + 1)
                for key, item in value.get("$dict", value).items()
            }
        if origin in (list, tuple):
            require(isinstance(value, list), "a list")
            kinds = args if origin is tuple and args[-1] is not ... else [args[0]] * len(value)
            return origin(
                self.read(each, item, depth + 1) for each, item in zip(kinds, value, strict=True)
            )
        if kind in (Encoder, SplitEncoder):
            return inputs_from_records([self.read(Any, value, depth)])[0]
        if kind is Node:
            return node_from_record(self.read(Any, value, depth))
        if kind is Step:
            return steps_from_records([self.read(Any, value, depth)])[0]
        if _is_record(kind):
            return self._object(kind, value["$object"], depth)
        require(
            isinstance(value, int | float if kind is float else kind),
            f"a value that should be {kind.__name__}",
        )
        return value

    def _array(self, dtype: str, start: int, shape: list[int]) -> Array:
        key = dtype, start, tuple(shape)
        if key not in self.made:
            require(start >= 0 and min(shape, default=0) >= 0, "an array's place")
            self.made[key] = self.blob(dtype)[start : start + int(np.prod(shape))].reshape(shape)
        return self.made[key]

    def _object(self, kind: type, at: int, depth: int) -> Any:
        if (kind, at) not in self.made:
            fields = _fields(kind)
            self.made[kind, at] = kind(
                **{
                    name: self.read(fields[name], item, depth + 1)
                    for name, item in self.objects[at].items()
                }
            )
        return self.made[kind, at]
