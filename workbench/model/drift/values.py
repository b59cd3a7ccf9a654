"""Each input's values as the model reads them, in one form for training rows and for a new file."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.encoders.date import DateEncoder
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.encoders.measure import MeasureEncoder
from workbench.runtime.pipeline import Pipeline, feature_spans
from workbench.runtime.reading.dates import SECONDS_PER_DAY

WHOLE_FROM = 2**24  # above this, a float32 cannot tell neighbouring whole numbers apart
MOST_ROWS = 50_000
MOST_CELLS = 5_000_000


def rounded(numbers: Array) -> Array:
    """To about seven digits, which a trip through a spreadsheet leaves alone."""
    is_small = np.abs(numbers) < WHOLE_FROM
    small = np.where(is_small, numbers, 0).astype(np.float32)
    return np.where(is_small, small, np.round(numbers)) + 0.0  # the sum makes 0 of -0


def steady(encoder: Encoder, values: Array) -> Array:
    """Without the detail that saving a file may lose: last digits, and a date's seconds."""
    if isinstance(encoder, DateEncoder):
        return np.round(values * SECONDS_PER_DAY) // 60 * 60 / SECONDS_PER_DAY + 0.0
    return rounded(values) if isinstance(encoder, MeasureEncoder) else values


def table_values(problem: Problem, encoder: Encoder, table_rows: Array) -> Array:
    return steady(encoder, problem.input_values(encoder, table_rows))


def file_values(pipeline: Pipeline, X: Array, labels: Mapping[str, Array]) -> dict[str, Array]:
    """By input, and not yet `steady`. `labels` are as read, since the matrix pools them."""
    spans = feature_spans(pipeline.inputs)
    return {name: labels.get(name, X[:, span.start]) for name, span in spans.items()}


def drawn_rows(n_rows: int, most: int) -> Array:
    """All of them, or so many at random, in order."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))


def compared_rows(n_rows: int, n_columns: int) -> Array:
    """More would not show any further difference that is large enough to matter."""
    return drawn_rows(n_rows, min(MOST_ROWS, MOST_CELLS // n_columns))
