"""Steps: what the analyst does to a table before a model sees it. They learn nothing."""

from .registry import STEPS, steps_from_records, steps_to_records
from .step import ColumnStep, RowStep, Step, compute_column

__all__ = [
    "STEPS",
    "ColumnStep",
    "RowStep",
    "Step",
    "compute_column",
    "steps_from_records",
    "steps_to_records",
]
