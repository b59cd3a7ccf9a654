"""The classes of a target, and which of them is the positive one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.data import limits
from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import GAP_WORDS, text_key
from workbench.runtime.reading.levels import NO_LEVEL, level_positions

POSITIVE_WORDS = ("yes", "y", "true", "1", "positive")
UNKNOWN_WORDS = GAP_WORDS - {"none"}  # "None" is a usual answer
RARE_ROWS = 5  # a class of no more rows is rare, however few the folds


class Classes(NamedTuple):
    """In order of their names, or of their values if they are numbers."""

    values: Array  # in the target column
    names: list[str]
    counts: Array
    y: Array  # each row's class, as a position among these


def find_classes(target: Column, values: Array) -> Classes:
    distinct, y, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) > limits.CLASSES:
        way_out = "Choose another target." if target.is_coded else "Predict it as a number instead."
        raise UserError(
            f"'{target.name}' has {len(distinct):,} different values; "
            f"the limit is {limits.CLASSES} classes. {way_out}"
        )
    if target.is_coded:
        order = np.argsort([target.show(value) for value in distinct])
        distinct = distinct[order]
        counts = counts[order]
        y = np.argsort(order)[y]
    names = [target.as_written(value) for value in distinct]
    return Classes(values=distinct, names=names, counts=counts, y=y.astype(np.int32))


def positive_class(classes: Classes, chosen: str | None) -> int:
    """The one that the user chose, or else one named like "yes", or else the rarest."""
    if chosen:
        return class_position(classes.names, chosen)
    last_first = range(len(classes.names) - 1, -1, -1)
    for position in last_first:
        if text_key(classes.names[position]) in POSITIVE_WORDS:
            return position
    return min(last_first, key=lambda position: classes.counts[position])


def class_position(class_names: list[str], label: object) -> int:
    (position,) = level_positions(class_names, [str(label)])
    if position == NO_LEVEL:
        raise UserError(
            f"'{label}' is not a class of the target. The classes are {listed(class_names, 12)}."
        )
    return position


def rare_class_notices(classes: Classes, folds: int) -> list[str]:
    rare = [
        f"'{name}' ({counted(count, 'row')})"
        for name, count in zip(classes.names, classes.counts, strict=True)
        if count <= max(folds, RARE_ROWS)
    ]
    are_balanced = classes.counts.max() <= 2 * classes.counts.min()
    if not rare or are_balanced:
        return []
    noun = "class" if len(rare) == 1 else "classes"
    return [
        f"Rare {noun}: {listed(rare, 5, quote='')}. "
        "With so few rows it can hardly be learned or scored."
    ]


def unknown_class_notices(classes: Classes) -> list[str]:
    """Among words, "NA" may be Namibia, so only the user can say that it is a gap."""
    return [
        f"'{name}' ({counted(count, 'row')}) is learned as a class. If it means unknown, "
        "name it under 'Also a gap' in the import options (--missing)."
        for name, count in zip(classes.names, classes.counts, strict=True)
        if text_key(name) in UNKNOWN_WORDS
    ]
