"""Saving and opening a project: objects ↔ records (`schema`) ↔ a zip file (`archive`)."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.data.file_mark import FileMark
from workbench.data.writing.safe_writing import atomic_write
from workbench.evaluation.fits import bytes_in
from workbench.model.project.archive import read_archive, write_archive
from workbench.model.project.document import Document, RunRecord
from workbench.model.project.schema.contents import ContentsReader, ContentsWriter
from workbench.model.project.schema.table_files import FileLocator
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError

AUTOSAVE_BYTES = 200 * 2**20
# All that reading a malformed zip, or records of the wrong shape, may raise.
SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
)


@dataclass(frozen=True)
class Project:
    document: Document
    records: tuple[RunRecord, ...] = ()
    run: Run | None = None  # the one on show

    @classmethod
    def of_run(cls, run: Run) -> Project:
        record = RunRecord.of_run(run, number=1)
        return cls(document=Document.of_run(run), records=(record,), run=run)

    def data_files(self) -> list[str | FileMark]:
        """The files that its tables were read from, which no output may replace."""
        runs = [self.run, *(record.run for record in self.records)]
        tables = [self.document.table, *(run.problem.table for run in runs if run)]
        return [file for table in tables if table for file in table.files]

    def lightened(self) -> Project:
        """For autosave. Models that take long to write are left out: they can be trained again."""
        run = self.run
        if run is not None and bytes_in([run.fits, run.model, run.fold_models]) >= AUTOSAVE_BYTES:
            run = None
        records = tuple(
            record if record.run is run else record.without_models() for record in self.records
        )
        return replace(self, records=records, run=run)


def save_project(project: Project, path: str | Path, *, private: bool = False) -> None:
    """Only a `private` file, which is never handed on, says in full where its tables' files are."""
    project = _without_earlier_tables(project)
    with atomic_write(path, project.data_files()) as stream:
        writer = ContentsWriter(FileLocator(project_path=Path(path), private=private))
        write_archive(stream, writer.write(project.document, project.records, project.run))


def open_project(path: str | Path, *, known_files: Sequence[str] = ()) -> Project:
    """A table's file that does not lie near the project is looked for among `known_files`."""
    path = Path(path)
    try:
        stream = path.open("rb")
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the name.") from None
    try:
        with stream, np.errstate(all="ignore"):  # damaged numbers may overflow while checked
            contents = read_archive(stream, path.name)
            return _read_project(contents, FileLocator(project_path=path, known_files=known_files))
    except UserError:
        raise
    except SIGNS_OF_DAMAGE:
        raise UserError(
            f"{path.name} is damaged, or is not a project. "
            "Open another copy of it, or the original data."
        ) from None


def _read_project(contents: dict[str, Any], locator: FileLocator) -> Project:
    reader = ContentsReader(contents, locator)
    return Project(document=reader.document(), records=reader.run_list(), run=reader.shown_run())


def _without_earlier_tables(project: Project) -> Project:
    """Whoever is handed the project should not also get every table that was open before it."""

    def is_of_earlier_table(run: Run | None) -> bool:
        if run is None or run is project.run:
            return False
        return run.problem.table is not project.document.table

    records = tuple(
        record.without_models() if is_of_earlier_table(record.run) else record
        for record in project.records
    )
    return replace(project, records=records)
