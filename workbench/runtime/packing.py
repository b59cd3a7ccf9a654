"""What a pickled export holds: a model and its source as plain bytes, under one checksum."""

from __future__ import annotations

import hashlib
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from .answer import Array, PlainRecord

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
LOADER = f"exec({LOADING_CODE!r}) or model"


def map_leaves(state: Any, is_leaf: Callable[[Any], bool], change: Callable[[Any], Any]) -> Any:
    if is_leaf(state):
        return change(state)
    if isinstance(state, dict):
        return {key: map_leaves(value, is_leaf, change) for key, value in state.items()}
    if isinstance(state, (list, tuple)):
        return [map_leaves(value, is_leaf, change) for value in state]
    return state.item() if isinstance(state, np.generic) else state


def replace_arrays(state: Any, change: Callable[[Array], Any]) -> Any:
    return map_leaves(state, lambda x: isinstance(x, np.ndarray), lambda x: {"$array": change(x)})


def restore_arrays(state: Any, change: Callable[[Any], Array]) -> Any:
    return map_leaves(
        state, lambda x: isinstance(x, dict) and "$array" in x, lambda x: change(x["$array"])
    )


def checksum_of(parts: list[bytes]) -> str:
    digests = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(digests).hexdigest()


def pack_export(state: PlainRecord, source: str) -> dict[str, Any]:
    """The names that LOADER reads. `parts` is the source, the description, and then each array.

    Text and raw bytes load on any Python and numpy; classes, bytecode and pickled arrays do not.
    """
    arrays: list[bytes] = []

    def set_aside(array: Array) -> tuple[str, tuple[int, ...], int]:
        arrays.append(array.tobytes())
        return array.dtype.str, array.shape, len(arrays) - 1

    description = pickle.dumps(replace_arrays(state, set_aside), protocol=4)
    parts = [source.encode(), description, *arrays]
    # Every release looks here first, and needs these keys to tell that a format is too new for it.
    header = {"metadata": {"format": state["metadata"]["format"]}, "inputs": [], "classes": []}
    return {"packed": header, "checksum": checksum_of(parts), "parts": parts}


def unpack_state(parts: list[bytes], load_description: Callable[[bytes], Any]) -> PlainRecord:
    _source, description, *arrays = parts

    def fetch(entry: tuple[str, tuple[int, ...], int]) -> Array:
        dtype, shape, position = entry
        return np.frombuffer(arrays[position], dtype=dtype).reshape(shape)

    return restore_arrays(load_description(description), fetch)
