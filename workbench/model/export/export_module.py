"""An export as a readable .py and its .npz, for places that forbid pickles."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
from pathlib import Path

import numpy as np

from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.packing import replace_arrays

# An export's .npz has one of these. Format 1 used the second, and its .py checks no checksum, so
# the new name is what stops it from loading a newer model's arrays.
DESCRIPTION_ENTRIES = ("description.npy", "model.npy")
OPENING = '''\
"""A model exported by Ensemble Workbench. Call load(), then predict(frame) on what it returns."""

'''
# The runtime's source comes before this, and the two checksums come after it.
ENDING = '''

import hashlib
import io
import json
import os
import pathlib
import warnings


def _own_source():
    """This file's text with plain line ends, or "" if it was not run from a .py file."""
    path = str(globals().get("__file__", ""))
    if not (path.lower().endswith(".py") and os.path.isfile(path)):
        return ""
    return pathlib.Path(path).read_text(encoding="utf-8-sig", errors="replace")


def _was_edited(source):
    lines = source.rstrip("\\n").split("\\n")
    checked = "\\n".join(line for line in lines if not line.startswith("SOURCE_CHECKSUM = "))
    return hashlib.sha256(checked.encode()).hexdigest() != SOURCE_CHECKSUM


def load(path=None):
    """The model, from the .npz file beside this one."""
    path = path or os.path.splitext(__file__)[0] + ".npz"
    content = path.read() if hasattr(path, "read") else pathlib.Path(path).read_bytes()
    if hashlib.sha256(content).hexdigest() != ARRAYS_CHECKSUM:
        raise UserError(
            f"{path} is damaged, or was not exported with this .py file. "
            "Copy both files again, or export the model again."
        )
    if OWN_SOURCE and _was_edited(OWN_SOURCE):
        warnings.warn(
            f"{os.path.basename(__file__)} has been edited since it was exported, "
            "so its predictions may differ. Export the model again to be sure of them.",
            stacklevel=2,
        )
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        description = json.loads(stored["description"].tobytes())
        record = restore_arrays(description, lambda name: stored[name])
    return Predictor(record, OWN_SOURCE)


OWN_SOURCE = _own_source()
'''


def _arrays_file(state: PlainRecord) -> bytes:
    arrays: dict[str, Array] = {}

    def store(array: Array) -> str:
        name = f"a{len(arrays)}"
        arrays[name] = array
        return name

    description = json.dumps(replace_arrays(state, store)).encode()
    packed = io.BytesIO()
    arrays = {"description": np.frombuffer(description, dtype=np.uint8), **arrays}
    np.savez_compressed(packed, **arrays)  # type: ignore[arg-type]  # none is named allow_pickle
    return packed.getvalue()


def module_files(state: PlainRecord, runtime_source: str) -> tuple[bytes, bytes]:
    """The .py and the .npz. The .py holds the checksum of each."""
    arrays = _arrays_file(state)
    arrays_checksum = hashlib.sha256(arrays).hexdigest()
    source = f'{OPENING}{runtime_source}{ENDING}ARRAYS_CHECKSUM = "{arrays_checksum}"'
    source_checksum = hashlib.sha256(source.encode()).hexdigest()
    module = f'{source}\nSOURCE_CHECKSUM = "{source_checksum}"\n'
    return module.encode(), arrays


def holds_other_data(path: Path) -> bool:
    """Whether it is an archive, such as a project or a user's arrays, that no export wrote."""
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return set(archive.namelist()).isdisjoint(DESCRIPTION_ENTRIES)
    except (OSError, zipfile.BadZipFile):  # a damaged export is there to be replaced
        return False
