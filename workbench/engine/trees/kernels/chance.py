"""Uniform draws from [0, 1), such that a tree depends on its seed alone."""

from __future__ import annotations

from workbench.engine.trees.kernels.jit import helper, signed, unsigned
from workbench.runtime.answer import Array

GOLDEN_RATIO = unsigned(0x9E3779B97F4A7C15)


@helper
def _fold(bits: int, shift: int) -> int:
    return bits ^ (bits >> unsigned(shift))


@helper
def _as_share(bits: int) -> float:
    """The top 53 bits, which are as many as a float holds."""
    return signed(bits >> unsigned(11)) / 2.0**53


@helper
def next_uniform(state: Array) -> float:
    """The next draw of SplitMix64, whose state is the one uint64 in `state`."""
    state[0] += GOLDEN_RATIO
    bits = _fold(state[0], 30) * unsigned(0xBF58476D1CE4E5B9)
    bits = _fold(bits, 27) * unsigned(0x94D049BB133111EB)
    return _as_share(_fold(bits, 31))


@helper
def uniform_at(seed: int, stream: int, position: int) -> float:
    """A draw that depends only on its arguments, and so not on which thread asks."""
    bits = unsigned(seed) + unsigned(stream) * GOLDEN_RATIO
    bits += unsigned(position) * unsigned(0xD1B54A32D192ED03)
    bits = _fold(bits, 32) * unsigned(0xD6E8FEB86659FD93)
    bits = _fold(bits, 32) * unsigned(0xD6E8FEB86659FD93)
    return _as_share(_fold(bits, 32))
