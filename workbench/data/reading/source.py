"""From a file, workbook, archive or paste to a stream of UTF-8 lines."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import chardet

from workbench.data import limits
from workbench.data.reading.archives import is_archive, unpack
from workbench.data.reading.progress import Progress, no_progress, stage
from workbench.data.table import ReadOptions
from workbench.runtime.errors import UserError
from workbench.runtime.reading.line_ends import standard_line_ends

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp949"]
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PARQUET_MARK = b"PAR1"
BINARY_MARKS = (
    b"%PDF",
    b"\x89PNG",
    b"\x1f\x8b",
    b"SQLite format",
    b"\xff\xd8\xff",
    b"GIF8",
)
CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0e-\x19]")
BYTES_PER_CONTROL_CHARACTER = 200  # a file with more of them is no text
OLD_MAC_LINE_END = re.compile(rb"\r[^\n]")
NON_ASCII_WORD = re.compile(r"[!#-+\--:<-~]{0,20}[^\x00-\x7f][^\s,;\"]{0,20}")
HEAD_BYTES = 65_536
WORKBOOK_SHARE = 0.85  # of the time that reading takes, spent before the cells are text
UNPACKING_SHARE = 0.3


@dataclass(frozen=True)
class Source:
    name: str
    open: Callable[[], BinaryIO]
    size: int
    encoding: str = "utf-8"  # of the original file
    separator: str | None = None  # set where the format fixes it
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()  # about the encoding or the workbook
    share_done: float = 0.0  # how far the progress bar has come
    is_parquet: bool = False  # and so it has no lines

    def read(self, most_bytes: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(most_bytes)

    def with_content(self, content: bytes) -> Source:
        return replace(self, open=lambda: io.BytesIO(content), size=len(content))


def stretches(stream: BinaryIO, size: int) -> Iterator[bytes]:
    """The rest of the stream, in whole lines of about `size` bytes together."""
    while stretch := stream.read(size) + stream.readline():
        yield stretch


def from_text(name: str, text: str, encoding: str = "utf-8") -> Source:
    text, notices = standard_line_ends(text)
    if "\0" in text.rstrip("\0"):  # pandas would end a cell there
        raise UserError(
            f"{name} has binary data (a zero byte) among its text. "
            "Remove it, or save the table as CSV again."
        )
    content = text.lstrip("\ufeff").rstrip("\x1a\0").encode()
    return Source(
        name,
        open=lambda: io.BytesIO(content),
        size=len(content),
        encoding=encoding,
        notices=tuple(notices),
    )


def with_standard_line_ends(source: Source) -> Source | None:
    """For a file that was read straight from the disk. None if there is nothing to mend."""
    content = source.read()
    if not OLD_MAC_LINE_END.search(content):
        return None
    mended = from_text(source.name, content.decode(errors="replace"), source.encoding)
    return replace(mended, notices=(*source.notices, *mended.notices))


def from_path(
    path: Path,
    options: ReadOptions,
    progress: Progress = no_progress,
    expected: Sequence[str] = (),
) -> Source:
    """`expected` names, when a file is scored, settle which sheet of a workbook is read."""
    try:
        file = _unpacked_file(path, progress)
        head = file.read(HEAD_BYTES)
        if not head:
            raise UserError(f"{path.name} is empty. Choose a file with a table in it.")
        if head.startswith(WORKBOOK_MARKS):
            return _from_workbook(file, options, expected, progress)
        if head.startswith(PARQUET_MARK):
            return replace(file, is_parquet=True)
        return _from_text_file(file, head, options.encoding)
    except OSError as error:
        raise UserError(
            f"{path} cannot be read: {error.strerror}. Check the name and that you may open it."
        ) from None


def _unpacked_file(path: Path, progress: Progress) -> Source:
    if path.is_dir():  # as Spark saves Parquet
        raise UserError(f"{path} is a folder. Open a file in it, or save the table as one file.")
    file = Source(path.name, open=lambda: path.open("rb"), size=path.stat().st_size)
    if file.size > limits.FILE_BYTES:
        raise UserError(
            f"{path.name} is larger than the limit of 4 GB. Save fewer rows or columns."
        )
    head = file.read(HEAD_BYTES)
    if not is_archive(path, head):
        return file
    content = unpack(path, head, stage(progress, end=UNPACKING_SHARE))
    return replace(file.with_content(content), share_done=UNPACKING_SHARE)


def _from_workbook(
    file: Source, options: ReadOptions, expected: Sequence[str], progress: Progress
) -> Source:
    from workbench.data.reading.workbook.reading import read_sheet  # slow to import

    progress = stage(progress, end=WORKBOOK_SHARE)
    with file.open() as stream:
        sheet_text = read_sheet(file.name, stream, options, expected, progress)
    return replace(
        from_text(file.name, sheet_text.text),
        separator=",",
        sheet=sheet_text.sheet,
        sheets=sheet_text.sheets,
        notices=sheet_text.notices,
        share_done=WORKBOOK_SHARE,
    )


def _from_text_file(file: Source, head: bytes, chosen_encoding: str | None) -> Source:
    has_run_of_zeros = b"\0\0\0" in head  # which only UTF-32 text has, and that must be chosen
    if head.startswith(BINARY_MARKS) or (has_run_of_zeros and not chosen_encoding):
        raise _not_a_table(file.name)
    telling = _telling_bytes(file)
    encoding = chosen_encoding or _detect_encoding(file.name, telling)
    try:
        encoding = codecs.lookup(encoding).name
        if telling.isascii() and not encoding.startswith("utf-"):
            # An export then reads later files with accents as they most likely are.
            encoding = "utf-8"
        if encoding == "utf-8" and _needs_no_cleaning(head, telling):
            source = file
        else:
            source = _decoded(file, encoding, is_guess=not chosen_encoding)
    except LookupError:
        raise UserError(
            f"'{encoding}' is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    except UnicodeError:
        raise UserError(f"{file.name} is not {encoding} text. Choose another encoding.") from None
    control_characters = CONTROL_CHARACTER.findall(source.read(HEAD_BYTES))
    if len(control_characters) > len(head) // BYTES_PER_CONTROL_CHARACTER:
        raise _not_a_table(file.name)
    return source


def _not_a_table(name: str) -> UserError:
    return UserError(
        f"{name} is a binary file, not a table. Save the table as CSV or .xlsx and open that."
    )


def _telling_bytes(file: Source) -> bytes:
    """Without the stretches of ASCII, which say nothing of the encoding but are slow to judge."""
    with file.open() as stream:
        head = stream.read(HEAD_BYTES) + stream.readline()
        if b"\0" in head:  # UTF-16 cannot be cut at a line end's first byte
            return head + stream.read()
        telling = [head]
        for stretch in stretches(stream, HEAD_BYTES):
            if not stretch.isascii() or b"\0" in stretch:
                telling.append(stretch)
    return b"".join(telling)


def _detect_encoding(name: str, content: bytes) -> str:
    detected = chardet.detect(
        content, max_bytes=len(content) + 1, prefer_superset=True, include_encodings=ENCODINGS
    )
    if detected["encoding"] is None:
        raise _not_a_table(name)
    return detected["encoding"]


def _needs_no_cleaning(head: bytes, telling: bytes) -> bool:
    """Such a file is read straight from the disk."""
    if b"\0" in telling or head.startswith(codecs.BOM_UTF8):
        return False
    return not OLD_MAC_LINE_END.search(head)


def _decoded(file: Source, encoding: str, *, is_guess: bool) -> Source:
    text = file.read().decode(encoding)
    source = from_text(file.name, text, encoding)
    if not is_guess or encoding.startswith("utf-"):
        return source
    # A code page leaves no mark in a file, so the user is shown a word to judge the guess by.
    word = NON_ASCII_WORD.search(text)
    if word is None:
        return source
    notice = (
        f"The encoding was taken to be {encoding}, giving '{word[0]}'. "
        "If that looks wrong, choose another."
    )
    return replace(source, notices=(notice, *source.notices))
