"""A project's arrays of one type, end to end, as entries of its zip file."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from workbench.engine.core.pool import map_parallel, threads
from workbench.engine.core.scope import current
from workbench.model.soundness import require
from workbench.runtime.answer import Array

DTYPES = ("bool", "uint8", "uint16", "uint32", "uint64", "int32", "int64", "float32", "float64")
CHUNK = 2**20  # bytes that are compressed together, and between checks for a cancellation
CHUNKS_PER_THREAD = 8  # held at once while writing


def _entry_name(dtype: str, number: int) -> str:
    return f"arrays/{dtype}/{number}.zst"


def _little_endian(dtype: str) -> np.dtype:
    require(dtype in DTYPES, "an array's type")
    return np.dtype(dtype).newbyteorder("<")


def _chunks(arrays: Sequence[Array], dtype: np.dtype) -> Iterator[list[Array]]:
    """The pieces of each chunk. All but the last chunk are full."""
    pieces: list[Array] = []
    room = CHUNK // dtype.itemsize
    for array in arrays:
        rest = np.ascontiguousarray(array, dtype).reshape(-1)
        while len(rest) >= room:
            yield [*pieces, rest[:room]]
            rest = rest[room:]
            pieces = []
            room = CHUNK // dtype.itemsize
        if len(rest):
            pieces.append(rest)
            room -= len(rest)
    if pieces:
        yield pieces


def _compressed(pieces: list[Array]) -> bytes:
    """All first bytes, then all second bytes, and so on: like bytes compress far better."""
    import pyarrow  # it stays out of start-up

    elements = np.concatenate(pieces)
    by_byte = elements.view(np.uint8).reshape(-1, elements.itemsize).T.copy()
    return pyarrow.Codec("zstd", compression_level=1).compress(by_byte.data, asbytes=True)


def _decompress(frame: bytes, *, into: Array) -> None:
    import pyarrow

    data = pyarrow.Codec("zstd").decompress(frame, decompressed_size=into.nbytes)
    by_byte = np.frombuffer(data, dtype=np.uint8).reshape(into.itemsize, -1)
    by_element = into.view(np.uint8).reshape(-1, into.itemsize)
    for position, plane in enumerate(by_byte):  # several times faster than one transposition
        by_element[:, position] = plane


def write_array_file(archive: zipfile.ZipFile, dtype: str, arrays: Sequence[Array]) -> None:
    chunks = _chunks(arrays, _little_endian(dtype))
    number = 0
    while batch := list(islice(chunks, CHUNKS_PER_THREAD * threads())):
        for frame in map_parallel(_compressed, batch):
            archive.writestr(_entry_name(dtype, number), frame, zipfile.ZIP_STORED)
            number += 1


def read_array_file(archive: zipfile.ZipFile, dtype: str, length: int) -> Array:
    elements = np.empty(length, dtype=_little_endian(dtype))
    step = CHUNK // elements.itemsize

    def read(start: int) -> None:
        frame = archive.read(_entry_name(dtype, start // step))
        _decompress(frame, into=elements[start : start + step])

    map_parallel(read, range(0, length, step))
    return elements.astype(dtype, copy=False)


def read_plain_array_file(archive: zipfile.ZipFile, dtype: str) -> Array:
    """As format 1 has it: one entry, with the elements as they are."""
    little_endian = _little_endian(dtype)
    info = archive.getinfo(f"arrays/{dtype}.bin")
    data = np.empty(info.file_size, dtype=np.uint8)
    with archive.open(info) as entry:
        for start in range(0, len(data), CHUNK):
            current().stop.check()
            data[start : start + CHUNK] = np.frombuffer(entry.read(CHUNK), dtype=np.uint8)
    return data.view(little_endian).astype(dtype, copy=False)
