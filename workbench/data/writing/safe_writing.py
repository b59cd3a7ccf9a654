"""Writing files without risk to what is already there."""

from __future__ import annotations

import os
import shutil
import stat
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from workbench.data.file_mark import FileMark
from workbench.data.writing.drafts import open_draft
from workbench.data.writing.write_errors import replace_error, write_error
from workbench.runtime.errors import UserError

LONGEST_NAME = 255
ANY_WRITE_BIT = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
InputFile = str | Path | FileMark


def check_destination(path: str | Path, inputs: Iterable[InputFile] = ()) -> None:
    """Really tries the folder and the file, so that long work is not begun only to be lost."""
    path = Path(path)
    _check_name(path, inputs)
    if _is_device(path):
        return
    target = _real(path)
    try:
        with open_draft(target) as (_, stream):
            stream.write(b"\0")  # a full disk may still take an empty file
    except OSError as error:
        raise write_error(target, error) from None
    _check_replaceable(target)


def is_same_destination(first: str | Path, second: str | Path) -> bool:
    """Whether two paths that passed `check_destination` lead to one file, existing or not."""
    first = _real(first)
    second = _real(second)
    if first == second or _is_same_file(first, second):
        return True
    if _folded(first.name) != _folded(second.name):
        return False
    return _is_same_file(first.parent, second.parent) and _ignores_case(first)


@contextmanager
def atomic_write(path: str | Path, inputs: Iterable[InputFile] = ()) -> Iterator[BinaryIO]:
    """The old file stays whole until the new one is complete on disk."""
    path = Path(path)
    check_destination(path, inputs)
    target = _real(path)
    try:
        if _is_device(path):
            with path.open("wb") as device:
                yield device
            return
        with open_draft(target) as (draft, stream):
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            stream.close()  # Windows cannot rename an open file
            _replace(draft, target)
    except OSError as error:
        raise write_error(target, error) from None


def _replace(draft: Path, target: Path) -> None:
    _check_replaceable(target)  # it may have changed during a long write
    try:
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise replace_error(target, error) from None


def _check_name(path: Path, inputs: Iterable[InputFile]) -> None:
    if len(os.fsencode(path.name)) > LONGEST_NAME:
        raise UserError(f"The file name '{path.name[:30]}…' is too long. Choose a shorter one.")
    if os.path.isdir(path):
        raise UserError(f"{path} is a folder. Give a file name.")
    if not os.path.isdir(_real(path).parent):
        raise UserError(f"The folder {path.parent} does not exist. Create it or choose another.")
    if any(_is_input(path, source) for source in inputs):
        raise UserError(
            f"{path.name} is being read, or holds the rows that the model was trained on, "
            "and would be lost. Choose another name."
        )


def _is_input(path: Path, source: InputFile) -> bool:
    if isinstance(source, FileMark):
        return source.fits(path)
    return _is_same_file(path, source)


def _check_replaceable(target: Path) -> None:
    """A rename would replace a read-only file, and an administrator may open one for writing."""
    try:
        if not target.stat().st_mode & ANY_WRITE_BIT:
            raise UserError(f"{target.name} is read-only. Make it writable or use another name.")
        os.close(os.open(target, os.O_WRONLY))
    except FileNotFoundError:
        return
    except OSError as error:
        raise replace_error(target, error) from None


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links


def _is_device(path: Path) -> bool:
    """Such as a pipe, which cannot be replaced, only written to."""
    return os.path.exists(path) and not os.path.isfile(path)


def _is_same_file(first: str | Path, second: str | Path) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _ignores_case(target: Path) -> bool:
    """It depends on the disk and not on the system, so it is tried."""
    try:
        with open_draft(target) as (draft, _):
            return os.path.exists(draft.with_suffix(draft.suffix.upper()))
    except OSError as error:
        raise write_error(target, error) from None
