"""Training steps for the tabular network, in float32.

A cell is embedded by blending two neighbouring rows of a table, one row for each slot. What is
learned is each row's step from its parent's, so neighbouring knots of a number move together.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.engine.trees.kernels.jit import allocating_helper, helper, kernel
from workbench.runtime.answer import Array

EMBEDDING = 4  # numbers for each column; fixed, so that their loops are unrolled
NO_PARENT = -1
# What the outputs are.
AS_THEY_ARE = 0
LOGARITHMS = 1
LOG_ODDS = 2
SCORES = 3

ONE = np.float32(1)
HALF = np.float32(0.5)
MOMENTUM = np.float32(0.9)
VARIANCE_MOMENTUM = np.float32(0.95)
EPSILON = np.float32(1e-8)
# Added to gradients, or Adam's averages for unused weights would sink to slow, denormal floats.
FLOOR = np.float32(1e-15)
LARGEST_LOG = np.float32(12)


class Parameters(NamedTuple):
    """Views into one flat array, so that the optimiser needs one loop."""

    flat: Array
    steps: Array  # slots × embedding
    gates: Array  # per column: multiplies its embedding
    first: Array  # columns · embedding × units
    hidden: Array  # further layers × units × units
    last: Array  # units × outputs
    biases: Array  # layers × units
    last_bias: Array


class Slots(NamedTuple):
    column: Array
    parent: Array  # a neighbouring knot, or NO_PARENT
    order: Array  # parents before their children


class Rows(NamedTuple):
    slots: Array  # rows × columns: the lower of the two that are blended
    shares: Array  # of the upper one
    targets: Array  # rows × outputs
    weights: Array
    link: int
    power: float  # of the Tweedie loss, for LOGARITHMS


class Optimiser(NamedTuple):
    """AdamW. Its arrays lie as `Parameters.flat` does."""

    means: Array
    variances: Array
    paces: Array  # multiply the learning rate
    decays: Array


class Workspace(NamedTuple):
    # The first three have a spare row, since `_embed` reads one beyond a cell's slot.
    sums: Array  # slots × embedding: the steps, added up
    table: Array  # those, gated
    table_errors: Array
    embedded: Array  # batch × columns · embedding
    signals: Array  # layers × batch × units
    slopes: Array  # of the activation at each signal
    outputs: Array
    errors: Array  # 2 × batch × units: of one layer, and of the one before it
    masks: Array  # a long run of dropout factors, of which each row of each layer takes a stretch


class Trainer(NamedTuple):
    parameters: Parameters
    gradients: Parameters
    optimiser: Optimiser
    slots: Slots
    work: Workspace


class Batches(NamedTuple):
    rows: Array  # batches × rows
    rates: Array  # per batch
    mask_starts: Array  # batches × layers × rows
    steps_before: int


@kernel
def fill_table(parameters: Parameters, slots: Slots, work: Workspace) -> None:
    for slot in slots.order:
        parent = slots.parent[slot]
        gate = parameters.gates[slots.column[slot]]
        for k in range(EMBEDDING):
            total = parameters.steps[slot, k]
            if parent != NO_PARENT:
                total += work.sums[parent, k]
            work.sums[slot, k] = total
            work.table[slot, k] = gate * total


@helper
def _embed(table: Array, rows: Rows, batch: Array, embedded: Array) -> None:
    for i in range(len(batch)):
        row = batch[i]
        for column in range(rows.slots.shape[1]):
            slot = rows.slots[row, column]
            share = rows.shares[row, column]
            for k in range(EMBEDDING):
                low = table[slot, k]
                embedded[i, EMBEDDING * column + k] = low + share * (table[slot + 1, k] - low)


@helper
def _activate(signals: Array, slopes: Array, bias: Array, masks: Array) -> None:
    """For one row: the runtime's `smooth_ramp`, and dropout."""
    for unit in range(len(signals)):
        x = signals[unit] + bias[unit]
        inverse = ONE / np.sqrt(ONE + x * x)
        gate = HALF + HALF * x * inverse
        signals[unit] = masks[unit] * x * gate
        slopes[unit] = masks[unit] * (gate + HALF * x * inverse * inverse * inverse)


@helper
def _activate_layer(work: Workspace, bias: Array, layer: int, mask_starts: Array) -> None:
    for i in range(len(mask_starts)):
        masks = work.masks[mask_starts[i] :]
        _activate(work.signals[layer, i], work.slopes[layer, i], bias, masks)


@allocating_helper
def _forward(parameters: Parameters, work: Workspace, mask_starts: Array) -> None:
    n_layers = len(work.signals)
    for layer in range(n_layers):
        if layer == 0:
            np.dot(work.embedded, parameters.first, work.signals[0])
        else:
            np.dot(work.signals[layer - 1], parameters.hidden[layer - 1], work.signals[layer])
        _activate_layer(work, parameters.biases[layer], layer, mask_starts[layer])
    np.dot(work.signals[n_layers - 1], parameters.last, work.outputs)


@helper
def _apply_link(outputs: Array, link: int) -> None:
    if link == LOGARITHMS:
        outputs[0] = np.exp(min(max(outputs[0], -LARGEST_LOG), LARGEST_LOG))
    elif link == LOG_ODDS:
        outputs[0] = ONE / (ONE + np.exp(min(-outputs[0], LARGEST_LOG)))
    elif link == SCORES:
        largest = outputs[0]
        for k in range(len(outputs)):
            largest = max(largest, outputs[k])
        total = np.float32(0)
        for k in range(len(outputs)):
            outputs[k] = np.exp(max(outputs[k] - largest, -2 * LARGEST_LOG))
            total += outputs[k]
        for k in range(len(outputs)):
            outputs[k] /= total


