"""Rewriting the lines of a source that pandas would misread."""

from __future__ import annotations

import io
from dataclasses import replace

from workbench.data.source import Source
from workbench.runtime.quotes import has_doubtful_quotes, mend_quotes

STRETCH_BYTES = 2**18


def _with_content(source: Source, content: bytes) -> Source:
    return replace(source, open=lambda: io.BytesIO(content), size=len(content))


def with_standard_quotes(source: Source, separator: str) -> tuple[Source, list[str]]:
    if source.sheet:  # a workbook's cells were quoted by this program
        return source, []
    with source.open() as stream:
        stretches = iter(lambda: stream.read(STRETCH_BYTES) + stream.readline(), b"")
        if not any(map(has_doubtful_quotes, stretches)):
            return source, []
        stream.seek(0)
        text = stream.read().decode()
    mended, notices = mend_quotes(text, separator, source.name)
    if mended == text:
        return source, notices
    return _with_content(source, mended.encode()), notices
