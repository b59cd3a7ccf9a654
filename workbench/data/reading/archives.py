"""The one table in a .gz or .zip file."""

from __future__ import annotations

import gzip
import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from workbench.data import limits
from workbench.data.reading.progress import Progress
from workbench.runtime.errors import UserError, listed

GZIP_MARK = b"\x1f\x8b"
ZIP_MARK = b"PK\x03\x04"
TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".tab",
    ".data",
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".parquet",
)
WORKBOOK_PARTS = ("[Content_Types].xml", "content.xml")
CHUNK_BYTES = 2**22
FORECAST_AFTER = 2**26  # unpacked bytes


def is_archive(path: Path, head: bytes) -> bool:
    """Most workbooks are zips too, and are told by the parts that they must have."""
    if not head.startswith(ZIP_MARK):
        return head.startswith(GZIP_MARK)
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except zipfile.BadZipFile:
        return path.suffix.lower() == ".zip"
    return not any(name in WORKBOOK_PARTS or name.startswith("xl/") for name in names)


def _too_large(path: Path) -> UserError:
    return UserError(
        f"{path.name} unpacks to more than the limit of 4 GB. Save fewer rows or columns."
    )


def _is_visible_file(entry: zipfile.ZipInfo) -> bool:
    """macOS adds files that start with a dot, and Excel's lock files start with ~$."""
    return not entry.is_dir() and not PurePosixPath(entry.filename).name.startswith((".", "~$"))


def _only_table(path: Path, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [entry for entry in archive.infolist() if _is_visible_file(entry)]
    tables = [entry for entry in files if entry.filename.lower().endswith(TABLE_SUFFIXES)]
    texts = [entry for entry in files if entry.filename.lower().endswith(".txt")]
    if len(files) > 1:
        files = tables or texts  # beside a table, a .txt is its description
    if not files:
        raise UserError(
            f"{path.name} holds no table. Choose a CSV file or a workbook, or a zip of one."
        )
    if len(files) > 1:
        names = listed([entry.filename for entry in files], most=8)
        raise UserError(f"{path.name} holds {len(files)} tables ({names}). Unpack it and open one.")
    return files[0]


def _unzip(path: Path, progress: Progress) -> bytes:
    unpacked = io.BytesIO()
    with zipfile.ZipFile(path) as archive:
        entry = _only_table(path, archive)
        if entry.file_size > limits.FILE_BYTES:
            raise _too_large(path)
        try:
            stream = archive.open(entry)
        except RuntimeError:
            raise UserError(
                f"{path.name} has a password, or an unusual packing. Unpack it and open the table.",
            ) from None
        with stream:
            while unpacked.write(stream.read(CHUNK_BYTES)):
                progress(unpacked.tell() / entry.file_size)
    return unpacked.getvalue()


def _gunzip(path: Path, progress: Progress) -> bytes:
    unpacked = io.BytesIO()
    packed_size = path.stat().st_size
    with path.open("rb") as packed, gzip.open(packed) as stream:
        while unpacked.write(stream.read(CHUNK_BYTES)):
            share = packed.tell() / packed_size
            progress(share)
            # A gzip states its size only modulo 4 GB, so it is forecast from the part read so far.
            size: float = unpacked.tell()
            if size >= FORECAST_AFTER:
                size /= share
            if size > limits.FILE_BYTES:
                raise _too_large(path)
    return unpacked.getvalue()


def unpack(path: Path, head: bytes, progress: Progress) -> bytes:
    try:
        return _gunzip(path, progress) if head.startswith(GZIP_MARK) else _unzip(path, progress)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError):
        raise UserError(
            f"{path.name} is damaged or cut short. Download or pack it again."
        ) from None
