"""Steps: what the analyst does to a table before a model sees it. They learn nothing."""

from .formula import FormulaColumn, FormulaFilter
from .merge import MergeCategories
from .registry import STEPS, steps_from_records, steps_to_records
from .repeats import DropRepeats
from .split import SPLIT_PARTS, SplitColumn
from .step import ColumnStep, RowStep, Step, compute_column
from .value_filter import FILTER_TESTS, ValueFilter

__all__ = [
    "FILTER_TESTS",
    "SPLIT_PARTS",
    "STEPS",
    "ColumnStep",
    "DropRepeats",
    "FormulaColumn",
    "FormulaFilter",
    "MergeCategories",
    "RowStep",
    "SplitColumn",
    "Step",
    "ValueFilter",
    "compute_column",
    "steps_from_records",
    "steps_to_records",
]
