"""Turning the rows' gradients and hessians into the integer cells that a tree is grown from."""

from __future__ import annotations

from workbench.engine.trees.kernels.chance import uniform_at
from workbench.engine.trees.kernels.float_bits import from_bits, magnitude_bits
from workbench.engine.trees.kernels.jit import helper, lean_kernel, signed
from workbench.engine.trees.kernels.newton_workspace import GRADIENT, HESSIAN, Settings, Workspace
from workbench.runtime.answer import Array

LEAST_PEAK = 1e-200  # keeps the units above zero
ROW_STREAM = 0  # of random draws; each node has one of those that follow


@helper
def _peak(values: Array) -> float:
    bits = 0
    for row in range(len(values)):
        bits = max(bits, magnitude_bits(values[row]))
    return max(from_bits(bits), LEAST_PEAK)


@lean_kernel
def make_cells(
    work: Workspace, settings: Settings, gradients: Array, hessians: Array, seed: int
) -> None:
    """Prepare the next tree. A row whose hessian is 0, or that is not sampled, takes no part."""
    work.counts[0].seed = seed
    cells = work.cells
    # The finest steps with which no sum can overflow.
    work.units[GRADIENT] = _peak(gradients) * len(cells) / 2.0**60
    work.units[HESSIAN] = _peak(hessians) * len(cells) / 2.0 ** (61 - settings.count_bits)
    gradient_scale = 1 / work.units[GRADIENT]
    hessian_scale = 1 / work.units[HESSIAN]

    for row in range(len(cells)):
        steps = signed(hessians[row] * hessian_scale) + 1  # rounded up, so never 0
        packed = (steps << settings.count_bits) + 1
        cells[row].gradient = signed(gradients[row] * gradient_scale)
        cells[row].packed = packed if hessians[row] > 0 else 0
    if settings.subsample < 1:
        for row in range(len(cells)):
            cells[row].packed *= uniform_at(seed, ROW_STREAM, row) < settings.subsample
