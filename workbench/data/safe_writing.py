"""Writing files without risk to what is already there."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from workbench.runtime.errors import UserError

LONGEST_NAME = 255


def check_destination(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Called before long work too, so that a mistyped path costs nothing."""
    path = Path(path)
    if len(os.fsencode(path.name)) > LONGEST_NAME:
        raise UserError(f"The file name '{path.name[:30]}…' is too long. Choose a shorter one.")
    if os.path.isdir(path):
        raise UserError(f"{path} is a folder. Give a file name.")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise UserError(f"The folder {path.parent} does not exist. Create it or choose another.")
    if os.path.exists(path) and any(os.path.exists(source) and path.samefile(source) for source in inputs):
        raise UserError(f"{path.name} is a file that is being read, and would be lost. Choose another name.")


@contextmanager
def atomic_write(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[BinaryIO]:
    """The old file stays whole until the new one is complete on disk."""
    check_destination(path, inputs)
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or device cannot be replaced
            with Path(path).open("wb") as stream:
                yield stream
            return
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise UserError(
            f"{target.name} could not be written: {error.strerror}. Any earlier file of that name is unchanged. "
            "Free some space or choose another folder."
        ) from None
    finally:
        if os.path.exists(draft):
            draft.unlink()
