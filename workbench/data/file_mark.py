"""Recognising a file without saying where it is."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath


@dataclass(frozen=True)
class FileMark:
    """Fits a file that has since been edited in its place, or moved unchanged."""

    name: str
    size: int | None  # None if the file was out of reach
    path_digest: str

    @classmethod
    def of(cls, resolved_path: str) -> FileMark:
        return cls(
            name=PureWindowsPath(resolved_path).name,  # it may be another system's path
            size=_size_of(resolved_path),
            path_digest=digest_of_path(resolved_path),
        )

    def fits(self, path: str | Path) -> bool:
        resolved_path = os.path.realpath(path)
        size = _size_of(resolved_path)
        if size is None:
            return False
        if digest_of_path(resolved_path) == self.path_digest:
            return True
        return size == self.size and Path(resolved_path).name == self.name


def digest_of_path(resolved_path: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(resolved_path))).hexdigest()


def _size_of(path: str) -> int | None:
    try:
        return os.path.getsize(path)
    except OSError:
        return None
