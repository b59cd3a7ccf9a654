"""The pipeline that leads from a table's raw columns to a model's inputs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.data.table import Column, Table
from workbench.features.learning import learn_source
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.pipeline import Pipeline
from workbench.runtime.steps import ColumnStep, Step


def build_pipeline(
    table: Table,
    steps: Sequence[Step],
    inputs: Sequence[Encoder],
    *,
    exposure: Column | None = None,
) -> Pipeline:
    """`table` is the one before the steps.

    Steps that no input rests on are left out, so that a new file need not have the columns of a
    filter, or those that the target was computed from.
    """
    needed = {encoder.name for encoder in inputs}
    if exposure is not None:
        needed.add(exposure.name)
    sources: set[str] = set()
    kept: list[ColumnStep] = []
    for step in reversed(steps):
        if isinstance(step, ColumnStep) and step.name in needed:
            kept.insert(0, step)
            needed = (needed - {step.name}) | set(step.reads)
            sources = (sources - {step.name}) | set(step.reads)
    return Pipeline(
        inputs=tuple(inputs),
        steps=tuple(kept),
        sources=tuple(learn_source(column) for column in table.columns if column.name in sources),
        exposure=None if exposure is None else _exposure_reader(exposure),
    )


def target_pipeline(table: Table, steps: Sequence[Step], target: Column) -> Pipeline | None:
    """The steps that make the target, so that a new file can be scored against it."""
    pipeline = build_pipeline(table, steps, [learn_source(target)])
    return replace(pipeline, inputs=()) if pipeline.steps else None


def weight_pipeline(table: Table, steps: Sequence[Step], weight: Column) -> Pipeline:
    """Reads the row weights of a new file, for its scores."""
    return build_pipeline(table, steps, [learn_source(weight)])


def _exposure_reader(exposure: Column) -> NumberEncoder:
    reader = learn_source(exposure)
    assert isinstance(reader, NumberEncoder)
    return reader
