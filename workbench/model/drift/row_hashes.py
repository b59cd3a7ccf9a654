"""A number for each row that its inputs decide, and a compact set of such numbers."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import text_key

BYTES_PER_ROW = 8
N_PROBES = 8


def _mixed(hashes: Array) -> Array:
    """SplitMix64's last stage. It is written out, since stored hashes must never change."""
    hashes = (hashes ^ (hashes >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    hashes = (hashes ^ (hashes >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return hashes ^ (hashes >> np.uint64(31))


def cell_keys(values: Array) -> Array:
    """Equal for equal numbers, positions or texts, and for gaps."""
    if values.dtype != object:
        return np.where(np.isnan(values), np.inf, values).astype(float).view(np.uint64)
    codes, texts = pd.factorize(values)
    checksums = [zlib.crc32(text_key(text).encode(errors="replace")) for text in texts]
    return np.array(checksums, dtype=np.uint64)[codes]


def with_column(hashes: Array, keys: Array) -> Array:
    return _mixed((hashes + np.uint64(0x9E3779B97F4A7C15)) ^ keys)


def _probes(hashes: Array, n_bits: int) -> Iterator[Array]:
    for probe in range(N_PROBES):
        yield (with_column(hashes, np.array(probe, np.uint64)) % np.uint64(n_bits)).astype(np.int64)


def bloom_filter(hashes: Array, most_bytes: int) -> Array:
    """It can say whether a row is among them, but cannot list them."""
    bits = np.zeros(8 * min(BYTES_PER_ROW * len(hashes), most_bytes), dtype=bool)
    for places in _probes(hashes, len(bits)):
        bits[places] = True
    return np.packbits(bits)


def are_in(bloom: Array, hashes: Array) -> Array:
    bits = np.unpackbits(bloom).view(bool)
    return np.logical_and.reduce([bits[places] for places in _probes(hashes, len(bits))])


def false_match_rate(bloom: Array) -> float:
    return math.pow(np.unpackbits(bloom).mean(), N_PROBES)
