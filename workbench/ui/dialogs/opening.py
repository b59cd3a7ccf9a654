"""Getting data, projects and designs into the window, and saving them."""

from __future__ import annotations

import csv
import io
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
from workbench.ui.dialogs.import_preview import ImportPreview, Reader, reading_job
from workbench.ui.dialogs.messages import ask
from workbench.ui.widgets import files


def _reread(table: Table) -> Reader:
    """From its file, or for a paste, a sample or a file that has gone, from the cells that are held."""
    if table.path and Path(table.path).exists():
        return partial(read_table, table.path)

    def from_cells(options: ReadOptions, progress: Callable[[float], None]) -> Table:
        text = io.StringIO()
        csv.writer(text).writerows(
            [table.by_name, *zip(*(column.texts() for column in table.columns), strict=True)]
        )
        plain = ReadOptions(
            None, ",", ".", 1, gap_words=options.gap_words, keep_all_rows=True, types=options.types
        )
        return read_text(table.name, text.getvalue(), plain, progress)

    return from_cells


class Opening(QObject):
    progressed = Signal(float)

    def __init__(self, window: QWidget, storage: Storage) -> None:
        super().__init__(window)
        self.window, self.storage, self.session = window, storage, storage.session
        self._loading_design = self.session.project_jobs.slot()

    def adopt(self, table: Table, roles: dict[str, str] | None = None) -> None:
        before = self.session.document
        after = before.with_table(table, roles)
        self.session.edit(f"Open {table.name}", after)
        if table.path:
            self.storage.remember(table.path)
        lost = (before.setup.excluded or before.setup.corrections) and not (
            after.setup.excluded or after.setup.corrections
        )
        sentences = [f"Opened {table.name}."]
        if lost:
            sentences.append(
                "Its rows differ, so your row edits were dropped; Undo brings them back."
            )
        if self.storage.file and not self.storage.path:
            sentences.append(
                f"{self.storage.file.name} stays as it was saved; Save will ask for a new name."
            )
        self.session.announced.emit(" ".join(sentences))

    def open_data(self) -> None:
        if path := files.ask_open_path(self.window, "Open data", files.DATA):
            self.open_path(path)

    def open_path(self, path: Path, preview: bool = True) -> None:
        if path.suffix.lower() == ".ewb":
            self.after_saving(lambda: self.storage.open(path, self.after_saving))
        elif path.suffix.lower() == ".json":
            self._loading_design.start(
                Job(
                    work=lambda: load_design(path),
                    done=partial(self.session.edit_design, f"Load {path.name}"),
                )
            )
        elif preview:
            ImportPreview(
                self.window, self.session, path.name, partial(read_table, path), self.adopt
            )
        else:
            self._read(path, ReadOptions())

    def _read(self, path: Path, options: ReadOptions) -> None:
        self.session.announced.emit(f"Reading {path.name}…")
        self.session.reading.start(
            reading_job(
                partial(read_table, path), options, self.adopt, on_event=self.progressed.emit
            )
        )

    def paste(self, text: str) -> None:
        if "\n" not in text.strip():
            self.session.failed.emit(
                UserError(
                    "The clipboard holds no table. Copy some rows from a spreadsheet, with their header."
                )
            )
        else:
            ImportPreview(
                self.window,
                self.session,
                "the pasted table",
                partial(read_text, "Pasted table", text),
                self.adopt,
            )

    def import_options(self) -> None:
        if table := self.session.document.table:
            ImportPreview(self.window, self.session, table.name, _reread(table), self.adopt, table)

    def reload(self) -> None:
        table = self.session.document.table
        if table is None or not table.files:
            return
        path: Path | None = Path(table.path)
        if table.is_file_lost:
            path = files.ask_open_path(self.window, f"Where is {table.name}?", files.DATA)
        if path is not None:
            self._read(path, table.options_for_reload())

    def open_sample(self, name: str) -> None:
        sample = SAMPLES[name]

        def begin(project: Project) -> None:
            self.storage.begin(project, None)
            self.session.announced.emit(sample.idea)

        def load() -> None:
            arrived = self.storage.guarded(begin, self.after_saving)
            self.session.reading.start(Job(work=lambda: Project(sample.document()), done=arrived))

        self.after_saving(load)

    def open_project(self) -> None:
        if path := files.ask_open_path(self.window, "Open a project", files.PROJECTS):
            self.after_saving(lambda: self.storage.open(path, self.after_saving))

    def new_project(self) -> None:
        self.after_saving(lambda: self.storage.begin(Project(Document()), None))

    def save(self, then: Callable[[], object] = lambda: None, ask_name: bool = False) -> None:
        table, path = self.session.document.table, self.storage.path
        if path is None or ask_name:
            name = f"{Path(table.name).stem if table else 'project'}.ewb"
            path = files.ask_save_path(
                self.window, "Save the project", str(path or name), files.PROJECTS
            )
        if path:
            self.storage.save(path, then)

    def after_saving(self, then: Callable[[], object]) -> None:
        if not self.storage.unsaved:
            then()
            return
        path = self.storage.path
        question = (
            f"Save your changes to {path.name} first?"
            if path
            else "Save your work as a project first?"
        )
        answer = ask(self.window, question, ["Save", "&Don't save", "Cancel"])
        if answer == "Save":
            self.save(
                lambda: self.after_saving(then)
            )  # there may be new edits by the time it is written
        elif answer != "Cancel":
            then()

    def load_design(self) -> None:
        if path := files.ask_open_path(self.window, "Load a design", files.DESIGNS):
            self.open_path(path)

    def save_design(self) -> None:
        design = self.session.design
        if path := files.ask_save_path(
            self.window, "Save the design", "design.json", files.DESIGNS
        ):
            self.session.outputs.write(path, lambda: save_design(design, path))

    def offer_recovery(self) -> None:
        for path in self.storage.abandoned()[:1]:
            answer = ask(
                self.window,
                "Ensemble Workbench did not close properly. Recover the work that was open?",
                ["Recover", "Discard", "Later"],
            )
            if answer == "Recover":
                self.after_saving(
                    partial(self.storage.open, path, self.after_saving, recovering=True)
                )
            elif answer == "Discard":
                path.unlink(missing_ok=True)
