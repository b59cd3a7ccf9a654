"""The hidden `.part` file that an output is written to first, and clearing those left by a kill."""

from __future__ import annotations

import os
import platform
import re
import secrets
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

# In a shared folder, the lock of another machine's writer may not be visible from here.
MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
DRAFT_NAME = re.compile(r"\..+\.workbench-(?P<machine>[0-9a-f]{8})-[0-9a-f]{8}\.part")
UNMARKED_DRAFT_NAME = re.compile(r"\.(?P<target>.+)\.[0-9a-f]{8}\.part")  # from the first release
NAME_CHARACTERS = 50
IDLE_SECONDS = 3_600


@contextmanager
def open_draft(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file beside `target`. It is removed afterwards, unless it has been renamed."""
    sweep_drafts(target)
    mark = f"workbench-{MACHINE}-{secrets.token_hex(4)}"
    draft = target.with_name(f".{target.name[:NAME_CHARACTERS]}.{mark}.part")
    stream = draft.open("xb")
    try:
        with _locked(stream), stream:
            yield draft, stream
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _locked(stream: BinaryIO) -> Iterator[None]:
    """Shows that the writer is alive, even once `stream` is closed to be renamed."""
    if sys.platform == "win32":  # it refuses to delete an open file
        yield
        return
    holder = os.dup(stream.fileno())
    try:
        with suppress(OSError):  # some network disks have no locks
            fcntl.flock(holder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(holder)


def sweep_drafts(target: Path) -> None:
    """Remove our abandoned drafts from the folder of `target`. A failure is no reason to stop."""
    with suppress(OSError), os.scandir(target.parent) as entries:
        for entry in entries:
            with suppress(OSError):
                if _is_draft(entry.name, target) and _is_abandoned(Path(entry)):
                    os.unlink(entry)


def _is_draft(name: str, target: Path) -> bool:
    if unmarked := UNMARKED_DRAFT_NAME.fullmatch(name):
        # Another program might use such a name, but hardly for this file or for a project.
        meant_for = unmarked["target"]
        return meant_for == target.name[:NAME_CHARACTERS] or meant_for.endswith(".ewb")
    return DRAFT_NAME.fullmatch(name) is not None


def _is_abandoned(draft: Path) -> bool:
    status = draft.lstat()
    if not stat.S_ISREG(status.st_mode):
        return False
    is_idle = time.time() - status.st_mtime > IDLE_SECONDS
    if sys.platform == "win32":
        return is_idle
    with draft.open("rb") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            return is_idle
    marked = DRAFT_NAME.fullmatch(draft.name)
    # An empty draft may be so new that its writer has yet to lock it.
    was_locked_here = marked is not None and marked["machine"] == MACHINE and status.st_size > 0
    return was_locked_here or is_idle
