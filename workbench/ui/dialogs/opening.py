"""Getting data, projects and designs into the window, and saving them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.controller.jobs import Job
from workbench.controller.storage import Storage
from workbench.data.reading.tables import read_table, read_text
from workbench.data.table import ReadOptions, Table
from workbench.model.design.design_json import load_design, save_design
from workbench.model.project.document import Document
from workbench.model.project.project import Project
from workbench.model.project.samples import SAMPLES
from workbench.runtime.errors import UserError
from workbench.ui.dialogs.import_preview import ImportPreview
from workbench.ui.dialogs.messages import ask
from workbench.ui.dialogs.newer_file import NewerFile
from workbench.ui.dialogs.table_readers import Reader, reader_for, reading_job
from workbench.ui.widgets import files

NO_TABLE_TO_PASTE = (
    "The clipboard holds no table. Copy some rows from a spreadsheet, with their header."
)
ROW_EDITS_DROPPED = "Its rows differ, so your row edits were dropped; Undo brings them back."
STEPS_DROPPED = "Your steps are about other columns, so they were dropped; Undo brings them back."
OFFER_TO_RECOVER = "Ensemble Workbench did not close properly. Recover the work that was open?"


def _has_row_edits(document: Document) -> bool:
    return bool(document.setup.excluded or document.setup.corrections)


class Opening(QObject):
    progressed = Signal(float)  # the share of a file that has been read, where no preview shows it

    def __init__(self, window: QWidget, storage: Storage) -> None:
        super().__init__(window)
        self.window = window
        self.storage = storage
        self.session = storage.session
        self._loading_design = self.session.project_jobs.slot()

    def open_path(self, path: Path, *, preview: bool = True) -> None:
        """A project, a design or a table, by its suffix."""
        suffix = path.suffix.lower()
        if suffix == ".ewb":
            self.open_project_at(path)
        elif suffix == ".json":
            self._load_design_at(path)
        elif preview:
            self._preview(path.name, partial(read_table, path))
        else:
            self._read(path, ReadOptions())

    # Tables

    def paste(self, text: str) -> None:
        if "\n" in text.strip():
            self._preview("the pasted table", partial(read_text, "Pasted table", text))
        else:
            self.session.failed.emit(UserError(NO_TABLE_TO_PASTE))

    def import_options(self) -> None:
        if table := self.session.document.table:
            self._preview(table.name, reader_for(table), earlier=table)

    def reload(self) -> None:
        table = self.session.document.table
        if table is None or not table.files:
            return
        path: Path | None = Path(table.path)
        if table.is_file_lost:
            path = files.ask_open_path(self.window, f"Where is {table.name}?", files.DATA)
        if path is not None:
            self._read(path, table.options_for_reload())

    def train_again(self) -> None:
        if path := files.ask_open_path(self.window, "Train again on a newer file", files.DATA):
            NewerFile(self.window, self.session, path=path, adopt=self._adopt_newer)

    def _adopt_newer(self, document: Document, can_train: bool) -> None:
        assert document.table is not None
        self.session.edit(f"Open {document.table.name}", document)
        self.storage.remember(document.table.path)
        self.session.announced.emit(f"Opened {document.table.name}.")
        if can_train:
            self.storage.trainer.train()

    def adopt(self, table: Table, roles: dict[str, str] | None = None, target: str = "") -> None:
        """Put a table in place of the open one, as an edit that can be undone."""
        before = self.session.document
        after = before.with_table(table, roles, target)
        self.session.edit(f"Open {table.name}", after)
        if table.path:
            self.storage.remember(table.path)

        sentences = [f"Opened {table.name}."]
        if not target and after.setup.target != before.setup.target:
            sentences.append(f"“{after.setup.target}” is a guess: check it beside Predict.")
        if _has_row_edits(before) and not _has_row_edits(after):
            sentences.append(ROW_EDITS_DROPPED)
        if before.setup.steps and not after.setup.steps:
            sentences.append(STEPS_DROPPED)
        if self.storage.file and not self.storage.path:
            project = self.storage.file.name
            sentences.append(f"{project} stays as it was saved; Save will ask for a new name.")
        self.session.announced.emit(" ".join(sentences))

    def _preview(self, name: str, reader: Reader, *, earlier: Table | None = None) -> None:
        ImportPreview(
            self.window, self.session, name=name, reader=reader, adopt=self.adopt, earlier=earlier
        )

    def _read(self, path: Path, options: ReadOptions) -> None:
        self.session.announced.emit(f"Reading {path.name}…")
        reader = partial(read_table, path)
        job = reading_job(reader, options, on_progress=self.progressed.emit, done=self.adopt)
        self.session.reading.start(job)

    # Projects

    def new_project(self) -> None:
        self.after_saving(lambda: self.storage.begin(Project(Document()), None))

    def open_project_at(self, path: Path) -> None:
        self.after_saving(lambda: self.storage.open(path, confirm=self.after_saving))

    def open_sample(self, name: str) -> None:
        sample = SAMPLES[name]

        def begin(project: Project) -> None:
            self.storage.begin(project, None)
            self.session.announced.emit(sample.card.idea)

        def load() -> None:
            arrived = self.storage.guarded(begin, confirm=self.after_saving)
            self.session.reading.start(Job(work=lambda: Project(sample.document()), done=arrived))

        self.after_saving(load)

    def save(self, then: Callable[[], object] = lambda: None, *, ask_name: bool = False) -> None:
        path = self.storage.path
        if path is None or ask_name:
            name = self._suggested_name()
            path = files.ask_save_path(self.window, "Save the project", name, files.PROJECTS)
        if path:
            self.storage.save(path, then)

    def _suggested_name(self) -> str:
        if self.storage.path:
            return str(self.storage.path)
        table = self.session.document.table
        return f"{Path(table.name).stem}.ewb" if table else "project.ewb"

    def after_saving(self, then: Callable[[], object]) -> None:
        """Offer to save any unsaved work, and call `then` unless the user cancels."""
        if not self.storage.unsaved:
            then()
            return
        if path := self.storage.path:
            question = f"Save your changes to {path.name} first?"
        else:
            question = "Save your work as a project first?"
        answer = ask(self.window, question, ["Save", "&Don't save", "Cancel"])
        if answer == "Save":
            # There may be new edits by the time it is written.
            self.save(then=lambda: self.after_saving(then))
        elif answer != "Cancel":
            then()

    def offer_recovery(self) -> None:
        abandoned = self.storage.abandoned()
        if not abandoned:
            return
        newest = abandoned[0]
        answer = ask(self.window, OFFER_TO_RECOVER, ["Recover", "Discard", "Later"])
        if answer == "Recover":
            self.after_saving(lambda: self.storage.recover(newest, confirm=self.after_saving))
        elif answer == "Discard":
            newest.unlink(missing_ok=True)

    # Designs

    def load_design(self) -> None:
        if path := files.ask_open_path(self.window, "Load a design", files.DESIGNS):
            self.open_path(path)

    def _load_design_at(self, path: Path) -> None:
        use = partial(self.session.edit_design, f"Load {path.name}")
        self._loading_design.start(Job(work=partial(load_design, path), done=use))

    def save_design(self) -> None:
        design = self.session.design
        path = files.ask_save_path(self.window, "Save the design", "design.json", files.DESIGNS)
        if path:
            self.session.outputs.write(path, partial(save_design, design, path))
