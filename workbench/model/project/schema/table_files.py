"""Where a table's file is, in a form that gives away nothing about the machine."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from workbench.data.file_mark import FileMark, digest_of_path
from workbench.data.table import Table
from workbench.model.project.schema.fields import Fields, Record

MOST_LEVELS_UP = 2


@dataclass(frozen=True)
class FileLocator:
    project_path: Path
    private: bool = False
    known_files: Sequence[str] = ()

    @property
    def _folder(self) -> Path:
        return Path(os.path.realpath(self.project_path)).parent

    def file_record(self, table: Table) -> Record | None:
        mark = FileMark.of(table.path) if table.path else table.file_mark
        if mark is None:
            return None
        return {
            "name": mark.name,
            "size": mark.size,
            "path_digest": mark.path_digest,
            "relative_path": self._relative_path(Path(table.path)),
            "full_path": table.path if self.private else None,
        }

    def read_file(self, fields: Fields | None) -> tuple[str, FileMark | None]:
        """The file's path, or "" if it is not found, and its mark."""
        if fields is None:
            return "", None
        full_path = fields.optional("full_path", str)
        if full_path:
            return full_path, None
        mark = FileMark(
            name=fields.get("name", str),
            size=fields.optional("size", int),
            path_digest=fields.get("path_digest", str),
        )
        return self._find(mark, fields.optional("relative_path", str)), mark

    def _relative_path(self, path: Path) -> str | None:
        """None unless the file lies near the project."""
        if not path.is_absolute():
            return None
        folder = self._folder
        if path.parent == folder:
            return path.name
        for ancestor in [folder, *folder.parents][: MOST_LEVELS_UP + 1]:
            if path.is_relative_to(ancestor) and not _gives_away_place(path, below=ancestor):
                return Path(os.path.relpath(path, folder)).as_posix()
        return None

    def _find(self, mark: FileMark, relative_path: str | None) -> str:
        nearby = self._nearby(relative_path)
        if nearby:
            return nearby
        for path in self.known_files:
            if digest_of_path(path) == mark.path_digest:
                return path
        beside = self._nearby(mark.name)  # as when both were sent in one message
        return beside if beside and mark.fits(beside) else ""

    def _nearby(self, relative_path: str | None) -> str:
        # Opening a project must not reach for another drive or host that the file names.
        if not relative_path or PureWindowsPath(relative_path).anchor:
            return ""
        path = os.path.realpath(self._folder / relative_path)
        return path if os.path.isfile(path) else ""


def _gives_away_place(path: Path, *, below: Path) -> bool:
    """Whether the part of `path` below a folder is all of it, or names the user's home."""
    if below == below.parent:
        return True
    home = Path(os.path.realpath(os.path.expanduser("~")))
    return path.is_relative_to(home) and not below.is_relative_to(home)
