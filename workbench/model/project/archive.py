"""The zip file that holds a project's records. docs/project-format.md describes its layout."""

from __future__ import annotations

import json
import math
import zipfile
from functools import cache
from typing import Any, BinaryIO

import numpy as np

from workbench import __version__
from workbench.engine.core.scope import current
from workbench.model.project.array_files import (
    DTYPES,
    read_array_file,
    read_plain_array_file,
    write_array_file,
)
from workbench.model.project.codec import RecordDecoder, RecordEncoder
from workbench.model.project.migrations import FORMAT, migrate
from workbench.model.soundness import require
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

UNPACKED_BYTES = 16 * 2**30
JSON_BYTES = 2**29
FORMAT_NOTE_BYTES = 10_000
LIMITS = "the limit of 16 GB, or 512 MB of text"


def write_archive(stream: BinaryIO, contents: dict[str, Any]) -> None:
    encoder = RecordEncoder()
    encoded = encoder.encode(contents)
    encoded |= {"nodes": encoder.nodes, "forms": encoder.forms, "array_lengths": encoder.lengths}
    text = json.dumps(encoded, allow_nan=False, separators=(",", ":"))
    array_bytes = _unpacked_bytes(encoder.lengths, encoder.forms)
    if _is_past_limits(json_bytes=len(text), total_bytes=len(text) + array_bytes):
        raise UserError(f"The project is past {LIMITS}. Train a smaller model, or use fewer rows.")
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", json.dumps({"format": FORMAT, "written_by": __version__}))
        archive.writestr("contents.json", text)
        for dtype, arrays in encoder.arrays.items():
            write_array_file(archive, dtype, arrays)
    current().stop.check()


def read_archive(stream: BinaryIO, file_name: str) -> dict[str, Any]:
    """The contents as today's format has them, whichever format the file is in."""
    with zipfile.ZipFile(stream) as archive:
        version = _read_version(archive, file_name)
        json_bytes = archive.getinfo("contents.json").file_size
        entry_bytes = sum(entry.file_size for entry in archive.infolist())
        _refuse_past_limits(file_name, json_bytes=json_bytes, total_bytes=entry_bytes)
        encoded = json.loads(archive.read("contents.json"))
        lengths = encoded.pop("array_lengths", {})
        forms = encoded.pop("forms", [])
        total_bytes = json_bytes + _unpacked_bytes(lengths, forms)
        _refuse_past_limits(file_name, json_bytes=json_bytes, total_bytes=total_bytes)

        @cache
        def array_file(dtype: str) -> Array:
            if version == 1:
                return read_plain_array_file(archive, dtype)
            return read_array_file(archive, dtype, lengths[dtype])

        decoder = RecordDecoder(array_file, nodes=encoded.pop("nodes", []), forms=forms)
        return migrate(decoder.decode(encoded), version)


def _is_past_limits(*, json_bytes: int, total_bytes: int) -> bool:
    return json_bytes > JSON_BYTES or total_bytes > UNPACKED_BYTES


def _refuse_past_limits(file_name: str, *, json_bytes: int, total_bytes: int) -> None:
    if _is_past_limits(json_bytes=json_bytes, total_bytes=total_bytes):
        raise UserError(f"{file_name} unpacks to more than {LIMITS}, so it was not opened.")


def _unpacked_bytes(lengths: dict[str, int], forms: list[dict[str, Any]]) -> int:
    """Of the arrays as they are stored, and of all those that are made from them."""
    sizes = [*lengths.items(), *((form["dtype"], math.prod(form["shape"])) for form in forms)]
    require(all(dtype in DTYPES and size >= 0 for dtype, size in sizes), "an array's size")
    return sum(np.dtype(dtype).itemsize * size for dtype, size in sizes)


def _read_version(archive: zipfile.ZipFile, file_name: str) -> int:
    require(archive.getinfo("format.json").file_size < FORMAT_NOTE_BYTES, "its format note")
    version = json.loads(archive.read("format.json"))["format"]
    if version > FORMAT:
        raise UserError(
            f"{file_name} was saved by a newer Ensemble Workbench (format {version}). "
            "Update this one to open it."
        )
    return version
