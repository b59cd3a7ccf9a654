"""What a pickled export holds: a model and its source as plain bytes, under one checksum."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from .answer import Array, PlainRecord
from .array_forms import FORM_KEY, array_from_form, smaller_form, tree_columns_for

# Unpickling runs this first. It cannot call `checksum_of`, whose source has yet to be checked.
LOADING_CODE = """
import hashlib, pickle
digests = b"".join(hashlib.sha256(part).digest() for part in parts)
if hashlib.sha256(digests).hexdigest() != checksum:
    raise ValueError("This export is damaged: its checksum is wrong. Copy or export it again.")
source = parts[0].decode()
space = {"__name__": "workbench_export"}
exec(compile(source, "<Ensemble Workbench export>", "exec"), space)
model = space["Predictor"](space["unpack_state"](parts, pickle.loads), source)
"""
LOADER = f"exec({LOADING_CODE!r}) or model"  # as one expression, for `eval`

PICKLE_PROTOCOL = 4  # fixed, so that an export does not depend on the Python that wrote it
ARRAY_KEY = "$array"


def replace_arrays(
    value: Any, store: Callable[[Array], Any], tree_columns: Array | None = None
) -> Any:
    """A copy in plain Python, with `{ARRAY_KEY: store(array)}` in the place of each array.

    An array that has a smaller form becomes that form first.
    """
    if isinstance(value, np.ndarray):
        form = smaller_form(value, tree_columns)
        return {ARRAY_KEY: store(value)} if form is None else replace_arrays(form, store)
    if isinstance(value, dict):
        return {
            key: replace_arrays(item, store, tree_columns_for(value, key))
            for key, item in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [replace_arrays(item, store) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    return value


def restore_arrays(value: Any, fetch: Callable[[Any], Array]) -> Any:
    """The reverse of `replace_arrays`. `fetch` is given what `store` returned."""
    if isinstance(value, dict):
        if ARRAY_KEY in value:
            return fetch(value[ARRAY_KEY])
        restored = {key: restore_arrays(item, fetch) for key, item in value.items()}
        return array_from_form(restored) if FORM_KEY in restored else restored
    if isinstance(value, (list, tuple)):
        return [restore_arrays(item, fetch) for item in value]
    return value


def checksum_of(parts: list[bytes]) -> str:
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(digests).hexdigest()


def pack_export(state: PlainRecord, source: str) -> dict[str, Any]:
    """The names that LOADER reads. `parts` is the source, the description, and then each array.

    Text and raw bytes load on any Python and numpy; classes, bytecode and pickled arrays do not.
    """
    arrays: dict[bytes, int] = {}  # each once, since members may hold equal ones

    def set_aside(array: Array) -> tuple[str, tuple[int, ...], int]:
        position = arrays.setdefault(array.tobytes(), len(arrays))
        return array.dtype.str, array.shape, position

    description = pickle.dumps(replace_arrays(state, set_aside), protocol=PICKLE_PROTOCOL)
    parts = [source.encode(), description, *arrays]
    # Every release looks here first, and needs these keys to tell that a format is too new for it.
    header = {"metadata": {"format": state["metadata"]["format"]}, "inputs": [], "classes": []}
    return {"packed": header, "checksum": checksum_of(parts), "parts": parts}


def unpack_state(
    parts: list[bytes], load_description: Callable[[bytes], PlainRecord]
) -> PlainRecord:
    _source, description, *arrays = parts

    def fetch(entry: tuple[str, tuple[int, ...], int]) -> Array:
        dtype, shape, position = entry
        return np.frombuffer(arrays[position], dtype=dtype).reshape(shape)

    return restore_arrays(load_description(description), fetch)