@helper
def _output_errors(outputs: Array, bias: Array, rows: Rows, batch: Array) -> None:
    """Turn the outputs into the gradient of the batch's mean loss."""
    for i in range(len(batch)):
        output = outputs[i]
        for k in range(len(output)):
            output[k] += bias[k]
        _apply_link(output, rows.link)
        weight = rows.weights[batch[i]] / np.float32(len(batch))
        if rows.link == LOGARITHMS and rows.power != 1:
            weight *= np.float32(output[0] ** (1 - rows.power))
        for k in range(len(output)):
            output[k] = weight * (output[k] - rows.targets[batch[i], k])


@helper
def _sum_rows(matrix: Array, total: Array) -> None:
    for k in range(len(total)):
        total[k] = 0
    for i in range(len(matrix)):
        for k in range(len(total)):
            total[k] += matrix[i, k]


@helper
def _multiply(matrix: Array, factors: Array) -> None:
    for i in range(matrix.shape[0]):
        for k in range(matrix.shape[1]):
            matrix[i, k] *= factors[i, k]


@allocating_helper
def _backward(parameters: Parameters, gradients: Parameters, work: Workspace) -> None:
    """From the errors in `work.outputs` to those of the embedding, left in `work.embedded`."""
    n_layers = len(work.signals)
    errors = work.errors[0]
    earlier_errors = work.errors[1]
    _sum_rows(work.outputs, gradients.last_bias)
    np.dot(work.signals[n_layers - 1].T, work.outputs, gradients.last)
    np.dot(work.outputs, parameters.last.T, errors)
    for layer in range(n_layers - 1, -1, -1):
        _multiply(errors, work.slopes[layer])
        _sum_rows(errors, gradients.biases[layer])
        if layer:
            np.dot(work.signals[layer - 1].T, errors, gradients.hidden[layer - 1])
            np.dot(errors, parameters.hidden[layer - 1].T, earlier_errors)
            errors, earlier_errors = earlier_errors, errors
    np.dot(work.embedded.T, errors, gradients.first)
    np.dot(errors, parameters.first.T, work.embedded)


@helper
def _scatter(work: Workspace, rows: Rows, batch: Array) -> None:
    """The way back through `_embed`."""
    table_errors = work.table_errors
    for slot in range(len(table_errors)):
        for k in range(EMBEDDING):
            table_errors[slot, k] = 0
    for i in range(len(batch)):
        row = batch[i]
        for column in range(rows.slots.shape[1]):
            slot = rows.slots[row, column]
            share = rows.shares[row, column]
            for k in range(EMBEDDING):
                error = work.embedded[i, EMBEDDING * column + k]
                table_errors[slot, k] += error - share * error
                table_errors[slot + 1, k] += share * error


@helper
def _table_gradients(
    parameters: Parameters, gradients: Parameters, slots: Slots, work: Workspace
) -> None:
    """The way back through `fill_table`."""
    for column in range(len(gradients.gates)):
        gradients.gates[column] = 0
    for slot in range(len(slots.column)):
        column = slots.column[slot]
        for k in range(EMBEDDING):
            gradients.gates[column] += work.table_errors[slot, k] * work.sums[slot, k]
            gradients.steps[slot, k] = work.table_errors[slot, k] * parameters.gates[column]
    for slot in slots.order[::-1]:
        parent = slots.parent[slot]
        if parent != NO_PARENT:
            for k in range(EMBEDDING):
                gradients.steps[parent, k] += gradients.steps[slot, k]


@helper
def _update(values: Array, gradients: Array, optimiser: Optimiser, rate: float, step: int) -> None:
    correction = np.sqrt(1 - VARIANCE_MOMENTUM**step) / (1 - MOMENTUM**step)
    corrected_rate = np.float32(rate * correction)
    plain_rate = np.float32(rate)
    means, variances, paces, decays = optimiser
    for i in range(len(values)):
        gradient = gradients[i] + FLOOR
        means[i] = gradient + MOMENTUM * (means[i] - gradient)
        square = gradient * gradient + FLOOR * FLOOR
        variances[i] = square + VARIANCE_MOMENTUM * (variances[i] - square)
        move = corrected_rate * means[i] / (np.sqrt(variances[i]) + EPSILON)
        values[i] -= paces[i] * (move + plain_rate * decays[i] * values[i])


@kernel
def train(trainer: Trainer, rows: Rows, batches: Batches) -> None:
    parameters, gradients, optimiser, slots, work = trainer
    for number in range(len(batches.rows)):
        batch = batches.rows[number]
        fill_table(parameters, slots, work)
        _embed(work.table, rows, batch, work.embedded)
        _forward(parameters, work, batches.mask_starts[number])
        _output_errors(work.outputs, parameters.last_bias, rows, batch)
        _backward(parameters, gradients, work)
        _scatter(work, rows, batch)
        _table_gradients(parameters, gradients, slots, work)
        step = batches.steps_before + number + 1
        _update(parameters.flat, gradients.flat, optimiser, batches.rates[number], step)
