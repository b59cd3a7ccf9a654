"""The zip file that holds a project's records. docs/project-format.md describes its layout."""

from __future__ import annotations

import json
import zipfile
from functools import cache, partial
from typing import Any, BinaryIO

import numpy as np

from workbench import __version__
from workbench.engine.core.scope import current
from workbench.model.project.codec import RecordDecoder, RecordEncoder
from workbench.model.project.migrations import FORMAT, migrate
from workbench.model.soundness import require
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

DTYPES = ("bool", "uint8", "uint16", "uint32", "int32", "int64", "float32", "float64")
UNPACKED_BYTES = 16 * 2**30
JSON_BYTES = 2**29
FORMAT_NOTE_BYTES = 10_000
LIMITS = "the limit of 16 GB, or 512 MB of text"
COMPRESS_BELOW = 64 * 2**20  # beyond this, saving quickly matters more than saving space
CHUNK = 2**22  # bytes between checks for a cancellation


def write_archive(stream: BinaryIO, contents: dict[str, Any]) -> None:
    encoder = RecordEncoder()
    encoded = encoder.encode(contents)
    text = json.dumps(encoded | {"nodes": encoder.nodes}, allow_nan=False, separators=(",", ":"))
    array_bytes = sum(map(_total_bytes, encoder.arrays.values()))
    if _is_past_limits(json_bytes=len(text), total_bytes=len(text) + array_bytes):
        raise UserError(f"The project is past {LIMITS}. Train a smaller model, or use fewer rows.")
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", json.dumps({"format": FORMAT, "written_by": __version__}))
        archive.writestr("contents.json", text)
        for dtype, arrays in encoder.arrays.items():
            _write_array_file(archive, dtype, arrays)
    current().stop.check()


def read_archive(stream: BinaryIO, file_name: str) -> dict[str, Any]:
    """The contents as today's format has them, whichever format the file is in."""
    with zipfile.ZipFile(stream) as archive:
        version = _read_version(archive, file_name)
        json_bytes = archive.getinfo("contents.json").file_size
        total_bytes = sum(entry.file_size for entry in archive.infolist())
        if _is_past_limits(json_bytes=json_bytes, total_bytes=total_bytes):
            raise UserError(f"{file_name} unpacks to more than {LIMITS}, so it was not opened.")
        encoded = json.loads(archive.read("contents.json"))
        array_file = cache(partial(_read_array_file, archive))
        decoder = RecordDecoder(array_file, nodes=encoded.pop("nodes", []))
        return migrate(decoder.decode(encoded), version)


def _is_past_limits(*, json_bytes: int, total_bytes: int) -> bool:
    return json_bytes > JSON_BYTES or total_bytes > UNPACKED_BYTES


def _total_bytes(arrays: list[Array]) -> int:
    return sum(array.nbytes for array in arrays)


def _read_version(archive: zipfile.ZipFile, file_name: str) -> int:
    require(archive.getinfo("format.json").file_size < FORMAT_NOTE_BYTES, "its format note")
    version = json.loads(archive.read("format.json"))["format"]
    if version > FORMAT:
        raise UserError(
            f"{file_name} was saved by a newer Ensemble Workbench (format {version}). "
            "Update this one to open it."
        )
    return version


def _write_array_file(archive: zipfile.ZipFile, dtype: str, arrays: list[Array]) -> None:
    is_small = _total_bytes(arrays) < COMPRESS_BELOW
    archive.compression = zipfile.ZIP_DEFLATED if is_small else zipfile.ZIP_STORED
    little_endian = np.dtype(dtype).newbyteorder("<")
    stop = current().stop
    with archive.open(f"arrays/{dtype}.bin", "w", force_zip64=True) as entry:
        for array in arrays:
            data = np.ascontiguousarray(array, little_endian).reshape(-1).view(np.uint8)
            for start in range(0, len(data), CHUNK):
                stop.check()
                entry.write(data[start : start + CHUNK].data)


def _read_array_file(archive: zipfile.ZipFile, dtype: str) -> Array:
    require(dtype in DTYPES, "an array's type")
    info = archive.getinfo(f"arrays/{dtype}.bin")
    data = np.empty(info.file_size, dtype=np.uint8)
    with archive.open(info) as entry:
        for start in range(0, len(data), CHUNK):
            current().stop.check()
            data[start : start + CHUNK] = np.frombuffer(entry.read(CHUNK), dtype=np.uint8)
    little_endian = np.dtype(dtype).newbyteorder("<")
    return data.view(little_endian).astype(dtype, copy=False)
