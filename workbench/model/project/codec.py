"""Plain records as JSON and a few long arrays, and back.

A plain record holds only mappings, lists, text, numbers, None and numpy arrays. Nothing here
knows what a project is, and nothing in a file can choose what is constructed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from workbench.engine.core.scope import current
from workbench.model.soundness import require
from workbench.runtime.answer import Array
from workbench.runtime.array_forms import array_from_form, smaller_form, tree_columns_for

DEEPEST = 100
MOST_VALUES = 2**28  # as many as the largest JSON could hold if it shared no node
NOT_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


class RecordEncoder:
    """Each array, and each of the models' nodes, is stored once however often it is used."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.arrays: dict[str, list[Array]] = {}  # by dtype, in the order of their places
        self.lengths: dict[str, int] = {}  # of all the arrays of each dtype
        self.forms: list[Any] = []
        self._node_positions: dict[str, int] = {}
        # By id. The value is held too, or its id might pass to another.
        self._references: dict[int, tuple[object, dict[str, Any]]] = {}

    def encode(self, value: Any) -> Any:
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else {"$float": str(value)}
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if isinstance(value, np.ndarray):
            return self._once(value, self._array)
        if not isinstance(value, dict):
            return [self.encode(item) for item in value]
        if "kind" in value:
            return self._once(value, self._node)
        return self._mapping(value)

    def _once(self, value: Any, store: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        if id(value) not in self._references:
            self._references[id(value)] = (value, store(value))
        return self._references[id(value)][1]

    def _mapping(self, mapping: dict[str, Any]) -> dict[str, Any]:
        encoded = {key: self._entry(mapping, key) for key in mapping}
        if any(key.startswith("$") for key in encoded):
            return {"$dict": encoded}
        return encoded

    def _entry(self, mapping: dict[str, Any], key: str) -> Any:
        value = mapping[key]
        if not isinstance(value, np.ndarray):
            return self.encode(value)
        return self._once(value, partial(self._array, tree_columns=tree_columns_for(mapping, key)))

    def _array(self, array: Array, tree_columns: Array | None = None) -> dict[str, Any]:
        current().stop.check()
        form = smaller_form(array, tree_columns)
        if form is None:
            return self._plain_array(array)
        self.forms.append({key: self.encode(part) for key, part in form.items()})
        return {"$packed": len(self.forms) - 1}

    def _plain_array(self, array: Array) -> dict[str, Any]:
        dtype = array.dtype.name
        start = self.lengths.get(dtype, 0)
        self.lengths[dtype] = start + array.size
        self.arrays.setdefault(dtype, []).append(array)
        return {"$array": [dtype, start, list(array.shape)]}

    def _node(self, node: dict[str, Any]) -> dict[str, Any]:
        # By content: a run and a cached fit make separate records of the same node.
        encoded = self._mapping(node)
        position = self._node_positions.setdefault(repr(encoded), len(self.nodes))
        if position == len(self.nodes):
            self.nodes.append(encoded)
        return {"$node": position}


class _SharedNode(NamedTuple):
    record: Any
    depth: int
    n_values: int


class RecordDecoder:
    """`array_file` gives all the elements of one dtype.

    A shared node counts towards the limits each time that it is used. Otherwise a few nodes that
    each hold the one before twice would make a model too large to walk.
    """

    def __init__(
        self, array_file: Callable[[str], Array], nodes: list[Any], forms: Sequence[Any] = ()
    ) -> None:
        self._array_file = array_file
        self._arrays: dict[tuple[str, int, tuple[int, ...]], Array] = {}
        self._nodes: list[_SharedNode] = []
        self._depth = 0
        self._n_values = 0
        self._unpacked: list[Array] = []
        for form in forms:  # each may use only those before it, and so may each node
            current().stop.check()
            self._unpacked.append(array_from_form(self.decode(form)))
        for node in nodes:
            record = self.decode(node)
            self._nodes.append(_SharedNode(record, depth=self._depth, n_values=self._n_values))

    def decode(self, value: Any) -> Any:
        self._depth = 0
        self._n_values = 0
        return self._decode(value, depth=0)

    def _count(self, *, depth: int, n_values: int) -> None:
        self._depth = max(self._depth, depth)
        self._n_values += n_values
        require(depth < DEEPEST and self._n_values <= MOST_VALUES, "its nesting or size")

    def _decode(self, value: Any, depth: int) -> Any:
        if isinstance(value, list):
            self._count(depth=depth, n_values=len(value))
            return [self._decode(item, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        if "$array" in value:
            return self._array(*value["$array"])
        if "$packed" in value:
            require(value["$packed"] >= 0, "a packed array's place")
            return self._unpacked[value["$packed"]]
        if "$float" in value:
            return NOT_FINITE[value["$float"]]
        if "$node" in value:
            return self._node(value["$node"], depth)
        mapping = value.get("$dict", value)
        self._count(depth=depth, n_values=len(mapping))
        return {key: self._decode(item, depth + 1) for key, item in mapping.items()}

    def _node(self, position: int, depth: int) -> Any:
        require(position >= 0, "a node's place")
        node = self._nodes[position]
        self._count(depth=depth + node.depth, n_values=node.n_values)
        return node.record

    def _array(self, dtype: str, start: int, shape: list[int]) -> Array:
        key = (dtype, start, tuple(shape))
        if key not in self._arrays:
            require(start >= 0 and min(shape, default=0) >= 0, "an array's place")
            elements = self._array_file(dtype)[start : start + math.prod(shape)]
            self._arrays[key] = elements.reshape(shape)
        return self._arrays[key]
