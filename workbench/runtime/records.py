"""Flat dataclasses as plain records, which hold lists where the classes hold tuples."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any


def fields_to_record(instance: Any) -> dict[str, Any]:
    record = {}
    for entry in dataclasses.fields(instance):
        value = getattr(instance, entry.name)
        record[entry.name] = list(value) if isinstance(value, tuple) else value
    return record


def fields_from_record(kind: Any, record: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments for `kind`. A field that an older record lacks keeps its default."""
    arguments = {}
    for entry in dataclasses.fields(kind):
        if entry.name in record:
            value = record[entry.name]
            arguments[entry.name] = tuple(value) if isinstance(value, list) else value
    return arguments
