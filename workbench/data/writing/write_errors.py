"""Why a file could not be written, with the way out of each cause."""

from __future__ import annotations

import errno
import os
import sys
from pathlib import Path

from workbench.runtime.errors import UserError

OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT)
WINDOWS_IN_USE = (32, 33, 1224)  # shared with, locked by, or mapped by another program
UNCHANGED = "Any earlier file of that name is unchanged."


def write_error(path: Path, error: OSError) -> UserError:
    """For a failure to make or fill a new file beside `path`."""
    if getattr(error, "winerror", None) in WINDOWS_IN_USE:
        return UserError(
            f"{path.name} is open in another program, such as Excel. Close it there and try again, "
            "or choose another name."
        )
    if error.errno in OUT_OF_SPACE:
        way_out = "Free some space, or choose a folder on another disk."
    elif error.errno == errno.EFBIG:
        way_out = "Choose a folder on a disk that takes larger files."
    elif error.errno == errno.EROFS:
        way_out = "Its disk is read-only, so choose a folder on another."
    elif isinstance(error, PermissionError):
        way_out = f"You have no permission to write in {path.parent}, so choose another folder."
    else:
        way_out = "Choose another name or folder."
    reason = error.strerror or error
    return UserError(f"{path.name} could not be written: {reason}. {way_out} {UNCHANGED}")


def replace_error(path: Path, error: OSError) -> UserError:
    """For a failure to change `path` itself, in a folder that takes new files."""
    if not isinstance(error, PermissionError) or not os.path.exists(path):
        return write_error(path, error)
    if sys.platform == "win32":  # it reports an open file and a forbidden one alike
        return UserError(
            f"{path.name} seems to be open in another program, such as Excel. Close it there and "
            "try again. If it is not open, you have no permission to change it, "
            "so choose another name."
        )
    return UserError(f"You have no permission to change {path.name}. Choose another name.")


def temporary_folder_error(path: Path, error: OSError) -> UserError:
    """For a failure in the system's temporary folder, which may be on another disk than `path`."""
    variable = "TEMP" if sys.platform == "win32" else "TMPDIR"
    return UserError(
        f"{path.name} could not be prepared in the temporary folder: {error.strerror or error}. "
        f"Free some space there, or set {variable} to another folder. {UNCHANGED}"
    )
