"""Quotation marks that would fuse rows: those after a backslash, and those that quote nothing."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ..errors import UserError, counted, listed

QUOTED_TEXT = r'[^"]*(?:""[^"]*)*"(?!")'  # from after an opening mark to the closing one
BACKSLASHED_TEXT = r'[^"\\]*(?:\\.[^"\\]*)*"'
QUOTED_CELL = re.compile(r'"[^"]*"')
CLOSING = re.compile(QUOTED_TEXT)
DIGIT_FIRST = re.compile(r"\W{0,3}\d")
ALL_BUT_QUOTES_AND_LINE_ENDS = bytes(code for code in range(256) if code not in b'"\n')
TYPICAL_LINES = 200  # that show the usual shape of a row
ROWS_BY_CHANCE = 3  # more lines than this will not all look like rows by chance


def has_doubtful_quotes(lines: bytes) -> bool:
    """A quick test of whole lines. If it fails, `mend_quotes` would change nothing."""
    if b'"' not in lines:
        return False
    if b"\\" in lines and b'\\"' in lines:
        return True
    marks = lines.translate(None, ALL_BUT_QUOTES_AND_LINE_ENDS)
    return 2 * marks.count(b'""') != marks.count(b'"')


def mend_quotes(text: str, separator: str, name: str) -> tuple[str, list[str]]:
    """The text as standard CSV, line for line, and notices about what was changed."""
    lines = text.split("\n")
    is_backslashed = _uses_backslashes(text, separator)
    if is_backslashed:
        lines = [_with_doubled_quotes(line) if '\\"' in line else line for line in lines]
    mended = _StrayQuotes(lines, separator, name).mend()
    notices = []
    if mended:
        notices.append(
            "A quotation mark opens a cell but does not close it on "
            f"{counted(len(mended), 'line')} (line {listed(mended, quote='')}). "
            "It is kept as part of the text."
        )
    if is_backslashed or mended:
        text = "\n".join(lines)
    return text, notices


def _uses_backslashes(text: str, separator: str) -> bool:
    """Whether fewer marks are out of place with backslashes as escapes. A path may end in one."""
    edge = re.escape(separator)

    def count_misplaced(quoted_text: str) -> int:
        quoted_cell = rf'(?:^|{edge}) *"{quoted_text} *(?={edge}|\r?$)'
        return re.sub(quoted_cell, "", text, flags=re.MULTILINE).count('"')

    return '\\"' in text and count_misplaced(BACKSLASHED_TEXT) < count_misplaced(QUOTED_TEXT)


def _with_doubled_quotes(line: str) -> str:
    return re.sub(r"\\.", lambda escape: '""' if escape[0] == '\\"' else escape[0], line)


def _has_unpaired_quote(line: str) -> bool:
    return line.count('"') % 2 == 1


class _Closing(NamedTuple):
    """Where a quoted cell of several lines ends."""

    line: int
    end: int  # the place just after its closing mark


class _StrayQuotes:
    """Tells a cell of several lines from a mark that was merely typed at the start of a cell."""

    def __init__(self, lines: list[str], separator: str, name: str) -> None:
        self.lines = lines
        self.separator = separator
        self.name = name
        self.opening = re.compile(rf'(?:^|{re.escape(separator)}) *"')
        self.quoted_cell = re.compile(rf'(^|{re.escape(separator)}) *"({QUOTED_TEXT})')
        shapes = Counter(
            self._shape(line)
            for line in lines[:TYPICAL_LINES]
            if line.strip() and not _has_unpaired_quote(line)
        )
        self.usual_shape = max(shapes, key=lambda shape: (shapes[shape], len(shape)), default=())

    def mend(self) -> list[int]:
        """Changes the lines that have a stray mark, and gives their numbers, counted from 1."""
        mended = []
        unpaired = [index for index, line in enumerate(self.lines) if _has_unpaired_quote(line)]
        settled = -1  # the last line that has been dealt with
        for first in unpaired:
            if first <= settled or self._open_mark(self.lines[first]) is None:
                continue
            closing = self._find_closing(first)
            if not self._is_stray(first, closing):
                settled = self._last_line_of_row(closing)
                continue
            strays = [first, closing.line] if self._are_dittos(first, closing.line) else [first]
            for index in strays:
                self.lines[index] = self._as_typed(self.lines[index])
                mended.append(index + 1)
            settled = strays[-1]
        return mended

    def _is_stray(self, first: int, closing: _Closing) -> bool:
        """Whether the lines that the mark would fuse are whole rows."""
        if len(self.usual_shape) < 2:
            return False
        if len(self._cells(self._as_typed(self.lines[first]))) != len(self.usual_shape):
            return False
        spanned = [line for line in self.lines[first + 1 : closing.line + 1] if line.strip()]
        if not all(self._is_row(line) for line in spanned):
            return False
        last_line = self.lines[closing.line]
        after_closing = last_line[closing.end :].lstrip(" \r")
        if after_closing and after_closing[0] != self.separator:
            return True
        # This is valid CSV, and a real cell's lines can have a row's separators by chance.
        if self._open_mark(last_line) is not None and not self._are_dittos(first, closing.line):
            return False
        if len(spanned) > ROWS_BY_CHANCE:
            return True
        shapes = {self._shape(self._as_typed(line)) for line in (self.lines[first], *spanned)}
        return any(self.usual_shape) and shapes == {self.usual_shape}

    def _is_row(self, line: str) -> bool:
        """Whether it has the usual number of cells, and few words where numbers belong."""
        cells = self._cells(self._as_typed(line))
        if len(cells) != len(self.usual_shape):
            return False
        numbers = [cell for cell, is_number in zip(cells, self.usual_shape) if is_number]
        words = [cell for cell in numbers if len(cell) > 4 and not DIGIT_FIRST.match(cell)]
        return 2 * len(words) <= len(numbers)

    def _are_dittos(self, *indices: int) -> bool:
        """Whether each line has a cell that is a lone mark, as typed for "the same as above"."""
        lines = [self.lines[index].rstrip("\r") for index in indices]
        return all('"' in line.split(self.separator) for line in lines)

    def _find_closing(self, first: int) -> _Closing:
        """Of the mark that is left open in line `first`."""
        for index in range(first + 1, len(self.lines)):
            match = CLOSING.match(self.lines[index])
            if match:
                return _Closing(line=index, end=match.end())
        swallowed = sum(bool(line.strip()) for line in self.lines[first + 1 :])
        raise UserError(
            f"{self.name} cannot be read: a quotation mark on line {first + 1:,} is never closed, "
            f"and takes in {counted(swallowed, 'more line')}. Remove or close it."
        )

    def _last_line_of_row(self, closing: _Closing) -> int:
        """A row may go on to have further cells of several lines."""
        while self._open_mark(self.lines[closing.line], closing.end) is not None:
            closing = self._find_closing(closing.line)
        return closing.line

    def _open_mark(self, line: str, start: int = 0) -> int | None:
        """Where a quoted cell begins that the line does not close."""
        while opening := self.opening.search(line, start):
            closing = CLOSING.match(line, opening.end())
            if not closing:
                return opening.end() - 1
            start = closing.end()
        return None

    def _as_typed(self, line: str) -> str:
        """The line with its open mark as a part of the cell's text."""
        mark = self._open_mark(line)
        if mark is None:
            return line
        cell, separator, rest = line[mark:].rstrip("\r").partition(self.separator)
        escaped = cell.replace('"', '""')
        return f'{line[:mark]}"{escaped}"{separator}{rest}'

    def _shape(self, line: str) -> tuple[bool, ...]:
        """Which cells look like numbers or dates."""
        return tuple(bool(DIGIT_FIRST.match(cell)) for cell in self._cells(line))

    def _cells(self, line: str) -> list[str]:
        """Good enough to count and to classify: quoted cells lose their separators."""
        return self.quoted_cell.sub(self._without_separators, line).split(self.separator)

    def _without_separators(self, quoted_cell: re.Match[str]) -> str:
        before, text_and_mark = quoted_cell.groups()
        return before + text_and_mark.replace(self.separator, "")[:-1]
