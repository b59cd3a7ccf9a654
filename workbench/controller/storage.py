"""Saving and opening projects, autosave, and the list of recent files."""

from __future__ import annotations

import os
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSettings, QStandardPaths, QTimer, Signal

from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.controller.trainer import Trainer
from workbench.data.table import Table
from workbench.data.writing.drafts import sweep_drafts
from workbench.data.writing.safe_writing import check_destination
from workbench.model.project.document import Document
from workbench.model.project.project import Project, open_project, save_project

AUTOSAVE_MS = 30_000
MOST_RECENT = 8
MOST_TABLE_FILES = 200
Confirm = Callable[[Callable[[], object]], object]  # asks about unsaved work, then goes on or not


def home() -> Path:
    """Where settings, the log and recovery files live."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("WORKBENCH_HOME") or Path(data, "ensemble-workbench"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _lock(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


class Storage(QObject):
    changed = Signal()

    def __init__(self, session: Session, trainer: Trainer) -> None:
        super().__init__(session)
        self.session, self.trainer = session, trainer
        self.settings = QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat, self)
        self.file: Path | None = None  # that was last opened or saved
        self._saving = session.outputs.writes.slot()
        self._opening = session.project_jobs.slot()
        self._autosaving = session.project_jobs.slot()
        self._opened = 0
        self._saved = self._autosaved = self._state()
        self._draft = home() / f"recovery-{secrets.token_hex(4)}.ewb"
        sweep_drafts(self._draft)
        self._draft_lock = _lock(self._draft)
        self._draft_lock.tryLock(0)
        self._recovered: Path | None = None
        self.timer = QTimer(self, interval=AUTOSAVE_MS)
        self.timer.timeout.connect(self.autosave)
        self.timer.start()
        session.edited.connect(self.changed)
        trainer.recorded.connect(self.changed)
        session.outputs.protect(lambda: [self.file])

    def _state(self) -> tuple[Document, list[object]]:
        return self.session.document, [(r.name, r.when, r.design) for r in self.trainer.records]

    @property
    def path(self) -> Path | None:
        """Where Save writes without asking. With another table open, the work is another project."""
        saved_document, _ = self._saved
        return self.file if self.session.document.continues(saved_document) else None

    @property
    def unsaved(self) -> bool:
        has_work = (
            self.session.document.holds_work or bool(self.trainer.records) or self.file is not None
        )
        return has_work and self._state() != self._saved

    def guarded(
        self, replace_work: Callable[[Project], object], confirm: Confirm
    ) -> Callable[[Project], None]:
        """For a project that is still loading: edits that are made meanwhile are asked about too."""
        state = self._state()

        def arrived(project: Project) -> None:
            if self._state() == state:
                replace_work(project)
            else:
                confirm(lambda: replace_work(project))

        return arrived

    def _project(self) -> Project:
        return Project(self.session.document, tuple(self.trainer.records), self.trainer.run)

    def recent(self) -> list[Path]:
        listed = str(self.settings.value("recent", "")).split("\n")
        return [Path(path) for path in listed if path]

    def remember(self, path: str | Path) -> None:
        paths = dict.fromkeys([Path(path).resolve(), *self.recent()])
        self.settings.setValue("recent", "\n".join(map(str, list(paths)[:MOST_RECENT])))
        self.changed.emit()

    def _table_files(self) -> list[str]:
        """Where saved projects' tables are. A project may be shared, so it does not say."""
        return str(self.settings.value("table_files", "")).splitlines()

    def _remember_table_file(self, table: Table | None) -> None:
        if table is not None and table.path:
            paths = list(dict.fromkeys([table.path, *self._table_files()]))
            self.settings.setValue("table_files", "\n".join(paths[:MOST_TABLE_FILES]))

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        project, state, opened = self._project(), self._state(), self._opened
        protected = [other for other in self.session.outputs.protected() if other != self.file]

        def write() -> None:
            check_destination(path, protected)
            save_project(project, path)

        def saved(_: None) -> None:
            if opened == self._opened:  # else another project has taken its place meanwhile
                self.file = path
                self._saved = self._autosaved = state
                self._discard_drafts()
            self.remember(path)
            self._remember_table_file(project.document.table)
            self.session.announced.emit(f"Saved {path.name}.")
            then()

        self.session.announced.emit(f"Saving {path.name}…")
        self._autosaving.cancel()
        self._saving.follow(Job(work=write, done=saved))

    def begin(self, project: Project, path: Path | None, saved: bool = True) -> None:
        run, self._opened = project.run, self._opened + 1
        self.session.project_jobs.cancel()
        matching = (
            run is not None
            and Document.of_run(run).for_training() == project.document.for_training()
        )
        self.trainer.begin(list(project.records), run)
        self.session.begin(project.document, run.problem if run and matching else None)
        self.file = path
        self._saved = self._state() if saved else (Document(), [])
        if saved:
            self._discard_drafts()
        self.changed.emit()

    def open(self, path: Path, confirm: Confirm, recovering: bool = False) -> None:
        def opened(project: Project) -> None:
            self.begin(project, None if recovering else path, saved=not recovering)
            self._recovered = path if recovering else None
            if not recovering:
                self.remember(path)
            self.session.announced.emit(
                "Recovered your unsaved work." if recovering else f"Opened {path.name}."
            )

        self.session.announced.emit(f"Opening {path.name}…")
        read = partial(open_project, path, known_files=self._table_files())
        self._opening.start(Job(work=read, done=self.guarded(opened, confirm)))

    def autosave(self) -> None:
        project, state, draft = self._project(), self._state(), self._draft
        if not self.unsaved or state == self._autosaved or self._autosaving.running:
            return

        def written(_: None) -> None:
            self._autosaved = state

        def failed(error: Exception) -> None:
            self.session.announced.emit(f"Autosave failed: {error}")

        self._autosaving.start(
            Job(
                work=lambda: save_project(project.lightened(), draft, private=True),
                done=written,
                failed=failed,
            )
        )

    def abandoned(self) -> list[Path]:
        """Autosaves whose window did not close properly, newest first."""
        found = [
            path
            for path in home().glob("recovery-*.ewb")
            if path != self._draft and _lock(path).tryLock(0)
        ]
        return sorted(found, key=lambda path: -path.stat().st_mtime)

    def _discard_drafts(self) -> None:
        for path in filter(None, (self._draft, self._recovered)):
            path.unlink(missing_ok=True)
        self._recovered = None

    def close(self) -> None:
        self.timer.stop()
        self._discard_drafts()
        self._draft_lock.unlock()
        self.settings.sync()
