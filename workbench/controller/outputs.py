"""Copies and files that the user asks for. No file replaces one that the work rests on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QGuiApplication

from workbench.controller.jobs import ErrorHandler, Job, Jobs, JobSlot
from workbench.data.writing.clipboard import Pasteable
from workbench.data.writing.safe_writing import InputFile, check_destination
from workbench.runtime.errors import counted

Files = Callable[[], Iterable[InputFile | None]]


def _empty_content() -> QMimeData:
    """Qt must make it. The clipboard outlives Python, and crashes on deleting one of Python's."""
    maker = QStringListModel([""])
    content = maker.mimeData([maker.index(0)])
    content.clear()
    return content


class Outputs:
    """Writes to one path take their turns; writes to different paths run side by side."""

    def __init__(self, jobs: Jobs, announce: Callable[[str], object]) -> None:
        self.writes = jobs.group()  # the window stays open until these have ended
        self._slots: dict[Path, JobSlot] = defaultdict(self.writes.slot)
        self._copying = jobs.slot()
        self._announce = announce
        self._sources: list[Files] = []

    def protect(self, files: Files) -> None:
        """`files` is asked before each write."""
        self._sources.append(files)

    def protected(self) -> list[InputFile]:
        return [file for files in self._sources for file in files() if file]

    def write(
        self,
        path: Path,
        work: Callable[[], Any],
        *,
        beside: Iterable[Path] = (),
        done: Callable[[Any], object] | None = None,
        failed: ErrorHandler | None = None,
    ) -> None:
        """`work` writes `path`, and any files `beside` it, in the background."""
        protected = self.protected()

        def checked_work() -> Any:
            for destination in (path, *beside):
                check_destination(destination, protected)
            return work()

        def written(result: Any) -> None:
            self._announce(f"Saved {path.name}.")
            if done:
                done(result)

        self._announce(f"Writing {path.name}…")
        self._slots[path].follow(Job(work=checked_work, done=written, failed=failed))

    def copy(self, work: Callable[[], Pasteable]) -> None:
        """`work` makes the clipboard's content in the background."""
        self._announce("Copying…")
        self._copying.start(Job(work=work, done=self._copied))

    def _copied(self, table: Pasteable) -> None:
        content = _empty_content()
        content.setData("text/plain", table.text)
        if table.html:
            content.setHtml(table.html)
        QGuiApplication.clipboard().setMimeData(content)
        self._announce(f"Copied {counted(table.rows, 'row')}, with the headers.")
