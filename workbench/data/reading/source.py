"""From a file, workbook, archive or paste to a stream of UTF-8 lines."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import chardet

from workbench.data import limits
from workbench.data.reading.archives import is_archive, unpack
from workbench.data.table import ReadOptions
from workbench.runtime.errors import UserError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp949"]
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BINARY_MARKS = (
    b"%PDF",
    b"\x89PNG",
    b"\x1f\x8b",
    b"PAR1",
    b"SQLite format",
    b"\xff\xd8\xff",
    b"GIF8",
)
CONTROL_CHARACTERS = re.compile(rb"[\x00-\x08\x0e-\x19]")
HEAD_BYTES = 65_536
WORKBOOK_SHARE = 0.85  # of the time that reading takes, spent before the cells are text
UNPACKING_SHARE = 0.3

Progress = Callable[[float], None]  # may raise, to cancel


@dataclass(frozen=True)
class Source:
    name: str
    open: Callable[[], BinaryIO]
    size: int
    encoding: str = "utf-8"
    separator: str | None = None  # set where the format fixes it
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    doubt: str = ""  # a notice about the encoding
    notices: tuple[str, ...] = ()  # about a workbook
    share_done: float = 0.0  # how far the progress bar has come


def from_text(name: str, text: str, **more: Any) -> Source:
    if "\r" in text:
        text = re.sub(r"\r+\n|\r", "\n", text)
    if "\0" in text.rstrip("\0"):  # pandas would end a cell there
        raise UserError(
            f"{name} has binary data (a zero byte) among its text. Remove it, or save the table as CSV again."
        )
    data = text.lstrip("\ufeff").rstrip("\x1a\0").encode()
    return Source(name, lambda: io.BytesIO(data), len(data), **more)


def _not_a_table(name: str) -> UserError:
    return UserError(
        f"{name} is a binary file, not a table. Save the table as CSV or .xlsx and open that."
    )


def _doubt(text: str, encoding: str) -> str:
    """A code page leaves no mark in a file, so the user is shown a word that tells whether the guess was right."""
    word = (
        None
        if encoding.startswith("utf-")
        else re.search(r"[!#-+\--:<-~]{0,20}[^\x00-\x7f][^\s,;\"]{0,20}", text)
    )
    return (
        f"The encoding was taken to be {encoding}, giving '{word[0]}'. If that looks wrong, choose another."
        if word
        else ""
    )


def _telling_bytes(file: Source) -> bytes:
    """The file without its stretches of plain ASCII, which say nothing of its encoding but take as long to judge."""
    with file.open() as stream:
        head = stream.read(HEAD_BYTES) + stream.readline()
        if b"\0" in head:  # UTF-16 cannot be cut at a line end's first byte
            return head + stream.read()
        stretches = iter(lambda: stream.read(HEAD_BYTES) + stream.readline(), b"")
        return b"".join(
            [head, *(stretch for stretch in stretches if not stretch.isascii() or b"\0" in stretch)]
        )


def _from_text_file(file: Source, head: bytes, chosen: str | None) -> Source:
    if head.startswith(BINARY_MARKS) or (b"\x00\x00\x00" in head and not chosen):
        raise _not_a_table(file.name)
    raw = _telling_bytes(file)
    encoding = (
        chosen
        or chardet.detect(
            raw, max_bytes=len(raw) + 1, prefer_superset=True, include_encodings=ENCODINGS
        )["encoding"]
    )
    if encoding is None:
        raise _not_a_table(file.name)
    try:
        encoding = codecs.lookup(encoding).name
        if raw.isascii() and not encoding.startswith("utf-"):
            encoding = (
                "utf-8"  # so that an export reads later files with accents as they most likely are
            )
        as_it_is = not (
            b"\0" in raw or head.startswith(codecs.BOM_UTF8) or re.search(rb"\r[^\n]", head)
        )
        if encoding == "utf-8" and as_it_is:
            source = file
        else:
            with file.open() as stream:
                text = stream.read().decode(encoding)
            source = from_text(
                file.name, text, encoding=encoding, doubt="" if chosen else _doubt(text, encoding)
            )
    except LookupError:
        raise UserError(
            f"'{encoding}' is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    except UnicodeError:
        raise UserError(f"{file.name} is not {encoding} text. Choose another encoding.") from None
    with source.open() as stream:
        if len(CONTROL_CHARACTERS.findall(stream.read(HEAD_BYTES))) > len(head) // 200:
            raise _not_a_table(file.name)
    return source


def _from_workbook(
    file: Source, options: ReadOptions, expected: Sequence[str], progress: Progress
) -> Source:
    from workbench.data.reading.workbook.reading import read_sheet  # slow to import

    with file.open() as stream:
        found = read_sheet(
            file.name, stream, options, expected, lambda share: progress(WORKBOOK_SHARE * share)
        )
    return from_text(
        file.name,
        found.text,
        separator=",",
        sheet=found.sheet,
        sheets=found.sheets,
        notices=found.notices,
        share_done=WORKBOOK_SHARE,
    )


def _from_archive(path: Path, head: bytes, progress: Progress) -> Source:
    data = unpack(path, head, lambda share: progress(UNPACKING_SHARE * share))
    return Source(path.name, lambda: io.BytesIO(data), len(data), share_done=UNPACKING_SHARE)


def _head(file: Source) -> bytes:
    with file.open() as stream:
        return stream.read(HEAD_BYTES)


def from_path(
    path: Path,
    options: ReadOptions,
    progress: Progress = lambda _: None,
    expected: Sequence[str] = (),
) -> Source:
    """`expected` names, when a file is scored, settle which sheet of a workbook is read."""
    try:
        file = Source(path.name, lambda: path.open("rb"), path.stat().st_size)
        if file.size > limits.FILE_BYTES:
            raise UserError(
                f"{path.name} is larger than the limit of 4 GB. Save fewer rows or columns."
            )
        head = _head(file)
        if is_archive(path, head):
            file = _from_archive(path, head, progress)
            head = _head(file)
        if not head:
            raise UserError(f"{path.name} is empty. Choose a file with a table in it.")
        if head.startswith(WORKBOOK_MARKS):
            return _from_workbook(file, options, expected, progress)
        return _from_text_file(file, head, options.encoding)
    except OSError as error:
        raise UserError(
            f"{path} cannot be read: {error.strerror}. Check the name and that you may open it."
        ) from None
