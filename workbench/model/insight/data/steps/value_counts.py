"""A column's values with the rows that hold each, for a list to tick them in."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from workbench.data.preparation import PreparedTable
from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import text_key

BLANK = "(blank)"


@dataclass(frozen=True, eq=False, kw_only=True)
class ValueCounts:
    texts: list[str]  # the commonest first, with "" for the gaps
    counts: list[int]  # of the rows that are still kept; empty if nothing was counted
    keys: list[str]

    def matching(self, search: str) -> Array:
        """The positions of the values that hold what was typed."""
        wanted = text_key(search)
        return np.flatnonzero([wanted in (key or BLANK) for key in self.keys])


def uncounted(texts: Collection[str]) -> ValueCounts:
    distinct = list(dict.fromkeys(texts))
    return ValueCounts(texts=distinct, counts=[], keys=[text_key(text) for text in distinct])


def value_counts(prepared: PreparedTable, name: str, also: Collection[str] = ()) -> ValueCounts:
    """`also` are listed even if no row holds them, as when a step was made on an earlier file."""
    column = prepared.table.by_name.get(name)
    if column is None:
        return uncounted(also)
    distinct, codes = np.unique(column.values, return_inverse=True)
    counts = np.bincount(codes[prepared.is_kept], minlength=len(distinct))
    order = np.argsort(-counts, kind="stable")
    texts = [column.show(value) for value in distinct[order].tolist()]
    keys = [text_key(text) for text in texts]
    present = set(keys)
    absent = [text for text in also if text_key(text) not in present]
    return ValueCounts(
        texts=[*texts, *absent],
        counts=[*counts[order].tolist(), *[0] * len(absent)],
        keys=[*keys, *(text_key(text) for text in absent)],
    )
