"""Quotation marks that would fuse rows: those after a backslash, and those that quote nothing."""

from __future__ import annotations

import re
from collections import Counter

from ..errors import UserError, counted, listed

QUOTED_TEXT = r'[^"]*(?:""[^"]*)*"(?!")'  # from after an opening mark to the closing one
BACKSLASHED_TEXT = r'[^"\\]*(?:\\.[^"\\]*)*"'
CLOSING = re.compile(QUOTED_TEXT)
DIGIT_FIRST = re.compile(r"\W{0,3}\d")
ALL_BUT_QUOTES_AND_LINE_ENDS = bytes(code for code in range(256) if code not in b'"\n')
TYPICAL_LINES = 200


def has_doubtful_quotes(lines: bytes) -> bool:
    """A quick test of whole lines. If it fails, `mend_quotes` would change nothing."""
    if b'"' not in lines:
        return False
    if b"\\" in lines and b'\\"' in lines:
        return True
    marks = lines.translate(None, ALL_BUT_QUOTES_AND_LINE_ENDS)
    return 2 * marks.count(b'""') != marks.count(b'"')


def _uses_backslashes(text: str, separator: str) -> bool:
    """Whether fewer marks are out of place with backslashes as escapes. A path may end in one."""
    mark = re.escape(separator)

    def misplaced(quoted: str) -> int:
        cell = rf'(?:^|{mark}) *"{quoted} *(?={mark}|\r?$)'
        return re.sub(cell, "", text, flags=re.MULTILINE).count('"')

    return '\\"' in text and misplaced(BACKSLASHED_TEXT) < misplaced(QUOTED_TEXT)


def _with_doubled_quotes(line: str) -> str:
    return re.sub(r"\\.", lambda escape: '""' if escape[0] == '\\"' else escape[0], line)


class _StrayQuotes:
    """Tells a cell of several lines from a mark that was merely typed at the start of a cell."""

    def __init__(self, lines: list[str], separator: str, name: str) -> None:
        self.lines = lines
        self.separator = separator
        self.name = name
        self.opening = re.compile(rf'(?:^|{re.escape(separator)}) *"')
        self.quoted_cell = re.compile(rf'(^|{re.escape(separator)}) *"({QUOTED_TEXT})')
        whole = [line for line in lines[:TYPICAL_LINES] if line.strip() and not line.count('"') % 2]
        shapes = Counter(self.shape(line) for line in whole)
        self.usual_shape = max(shapes, key=lambda shape: (shapes[shape], len(shape)), default=())

    def cells(self, line: str) -> list[str]:
        """Good enough to count and to classify: quoted cells lose their separators."""
        return self.quoted_cell.sub(self._blanked, line).split(self.separator)

    def _blanked(self, cell: re.Match[str]) -> str:
        return cell[1] + cell[2].replace(self.separator, "")[:-1]

    def shape(self, line: str) -> tuple[bool, ...]:
        """Which cells look like numbers or dates."""
        return tuple(bool(DIGIT_FIRST.match(cell)) for cell in self.cells(line))

    def open_mark(self, line: str, start: int = 0) -> int | None:
        """Where a quoted cell begins that the line does not close."""
        while opening := self.opening.search(line, start):
            closing = CLOSING.match(line, opening.end())
            if not closing:
                return opening.end() - 1
            start = closing.end()
        return None

    def as_typed(self, line: str) -> str:
        """The line with its open mark as a part of the cell's text."""
        mark = self.open_mark(line)
        if mark is None:
            return line
        cell, separator, rest = line[mark:].rstrip("\r").partition(self.separator)
        return line[:mark] + '"' + cell.replace('"', '""') + '"' + separator + rest

    def is_row(self, line: str) -> bool:
        cells = self.cells(self.as_typed(line))
        if len(cells) != len(self.usual_shape):
            return False
        numbers = [cell for cell, is_number in zip(cells, self.usual_shape) if is_number]
        words = [cell for cell in numbers if len(cell) > 4 and not DIGIT_FIRST.match(cell)]
        return 2 * len(words) <= len(numbers)

    def has_ditto(self, at: int) -> bool:
        """Whether a cell is a lone mark, as typed for "the same as above"."""
        return '"' in self.lines[at].rstrip("\r").split(self.separator)

    def closing_place(self, first: int) -> tuple[int, int]:
        """The line that closes the mark left open in `first`, and the place after the closing."""
        for last in range(first + 1, len(self.lines)):
            if closing := CLOSING.match(self.lines[last]):
                return last, closing.end()
        swallowed = sum(bool(line.strip()) for line in self.lines[first + 1 :])
        raise UserError(
            f"{self.name} cannot be read: a quotation mark on line {first + 1:,} is never closed, "
            f"and takes in {counted(swallowed, 'more line')}. Remove or close it."
        )

    def is_stray(self, first: int, last: int, end: int) -> bool:
        if len(self.usual_shape) < 2:
            return False
        if len(self.cells(self.as_typed(self.lines[first]))) != len(self.usual_shape):
            return False
        spanned = [line for line in self.lines[first + 1 : last + 1] if line.strip()]
        if not all(map(self.is_row, spanned)):
            return False
        ends_cell = self.lines[last][end:].lstrip(" \r")[:1] in ("", self.separator)
        if not ends_cell:
            return True
        # This is valid CSV, and a real cell's lines can have a row's separators by chance.
        is_ditto = self.has_ditto(first) and self.has_ditto(last)
        if self.open_mark(self.lines[last]) is not None and not is_ditto:
            return False
        if len(spanned) > 3:
            return True
        shapes = {self.shape(self.as_typed(line)) for line in (self.lines[first], *spanned)}
        return any(self.usual_shape) and shapes == {self.usual_shape}

    def mend(self) -> list[int]:
        """Changes the lines that have a stray mark, and gives their numbers."""
        mended = []
        odd = [at for at, line in enumerate(self.lines) if '"' in line and line.count('"') % 2]
        last = -1
        for at in odd:
            if at <= last or self.open_mark(self.lines[at]) is None:
                continue
            last, end = self.closing_place(at)
            if self.is_stray(at, last, end):
                strays = [at, last] if self.has_ditto(at) and self.has_ditto(last) else [at]
                for stray in strays:
                    self.lines[stray] = self.as_typed(self.lines[stray])
                    mended.append(stray + 1)
                last = strays[-1]
                continue
            while self.open_mark(self.lines[last], end) is not None:
                last, end = self.closing_place(last)
        return mended


def mend_quotes(text: str, separator: str, name: str) -> tuple[str, list[str]]:
    """The text as standard CSV, line for line, and notices about what was changed."""
    lines = text.split("\n")
    notices = []
    is_backslashed = _uses_backslashes(text, separator)
    if is_backslashed:
        lines = [_with_doubled_quotes(line) if '\\"' in line else line for line in lines]
    if mended := _StrayQuotes(lines, separator, name).mend():
        notices.append(
            f"A quotation mark opens a cell but does not close it on "
            f"{counted(len(mended), 'line')} (line {listed(mended, quote='')}). "
            "It is kept as part of the text."
        )
    return "\n".join(lines) if is_backslashed or mended else text, notices
