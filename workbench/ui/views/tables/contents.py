"""A table's cells as they leave the window: for the clipboard, or for a file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workbench.data.writing.clipboard import Pasteable, check_copy_size, pasteable
from workbench.data.writing.tables import write_columns
from workbench.runtime.answer import Array
from workbench.runtime.figures import MINUS, NO_FIGURE
from workbench.ui.views.tables.fields import Field

SHOWN_NUMBER = re.compile(rf"[+{MINUS}-]?(\d{{1,3}}(,\d{{3}})+|\d+)(\.\d+)?%?")
AS_TYPED = str.maketrans(MINUS, "-", "+,")


def _plain_figure(text: str) -> str:
    """A spreadsheet takes neither our minus nor, in many countries, our thousands separator."""
    if text == NO_FIGURE:
        return ""
    return text.translate(AS_TYPED) if SHOWN_NUMBER.fullmatch(text) else text


def _cells_of(field: Field, items: Array) -> Array:
    if field.values is not None:
        return field.values()[items]
    if field.checked is not None:
        texts = ["yes" if field.checked(item) else "no" for item in items.tolist()]
    elif field.right:
        texts = [_plain_figure(field.text(item)) for item in items.tolist()]
    else:
        texts = [field.text(item) for item in items.tolist()]
    return np.array(texts, dtype=object)


class Contents(NamedTuple):
    """Taken on the GUI thread, and read off it."""

    fields: Sequence[Field]
    items: Array  # in the order shown

    def _columns(self) -> tuple[list[str], list[Array], set[str]]:
        """Their names, their cells, and the names of those that hold labels."""
        names = []
        columns = []
        for field in self.fields:
            cells = _cells_of(field, self.items)
            is_only_a_picture = field.bars and cells.dtype == object and not any(cells)
            if not is_only_a_picture:
                names.append(field.title)
                columns.append(cells)
        return names, columns, {field.title for field in self.fields if not field.right}

    def for_clipboard(self, decimal: str) -> Pasteable:
        check_copy_size(rows=len(self.items), columns=len(self.fields))
        names, columns, labels = self._columns()
        return pasteable(names, columns, categories=labels, decimal=decimal)

    def write(self, path: Path) -> None:
        names, columns, labels = self._columns()
        write_columns(path, names, columns, categories=labels)
