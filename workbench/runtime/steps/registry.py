"""The kinds of step, by the names that they have in exports and projects."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from .step import Step

STEPS: dict[str, type[Step]] = {}


def steps_to_records(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [step.to_record() for step in steps]


def steps_from_records(records: Iterable[Mapping[str, Any]]) -> tuple[Step, ...]:
    return tuple(STEPS[record["step"]].from_record(record) for record in records)
