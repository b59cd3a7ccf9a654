"""From a raw frame to the matrix that a model takes: first the steps, then the encoders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .answer import Array
from .columns import match_columns, with_index_columns
from .date_cells import days_in_cells, holds_dates
from .encoders.encoder import CellRules, Encoder, Feature
from .encoders.measure import MeasureEncoder
from .exposure import usable_exposure
from .steps.step import ColumnStep, compute_column


def features_of(inputs: Sequence[Encoder]) -> tuple[Feature, ...]:
    return tuple(feature for encoder in inputs for feature in encoder.features)


def feature_spans(inputs: Sequence[Encoder]) -> dict[str, slice]:
    """For each input's name, the columns of the matrix that it fills."""
    spans = {}
    start = 0
    for encoder in inputs:
        stop = start + len(encoder.features)
        spans[encoder.name] = slice(start, stop)
        start = stop
    return spans


def paired_names(inputs: Sequence[Encoder]) -> set[str]:
    """The inputs that have a partner, or are one."""
    return {name for each in inputs if each.partners for name in (each.name, *each.partners)}


def fill_pairs(X: Array, inputs: Sequence[Encoder], values: Mapping[str, Array]) -> None:
    """Put in the features that rest on two columns. `values` has those of `paired_names`."""
    if not values:
        return
    spans = feature_spans(inputs)
    for encoder in inputs:
        if encoder.partners:
            X[:, spans[encoder.name]] = np.column_stack(encoder.encode_among(values))


@dataclass(frozen=True)
class Pipeline:
    inputs: tuple[Encoder, ...]
    steps: tuple[ColumnStep, ...] = ()  # only those that an input rests on
    sources: tuple[Encoder, ...] = ()  # read the raw columns that the steps need
    exposure: MeasureEncoder | None = None  # its values follow the inputs, as one last column

    @property
    def width(self) -> int:
        n_features = len(features_of(self.inputs))
        return n_features if self.exposure is None else n_features + 1

    @property
    def readers(self) -> dict[str, Encoder]:
        """Each raw column that is needed, and the encoder that reads it."""
        computed = {step.name for step in self.steps}
        needed = self.inputs if self.exposure is None else (*self.inputs, self.exposure)
        direct = [encoder for encoder in needed if encoder.name not in computed]
        return {encoder.name: encoder for encoder in (*self.sources, *direct)}

    def transform(
        self, frame: pd.DataFrame, rules: CellRules, source: str = "the table"
    ) -> tuple[Array, list[str]]:
        """The matrix, and notices about all that differs from the training rows."""
        X, _, notices = self.transform_with_labels(frame, rules, source)
        return X, notices

    def transform_with_labels(
        self, frame: pd.DataFrame, rules: CellRules, source: str
    ) -> tuple[Array, dict[str, Array], list[str]]:
        """As `transform`, with the values that were read for each input of labels or words."""
        raw = self._raw_columns(frame, source)
        notices: list[str] = []
        computed = self._run_steps(raw, len(frame), rules, notices)

        def read(encoder: Encoder) -> Array:
            if encoder.name not in computed:
                return encoder.read(raw[encoder.name], rules, notices)
            cells = computed[encoder.name]
            if holds_dates(cells):
                return days_in_cells(cells)
            return encoder.read(cells, CellRules(), notices)  # `rules` are about the file's cells

        spans = feature_spans(self.inputs)
        X = np.empty((len(frame), self.width))
        paired = paired_names(self.inputs)
        paired_values = {}
        labels = {}
        for encoder in self.inputs:
            values = read(encoder)
            notices += encoder.differences(values)
            for position, vector in enumerate(encoder.encode(values), spans[encoder.name].start):
                X[:, position] = vector
            if encoder.name in paired:
                paired_values[encoder.name] = values
            if not isinstance(encoder, MeasureEncoder):
                labels[encoder.name] = values
        fill_pairs(X, self.inputs, paired_values)
        if self.exposure is not None:
            X[:, -1] = usable_exposure(self.exposure, read(self.exposure), notices)
        # A column that is both a source and an input has been read twice.
        return X, labels, list(dict.fromkeys(notices))

    def made_columns(
        self, frame: pd.DataFrame, rules: CellRules, source: str, notices: list[str]
    ) -> dict[str, pd.Series]:
        """What the steps make of the frame, in the form that steps see."""
        return self._run_steps(self._raw_columns(frame, source), len(frame), rules, notices)

    def _raw_columns(self, frame: pd.DataFrame, source: str) -> dict[str, pd.Series]:
        names = list(self.readers)
        frame = with_index_columns(frame, names)
        positions = match_columns(names, list(frame.columns), source)
        if 2 * len(names) < frame.shape[1]:
            return {name: frame.iloc[:, position] for name, position in zip(names, positions)}
        columns = [cells for _, cells in frame.items()]  # at a third of the cost for each
        return {name: columns[position] for name, position in zip(names, positions)}

    def _run_steps(
        self, raw: dict[str, pd.Series], n_rows: int, rules: CellRules, notices: list[str]
    ) -> dict[str, pd.Series]:
        # Where pyarrow is installed, pandas would copy text into it, and refuse half an emoji.
        frame = pd.DataFrame(index=range(n_rows), columns=pd.Index([], dtype=object))
        for encoder in self.sources:
            cells = encoder.read_for_steps(raw[encoder.name], rules, notices)
            frame[encoder.name] = pd.Series(cells, dtype=cells.dtype)
        for step in self.steps:
            frame[step.name] = compute_column(step, frame)
        return {step.name: frame[step.name] for step in self.steps}
