"""What is to be predicted from what: the dataset that a setup makes of a table."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.data.table import Column, Table
from workbench.evaluation.dataset import Dataset, Split
from workbench.evaluation.metric_listing import metric_choices
from workbench.evaluation.metrics import pinball_name, quantile_of, scored_metrics
from workbench.features.learning import select_rows, values_for
from workbench.features.pipelines import build_pipeline
from workbench.model.problem.counts import are_counts
from workbench.model.problem.directions import (
    Directions,
    find_directions,
    promise_in_words,
)
from workbench.model.problem.setup import Setup
from workbench.model.problem.target_scale import (
    learned_name,
)
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.pipeline import Pipeline, fill_pairs, paired_names
from workbench.runtime.reading.cells import number_text, text_key
from workbench.runtime.state import TargetColumn


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table  # as it was read, before the steps
    prepared_table: Table  # with the steps' columns; it holds the target and the inputs
    setup: Setup
    data: Dataset
    rows: Array  # the table row of each dataset row
    class_values: Array  # the target column's value or code for each class
    positive: int
    inputs: tuple[Encoder, ...]  # as fitted for the final model
    notices: tuple[str, ...]
    leak: str = ""  # the notice, if an input gives the target away

    @property
    def task(self) -> str:
        return CLASSES if self.data.n_classes else NUMBERS

    @property
    def target(self) -> Column:
        return self.prepared_table.column(self.setup.target)

    @property
    def exposure(self) -> Column | None:
        return self.prepared_table.column(self.setup.exposure) if self.setup.exposure else None

    @property
    def learned_name(self) -> str:
        """Of `data.fit_y`: the target's, or such as "ln(price)" or "claims per year"."""
        exposure = None if self.exposure is None else self.exposure.name
        return learned_name(self.setup.target, exposure=exposure, log_shift=self.data.log_shift)

    @property
    def class_names(self) -> list[str]:
        return [self.target.as_written(value) for value in self.class_values]

    def labels(self) -> Sequence[str | float]:
        """The classes as pandas would read them from the user's file."""
        if not self.target.is_coded and not self.target.unit:
            values = self.class_values.tolist()
            are_whole = all(value % 1 == 0 for value in values)
            return [int(value) for value in values] if are_whole else values
        keys = [text_key(name) for name in self.class_names]
        if set(keys) == {"true", "false"}:
            return [key == "true" for key in keys]
        return self.class_names

    @property
    def target_column(self) -> TargetColumn:
        """As scoring and exports know it."""
        return TargetColumn(
            name=self.setup.target,
            classes=tuple(self.labels()),
            class_names=tuple(self.class_names),
            positive=self.positive,
            clock=self.target.clock,
            is_percent=bool(self.target.percent_signs),
            unit=self.target.unit,
        )

    def show_targets(self, y: Array) -> Array:
        """Class positions or numbers as text. An abstention is empty."""
        if self.data.n_classes:
            return np.array([*self.class_names, ""], dtype=object)[y]
        rounded = (float(f"{value:.10g}") for value in y.tolist())
        return np.array([number_text(value) for value in rounded], dtype=object)

    def with_metric(self, metric: str | None) -> Problem:
        """The same dataset, for a design to learn and be judged by that metric."""
        if metric == self.setup.metric:
            return self
        twin = copy.copy(self)  # unlike `replace`, it keeps what has been worked out
        object.__setattr__(twin, "setup", replace(self.setup, metric=metric))
        return twin

    def leading_metric(self, chosen: str | None, quantile: float | None = None) -> str:
        """`chosen` if it fits, or else the default. `quantile` is what the design predicts."""
        if chosen in self._metric_choices:
            return chosen
        quantile = quantile or quantile_of(chosen)
        if quantile is not None and not self.data.n_classes:
            return pinball_name(quantile)
        return self._default_metric

    @cached_property
    def _metric_choices(self) -> list[str]:
        return metric_choices(scored_metrics(self.data.n_classes, self.data.y))

    @cached_property
    def _default_metric(self) -> str:
        data = self.data
        if data.exposure is None or data.y.min() < 0:
            return self._metric_choices[0]
        return "poisson_deviance" if self.has_counts else "tweedie_deviance"

    @cached_property
    def has_counts(self) -> bool:
        """As its target. Kept, since the window checks the design's losses after every edit."""
        return are_counts(self.data.y)

    @cached_property
    def directions(self) -> Directions:
        """Of the rising and falling columns."""
        setup = self.setup
        if not setup.rising and not setup.falling:
            return {}
        return find_directions(self.prepared_table, rising=setup.rising, falling=setup.falling)

    @property
    def promise(self) -> str:
        """What those directions promise, as a sentence. Empty without any."""
        answer = "the prediction"
        if self.data.n_classes:
            answer = f"the chance of “{self.class_names[self.positive]}”"
        return promise_in_words(self.directions, answer)

    @property
    def input_names(self) -> list[str]:
        return [encoder.name for encoder in self.inputs]

    def input_values(self, encoder: Encoder, rows: Array) -> Array:
        """An input's values in some table rows, ready for `encoder.encode`."""
        column = self.prepared_table.column(encoder.name)
        return values_for(encoder, replace(column, values=column.values[rows]))

    def paired_values(self, rows: Array) -> dict[str, Array]:
        """The same of every input that is in a pair, ready for `fill_pairs`."""
        paired = paired_names(self.inputs)
        return {
            each.name: self.input_values(each, rows) for each in self.inputs if each.name in paired
        }

    @cached_property
    def pipeline(self) -> Pipeline:
        """From raw columns to the matrix of the final model."""
        exposure = None if self.exposure is None else select_rows(self.exposure, self.rows)
        return build_pipeline(self.table, self.setup.steps, self.inputs, exposure=exposure)

    def pipeline_for(self, split: Split) -> Pipeline:
        """From raw columns to the matrix of a model that was fitted on `split`."""
        return replace(self.pipeline, inputs=fitted_inputs(self.inputs, self.data, split))

    def as_new_rows(self, dataset_rows: Array) -> Array:
        """The matrix that scoring would give for these rows.

        It differs from `data.X` where an encoder is fitted per split, since in training no row is
        encoded by a copy that has seen it.
        """
        X = self.data.X[dataset_rows]
        for per_split in self.data.per_split_inputs:
            encoder = per_split.encoder
            values = self.input_values(encoder, self.rows[dataset_rows])
            X[:, per_split.span] = np.column_stack(encoder.encode(values))
        fill_pairs(X, self.inputs, self.paired_values(self.rows[dataset_rows]))
        return X


def fitted_inputs(inputs: Sequence[Encoder], data: Dataset, split: Split) -> tuple[Encoder, ...]:
    fitted = {encoder.name: encoder for encoder in data.split_encoders(split)}
    return tuple(fitted.get(encoder.name, encoder) for encoder in inputs)
