"""Nodes as plain containers and arrays, and back, led by the fields that each kind declares.

A field is a bool, int, float or str, an array from `array_types`, a Node, another dataclass of
such fields, a `tuple[X, ...]` or an `Optional[X]`. Exports evaluate these annotations on Python
3.9, where `X | None` fails.
"""

from __future__ import annotations

import dataclasses
from functools import cache
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from ..answer import PlainRecord
from .node import Node, require
from .registry import NODE_KINDS


def node_to_record(node: Node) -> PlainRecord:
    """Its "kind" and its fields, but for those that are None. Arrays are shared, not copied."""
    return {"kind": node.kind, **part_to_record(node)}


def node_from_record(record: object) -> Node:
    """The node, checked throughout. Raises ValueError for anything that is not a sound one."""
    if not isinstance(record, dict):
        raise ValueError("a node that is not a record")
    stored = dict(record)
    kind = stored.pop("kind", None)
    require(isinstance(kind, str) and kind in NODE_KINDS, f"an unknown kind of node: {kind!r}")
    node = part_from_record(NODE_KINDS[kind], stored, where=kind)
    node.check()
    return node


def part_to_record(instance: Any) -> PlainRecord:
    record = {}
    for field in dataclasses.fields(instance):
        value = getattr(instance, field.name)
        if value is not None:
            record[field.name] = _field_to_plain(value)
    return record


def _field_to_plain(value: object) -> object:
    if isinstance(value, Node):
        return node_to_record(value)
    if dataclasses.is_dataclass(value):
        return part_to_record(value)
    if isinstance(value, tuple):
        return [_field_to_plain(item) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    return value


@cache
def _declared_types(declaring: type) -> dict[str, Any]:
    # An export is no module that could be looked up, but it has every name among its globals.
    is_export = __name__ != "workbench.runtime.nodes.records"
    namespace = globals() if is_export else None
    hints = get_type_hints(declaring, namespace, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(declaring)}


def part_from_record(declaring: type, record: PlainRecord, where: str) -> Any:
    declared = _declared_types(declaring)
    for field in dataclasses.fields(declaring):
        has_default = field.default is not dataclasses.MISSING
        require(has_default or field.name in record, f"a missing field: {where}.{field.name}")
    values = {}
    for name, value in record.items():
        require(name in declared, f"an unknown field: {where}.{name}")
        values[name] = _field_from_plain(declared[name], value, where=f"{where}.{name}")
    return declaring(**values)


def _field_from_plain(declared: Any, value: Any, where: str) -> object:
    wrong_type = f"the type of {where}"
    form = get_origin(declared)
    arguments = get_args(declared)
    if form is Annotated:
        _, array_type = arguments
        require(array_type.accepts(value), wrong_type)
        return value
    if form is Union:
        return None if value is None else _field_from_plain(arguments[0], value, where)
    if form is tuple:
        require(isinstance(value, list), wrong_type)
        return tuple(_field_from_plain(arguments[0], item, where) for item in value)
    if declared is Node:
        return node_from_record(value)
    if isinstance(declared, type) and dataclasses.is_dataclass(declared):
        require(isinstance(value, dict), wrong_type)
        return part_from_record(declared, value, where)
    accepted = (float, int) if declared is float else (declared,)
    require(type(value) in accepted, wrong_type)
    return value
