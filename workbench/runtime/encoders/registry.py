"""The kinds of encoder, by the names that they have in exports and projects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .category import CategoryEncoder
from .date import DateEncoder
from .encoder import Encoder
from .many_categories import ManyCategoriesEncoder
from .number import NumberEncoder
from .text import TextEncoder

ENCODERS: dict[str, type[Encoder]] = {
    NumberEncoder.kind: NumberEncoder,
    CategoryEncoder.kind: CategoryEncoder,
    DateEncoder.kind: DateEncoder,
    ManyCategoriesEncoder.kind: ManyCategoriesEncoder,
    TextEncoder.kind: TextEncoder,
}


def inputs_to_records(inputs: Iterable[Encoder]) -> list[dict[str, Any]]:
    return [encoder.to_record() for encoder in inputs]


def inputs_from_records(records: Iterable[Mapping[str, Any]]) -> tuple[Encoder, ...]:
    """Also reads the inputs of format 1, which lack the optional keys."""
    return tuple(ENCODERS[record["type"]].from_record(record) for record in records)
