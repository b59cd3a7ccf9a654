"""Telling which number columns hold percentages, so that a model can keep their scale."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from workbench.data.table import Column
from workbench.runtime.errors import counted, listed_rows
from workbench.runtime.reading.percents import percent_signs
from workbench.runtime.reading.raw_table import Cells, Texts


def mark_percents(column: Column, cells: Cells, notices: list[str]) -> Column:
    if column.type != "number" or not isinstance(cells, Texts):
        return column
    signed = percent_signs(cells.distinct)[cells.codes]
    if not signed.any():
        return column
    bare = np.flatnonzero(~signed & ~column.gaps() & (column.values != 0))
    if not len(bare):
        return replace(column, percent_signs="all")
    numbers = counted(len(bare), "number has", "numbers have")
    example = column.text(bare[0])
    notices.append(
        f"Among the percentages of '{column.name}', {numbers} no % sign "
        f"({listed_rows(bare)}). {example} counts as {example}%.",
    )
    return replace(column, percent_signs="some")
