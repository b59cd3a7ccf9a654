"""Setting a network up, and training it pass by pass."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from workbench.engine.core.scope import current
from workbench.engine.learners.tabular_net import kernels
from workbench.engine.learners.tabular_net.embedding import EmbeddingStart
from workbench.engine.learners.tabular_net.kernels import (
    EMBEDDING,
    Batches,
    Optimiser,
    Parameters,
    Rows,
    Trainer,
    Workspace,
)
from workbench.runtime.answer import Array

BATCH_ROWS = 128
BATCHES_AT_ONCE = 64  # between looks at Stop
WARM_UP = 0.1  # the share of the steps over which the rate rises; it then falls to 0
MASKS = 8_192
GATE_PACE = 4.0
FULL_PACE_INPUTS = 64  # a layer with more inputs takes smaller steps
FIRST_GAIN = 1.5
HIDDEN_GAIN = 1.2


@dataclass(frozen=True, kw_only=True)
class Settings:
    units: int
    layers: int
    passes: int
    learning_rate: float
    weight_decay: float
    dropout: float


def batches_per_pass(n_rows: int) -> int:
    return math.ceil(n_rows / BATCH_ROWS)


class NetworkTraining:
    """`last_bias` is the output that the network starts from."""

    def __init__(
        self,
        rows: Rows,
        start: EmbeddingStart,
        settings: Settings,
        *,
        last_bias: Array,
        random: np.random.Generator,
    ) -> None:
        self._rows = rows
        self._settings = settings
        self._random = random
        self._n_slots = len(start.steps)
        self._n_batches = batches_per_pass(len(rows.slots))
        self._batch_rows = len(rows.slots) // self._n_batches
        self._steps_taken = 0
        self.parameters = self._first_parameters(start, last_bias)
        self._trainer = Trainer(
            parameters=self.parameters,
            gradients=self._filled_with(0),
            optimiser=self._optimiser(start),
            slots=start.slots,
            work=self._workspace(),
        )

    def next_pass(self) -> None:
        """All batches are of one size, so a few rows sit each pass out."""
        order = self._random.permutation(len(self._rows.slots))
        batches = order[: self._n_batches * self._batch_rows].reshape(self._n_batches, -1)
        for first in range(0, self._n_batches, BATCHES_AT_ONCE):
            current().stop.check()
            self._train_on(batches[first : first + BATCHES_AT_ONCE])

    def table(self) -> Array:
        """The embedding of each slot, as it stands."""
        trainer = self._trainer
        kernels.fill_table(self.parameters, trainer.slots, trainer.work)
        return trainer.work.table.copy()

    def _train_on(self, rows: Array) -> None:
        settings = self._settings
        steps = self._steps_taken + np.arange(len(rows))
        progress = (steps + 0.5) / (settings.passes * self._n_batches)
        shares = np.minimum(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        mask_shape = (len(rows), settings.layers, self._batch_rows)
        batches = Batches(
            rows=rows,
            rates=settings.learning_rate * shares,
            mask_starts=self._random.integers(MASKS, size=mask_shape),
            steps_before=self._steps_taken,
        )
        kernels.train(self._trainer, self._rows, batches)
        self._steps_taken += len(rows)

    def _filled_with(self, value: float) -> Parameters:
        units = self._settings.units
        layers = self._settings.layers
        n_columns = self._rows.slots.shape[1]
        n_outputs = self._rows.targets.shape[1]
        shapes = {
            "steps": (self._n_slots, EMBEDDING),
            "gates": (n_columns,),
            "first": (n_columns * EMBEDDING, units),
            "hidden": (layers - 1, units, units),
            "last": (units, n_outputs),
            "biases": (layers, units),
            "last_bias": (n_outputs,),
        }
        ends = np.cumsum([math.prod(shape) for shape in shapes.values()])
        flat = np.full(ends[-1], value, dtype=np.float32)
        parts = zip(shapes.items(), np.split(flat, ends[:-1]), strict=True)
        views = {name: part.reshape(shape) for (name, shape), part in parts}
        return Parameters(flat=flat, **views)

    def _first_parameters(self, start: EmbeddingStart, last_bias: Array) -> Parameters:
        parameters = self._filled_with(0)
        normal = self._random.normal
        units = self._settings.units
        first_size = FIRST_GAIN / math.sqrt(len(parameters.first))
        parameters.steps[:] = start.steps
        parameters.gates[:] = 1
        parameters.first[:] = normal(0, first_size, parameters.first.shape)
        parameters.hidden[:] = normal(0, HIDDEN_GAIN / math.sqrt(units), parameters.hidden.shape)
        parameters.last[:] = normal(0, 1 / units, parameters.last.shape)
        parameters.last_bias[:] = last_bias
        return parameters

    def _optimiser(self, start: EmbeddingStart) -> Optimiser:
        paces = self._filled_with(1)
        paces.steps[:] = start.paces[:, None]
        paces.gates[:] = GATE_PACE
        for weights in (paces.first, paces.hidden, paces.last):
            n_inputs = weights.shape[-2]
            weights[:] = min(1, math.sqrt(FULL_PACE_INPUTS / n_inputs))
        decays = self._filled_with(0)
        for weights in (decays.steps, decays.first, decays.hidden, decays.last):
            weights[:] = self._settings.weight_decay
        return Optimiser(
            means=np.zeros_like(paces.flat),
            variances=np.zeros_like(paces.flat),
            paces=paces.flat,
            decays=decays.flat,
        )

    def _workspace(self) -> Workspace:
        def zeros(*shape: int) -> Array:
            return np.zeros(shape, dtype=np.float32)

        settings = self._settings
        n_rows = self._batch_rows
        is_kept = self._random.random(MASKS + settings.units) >= settings.dropout
        return Workspace(
            sums=zeros(self._n_slots + 1, EMBEDDING),
            table=zeros(self._n_slots + 1, EMBEDDING),
            table_errors=zeros(self._n_slots + 1, EMBEDDING),
            embedded=zeros(n_rows, len(self.parameters.first)),
            signals=zeros(settings.layers, n_rows, settings.units),
            slopes=zeros(settings.layers, n_rows, settings.units),
            outputs=zeros(n_rows, self._rows.targets.shape[1]),
            errors=zeros(2, n_rows, settings.units),
            masks=(is_kept / (1 - settings.dropout)).astype(np.float32),
        )
