"""The project file: a zip of JSON and plain arrays. docs/project-format.md describes its layout."""

from __future__ import annotations

import json
import zipfile
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from workbench import __version__
from workbench.data.writing.safe_writing import atomic_write
from workbench.engine.core.scope import current
from workbench.evaluation.fits import bytes_in
from workbench.model.project.codec import Reader, Writer
from workbench.model.project.document import Document, RunRecord
from workbench.model.project.project_checks import check_contents
from workbench.model.soundness import require
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError

FORMAT = 1
DTYPES = ("bool", "uint8", "uint16", "uint32", "int32", "int64", "float32", "float64")
UNPACKED_BYTES, JSON_BYTES = 16 * 2**30, 2**29
COMPRESS_BELOW = 64 * 2**20  # beyond this, saving quickly matters more than saving space
AUTOSAVE_BYTES = 200 * 2**20
CHUNK = 2**22


@dataclass(frozen=True)
class Project:
    document: Document
    records: tuple[RunRecord, ...] = ()
    run: Run | None = None  # the one on show

    @classmethod
    def of_run(cls, run: Run) -> Project:
        return cls(Document.of_run(run), (RunRecord.of_run(run, 1),), run)

    def data_paths(self) -> list[str]:
        """The files that its tables were read from, which no output may replace."""
        runs = [self.run, *(record.run for record in self.records)]
        tables = [self.document.table, *(run.problem.table for run in runs if run)]
        return [table.path for table in tables if table and table.path]

    def lightened(self) -> Project:
        """For autosave: models that would take long to write are left out, since they can be trained again."""
        run = self.run if self.run and bytes_in(self.run.fits) < AUTOSAVE_BYTES else None
        return Project(
            self.document,
            tuple(r if r.run is run else replace(r, run=None) for r in self.records),
            run,
        )


def save_project(project: Project, path: str | Path) -> None:
    writer, table = Writer(), project.document.table
    # Whoever is handed the project should not also get every table that was open before it.
    own = [
        r
        if r.run is project.run or not r.run or r.run.problem.table is table
        else replace(r, run=None)
        for r in project.records
    ]
    project = replace(project, records=tuple(own))
    contents = {"project": writer.write(project), "objects": writer.objects}
    with (
        atomic_write(path, project.data_paths()) as stream,
        zipfile.ZipFile(stream, "w", compresslevel=1) as archive,
    ):
        archive.compression = zipfile.ZIP_DEFLATED
        archive.writestr("format.json", json.dumps({"format": FORMAT, "written_by": __version__}))
        text = json.dumps(contents, allow_nan=False, separators=(",", ":"))
        sizes = {
            dtype: sum(array.nbytes for array in arrays) for dtype, arrays in writer.blobs.items()
        }
        if len(text) > JSON_BYTES or len(text) + sum(sizes.values()) > UNPACKED_BYTES:
            raise UserError(
                "The project is past the limit of 16 GB, or 512 MB of text. Train a smaller model, or use fewer rows."
            )
        archive.writestr("contents.json", text)
        for dtype, arrays in writer.blobs.items():
            archive.compression = (
                zipfile.ZIP_DEFLATED if sizes[dtype] < COMPRESS_BELOW else zipfile.ZIP_STORED
            )
            with archive.open(f"arrays/{dtype}.bin", "w", force_zip64=True) as entry:
                for array in arrays:
                    flat = (
                        np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
                        .reshape(-1)
                        .view(np.uint8)
                    )
                    for start in range(0, len(flat), CHUNK):
                        current().stop.check()
                        entry.write(flat[start : start + CHUNK].data)
        current().stop.check()


def _read(archive: zipfile.ZipFile, name: str) -> Project:
    sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    require(sizes["format.json"] < 10_000, "its format note")
    version = json.loads(archive.read("format.json"))["format"]
    if version > FORMAT:
        raise UserError(
            f"{name} was saved by a newer Ensemble Workbench (format {version}). Update this one to open it."
        )
    if sum(sizes.values()) > UNPACKED_BYTES or sizes["contents.json"] > JSON_BYTES:
        raise UserError(
            f"{name} unpacks to more than the limit of 16 GB, or 512 MB of text, so it was not opened."
        )

    @cache
    def blob(dtype: str) -> Array:
        require(dtype in DTYPES, "an array's type")
        data = np.empty(sizes[f"arrays/{dtype}.bin"], dtype=np.uint8)
        with archive.open(f"arrays/{dtype}.bin") as entry:
            for start in range(0, len(data), CHUNK):
                current().stop.check()
                data[start : start + CHUNK] = np.frombuffer(entry.read(CHUNK), dtype=np.uint8)
        return data.view(np.dtype(dtype).newbyteorder("<")).astype(dtype, copy=False)

    contents = json.loads(archive.read("contents.json"))
    reader = Reader(contents["objects"], blob)
    project = reader.read(Project, contents["project"])
    check_contents(reader.made.values())
    return project


def open_project(path: str | Path) -> Project:
    path = Path(path)
    try:
        stream = path.open("rb")
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the name.") from None
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            return _read(archive, path.name)
    except UserError:
        raise
    except (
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
    ):
        raise UserError(
            f"{path.name} is damaged, or is not a project. Open another copy of it, or the original data."
        ) from None
