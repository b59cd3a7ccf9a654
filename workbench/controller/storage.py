"""Saving and opening projects, autosave, and the list of recent files."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from workbench.controller.home import RECENT, home, listed, open_settings, recent_files
from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.controller.trainer import Trainer, is_run_of
from workbench.data.writing.drafts import sweep_drafts
from workbench.data.writing.safe_writing import check_destination
from workbench.model.project.document import Document
from workbench.model.project.project import Project, open_project, save_project

AUTOSAVE_MS = 30_000
MOST_RECENT = 8
# Where saved projects' tables are. A project may be shared, so it does not say.
TABLE_FILES = "table_files"
MOST_TABLE_FILES = 200

# Asks about unsaved work, and then calls what it was given, or does not.
Confirm = Callable[[Callable[[], object]], object]


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


@dataclass(frozen=True)
class _Work:
    """What the user would lose. Two that are equal need no saving in between."""

    document: Document
    runs: tuple[object, ...] = ()


class Storage(QObject):
    changed = Signal()  # the project's file, whether it is saved, or the recent files
    remembered = Signal(object)  # the path of a table or project that was opened or saved

    def __init__(self, session: Session, trainer: Trainer) -> None:
        super().__init__(session)
        self.session = session
        self.trainer = trainer
        self.settings = open_settings(self)
        self.file: Path | None = None  # that was last opened or saved
        self._projects_begun = 0
        self._saved = self._work()
        self._autosaved = self._saved

        self._saving = session.outputs.writes.slot()
        self._opening = session.project_jobs.slot()
        self._autosaving = session.project_jobs.slot()

        # Each window autosaves to a file of its own, which it locks for as long as it runs.
        self._recovery_file = home() / f"recovery-{secrets.token_hex(4)}.ewb"
        sweep_drafts(self._recovery_file)
        self._recovery_lock = _lock(self._recovery_file)
        self._recovery_lock.tryLock(0)
        self._recovered_from: Path | None = None  # another window's, kept until the work is saved
        self.timer = QTimer(self, interval=AUTOSAVE_MS)
        self.timer.timeout.connect(self.autosave)
        self.timer.start()

        session.edited.connect(self.changed)
        trainer.recorded.connect(self.changed)
        session.outputs.protect(lambda: [self.file])

    def _work(self) -> _Work:
        runs = tuple((record.name, record.when, record.design) for record in self.trainer.records)
        return _Work(self.session.document, runs)

    def _project(self) -> Project:
        return Project(self.session.document, tuple(self.trainer.records), self.trainer.run)

    @property
    def path(self) -> Path | None:
        """Where Save writes without asking. With another table open, it is another project."""
        return self.file if self.session.document.continues(self._saved.document) else None

    @property
    def unsaved(self) -> bool:
        if self.session.document.holds_work or self.trainer.records or self.file is not None:
            return self._work() != self._saved
        return False

    # Lists of files

    def _put_first(self, setting: str, path: str, *, most: int) -> None:
        paths = list(dict.fromkeys([path, *listed(self.settings, setting)]))
        self.settings.setValue(setting, "\n".join(paths[:most]))

    def recent(self) -> list[Path]:
        return recent_files(self.settings)

    def remember(self, path: str | Path) -> None:
        resolved = Path(path).resolve()
        self._put_first(RECENT, str(resolved), most=MOST_RECENT)
        self.remembered.emit(resolved)
        self.changed.emit()

    # Saving and opening

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        project = self._project()
        work = self._work()
        projects_begun = self._projects_begun
        protected = [other for other in self.session.outputs.protected() if other != self.file]

        def write() -> None:
            check_destination(path, protected)
            save_project(project, path)

        def saved(_: None) -> None:
            is_still_open = projects_begun == self._projects_begun
            if is_still_open:
                self.file = path
                self._saved = work
                self._autosaved = work
                self._discard_recovery_files()
            self.remember(path)
            table = project.document.table
            if table is not None and table.path:
                self._put_first(TABLE_FILES, table.path, most=MOST_TABLE_FILES)
            self.session.announced.emit(f"Saved {path.name}.")
            then()

        self.session.announced.emit(f"Saving {path.name}…")
        self._autosaving.cancel()
        self._saving.follow(Job(work=write, done=saved))

    def begin(self, project: Project, path: Path | None, *, saved: bool = True) -> None:
        """Replace the open work, without asking."""
        self._projects_begun += 1
        self.session.project_jobs.cancel()
        run = project.run
        known_problem = run.problem if run and is_run_of(run, project.document) else None
        self.trainer.begin(list(project.records), run)
        self.session.begin(project.document, known_problem)
        self.file = path
        if saved:
            self._saved = self._work()
            self._discard_recovery_files()
        else:
            self._saved = _Work(Document())
        self.changed.emit()

    def guarded(
        self, replace_work: Callable[[Project], object], confirm: Confirm
    ) -> Callable[[Project], None]:
        """For a project that is still loading: edits made meanwhile are asked about too."""
        work_when_asked = self._work()

        def arrived(project: Project) -> None:
            if self._work() == work_when_asked:
                replace_work(project)
            else:
                confirm(lambda: replace_work(project))

        return arrived

    def open(self, path: Path, confirm: Confirm) -> None:
        def opened(project: Project) -> None:
            self.begin(project, path)
            self.remember(path)
            self.session.announced.emit(f"Opened {path.name}.")

        self._read(path, opened, confirm)

    def _read(self, path: Path, use: Callable[[Project], None], confirm: Confirm) -> None:
        self.session.announced.emit(f"Opening {path.name}…")
        read = partial(open_project, path, known_files=listed(self.settings, TABLE_FILES))
        self._opening.start(Job(work=read, done=self.guarded(use, confirm)))

    # Autosave and recovery

    def autosave(self) -> None:
        work = self._work()
        if not self.unsaved or work == self._autosaved or self._autosaving.running:
            return
        project = self._project()
        path = self._recovery_file

        def write() -> None:
            save_project(project.lightened(), path, private=True)

        def written(_: None) -> None:
            self._autosaved = work

        def failed(error: Exception) -> None:
            self.session.announced.emit(f"Autosave failed: {error}")

        self._autosaving.start(Job(work=write, done=written, failed=failed))

    def abandoned(self) -> list[Path]:
        """Autosaves whose window did not close properly, newest first."""
        others = [path for path in home().glob("recovery-*.ewb") if path != self._recovery_file]
        unlocked = [path for path in others if _lock(path).tryLock(0)]
        return sorted(unlocked, key=lambda path: path.stat().st_mtime, reverse=True)

    def recover(self, path: Path, confirm: Confirm) -> None:
        """Open an abandoned autosave, as work that has no file yet."""

        def recovered(project: Project) -> None:
            self.begin(project, None, saved=False)
            self._recovered_from = path
            self.session.announced.emit("Recovered your unsaved work.")

        self._read(path, recovered, confirm)

    def _discard_recovery_files(self) -> None:
        self._recovery_file.unlink(missing_ok=True)
        if self._recovered_from:
            self._recovered_from.unlink(missing_ok=True)
            self._recovered_from = None

    def close(self) -> None:
        self.timer.stop()
        self._discard_recovery_files()
        self._recovery_lock.unlock()
        self.settings.sync()
