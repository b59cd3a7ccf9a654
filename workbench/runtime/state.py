"""All that scoring needs, in the product or outside it, and the plain record that exports store."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .encoders.encoder import CellRules
from .encoders.number import NumberEncoder
from .encoders.registry import inputs_from_records, inputs_to_records
from .errors import UserError
from .intervals import NO_RANGES_FOR_CLASSES, NO_RANGES_STORED, Intervals
from .nodes.node import Node
from .nodes.records import node_from_record, node_to_record
from .pipeline import Pipeline
from .reading.file_layout import FileLayout
from .records import fields_from_record, fields_to_record
from .steps.registry import steps_from_records, steps_to_records
from .steps.step import ColumnStep


@dataclass(frozen=True)
class TargetColumn:
    name: str
    classes: tuple[Any, ...] = ()  # as pandas would read them; none for a number
    class_names: tuple[str, ...] = ()  # as the file writes them
    positive: int = 0
    clock: str = ""  # set if the numbers are hours, read from times
    is_percent: bool = False
    unit: str = ""  # set if the numbers were written with one


@dataclass(frozen=True, eq=False)
class ModelState:
    model: Node
    pipeline: Pipeline
    layout: FileLayout
    target: TargetColumn
    metadata: dict[str, Any]  # public, as docs/reference/exports.md lists it
    target_pipeline: Pipeline | None = None  # without inputs; set if steps make the target
    weight_pipeline: Pipeline | None = None  # its one input is the row weight, for scores alone
    # By topic, what the product knows of the training rows. The runtime only carries it.
    training_summary: dict[str, Any] = field(default_factory=dict)
    intervals: Intervals | None = None  # for a number; older exports have none

    @property
    def cell_rules(self) -> CellRules:
        return CellRules(gap_words=self.layout.gap_words, as_shown=self.layout.as_shown)

    def required_intervals(self) -> Intervals:
        if self.target.classes:
            raise UserError(NO_RANGES_FOR_CLASSES)
        if self.intervals is None:
            raise UserError(NO_RANGES_STORED)
        return self.intervals

    def to_record(self) -> dict[str, Any]:
        reading = fields_to_record(self.layout)
        reading["target_clock"] = self.target.clock
        reading["target_is_percent"] = self.target.is_percent
        reading["target_unit"] = self.target.unit
        exposure = self.pipeline.exposure
        made_target = self.target_pipeline
        return {
            "model": node_to_record(self.model),
            "inputs": inputs_to_records(self.pipeline.inputs),
            **_steps_record(self.pipeline),
            "exposure": None if exposure is None else exposure.to_record(),
            "made_target": None if made_target is None else _steps_record(made_target),
            "weight": _weight_record(self.weight_pipeline),
            "classes": list(self.target.classes),
            "class_names": list(self.target.class_names),
            "positive": self.target.positive,
            "reading": reading,
            "metadata": self.metadata,
            "training_summary": self.training_summary,
            "intervals": None if self.intervals is None else self.intervals.to_record(),
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> ModelState:
        """Older exports lack the keys that are optional here."""
        reading = record["reading"]
        made_target = record.get("made_target")
        exposure = record.get("exposure")
        intervals = record.get("intervals")
        return cls(
            model=node_from_record(record["model"]),
            pipeline=replace(
                _steps_pipeline(record),
                inputs=inputs_from_records(record["inputs"]),
                exposure=None if exposure is None else NumberEncoder.from_record(exposure),
            ),
            layout=FileLayout(**fields_from_record(FileLayout, reading)),
            target=TargetColumn(
                name=record["metadata"]["target"],
                classes=tuple(record["classes"]),
                class_names=tuple(record["class_names"]),
                positive=record["positive"],
                clock=reading.get("target_clock", ""),
                is_percent=reading.get("target_is_percent", False),
                unit=reading.get("target_unit", ""),
            ),
            metadata=record["metadata"],
            target_pipeline=None if made_target is None else _steps_pipeline(made_target),
            weight_pipeline=_weight_pipeline(record.get("weight")),
            training_summary=record.get("training_summary", {}),
            intervals=None if intervals is None else Intervals.from_record(intervals),
        )


def _steps_record(pipeline: Pipeline) -> dict[str, Any]:
    return {
        "steps": steps_to_records(pipeline.steps),
        "sources": inputs_to_records(pipeline.sources),
    }


def _steps_pipeline(record: Mapping[str, Any]) -> Pipeline:
    steps = steps_from_records(record.get("steps", ()))
    return Pipeline(
        inputs=(),
        steps=tuple(step for step in steps if isinstance(step, ColumnStep)),
        sources=inputs_from_records(record.get("sources", ())),
    )


def _weight_record(pipeline: Pipeline | None) -> dict[str, Any] | None:
    if pipeline is None:
        return None
    return {"inputs": inputs_to_records(pipeline.inputs), **_steps_record(pipeline)}


def _weight_pipeline(record: Mapping[str, Any] | None) -> Pipeline | None:
    if record is None:
        return None
    return replace(_steps_pipeline(record), inputs=inputs_from_records(record["inputs"]))
