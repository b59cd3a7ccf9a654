"""The classes of a target, and which of them is the positive one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from workbench.data import limits
from workbench.data.table import Column
from workbench.runtime.answer import Array
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.reading.cells import text_key
from workbench.runtime.reading.levels import level_positions

if TYPE_CHECKING:
    from workbench.model.problem.problem import Setup

POSITIVE_WORDS = ("yes", "y", "true", "1", "positive")


def class_position(class_names: list[str], label: object) -> int:
    (at,) = level_positions(class_names, [str(label)])
    if at < 0:
        raise UserError(
            f"'{label}' is not a class of the target. The classes are {listed(class_names, 12)}."
        )
    return at


def _classes(
    target: Column, values: Array, setup: Setup, notices: list[str]
) -> tuple[Array, Array, int]:
    """Each class's value, each row's class, and the positive class."""
    distinct, y, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) > limits.CLASSES:
        way_out = "Choose another target." if target.is_coded else "Predict it as a number instead."
        raise UserError(
            f"'{target.name}' has {len(distinct):,} different values; the limit is {limits.CLASSES} classes. {way_out}"
        )
    if target.is_coded:
        order = np.argsort([target.show(value) for value in distinct])
        distinct, counts, y = distinct[order], counts[order], np.argsort(order)[y]
    names = [target.show(value) for value in distinct]
    if (
        len(rare := np.flatnonzero(counts < max(setup.folds, 5) + 1))
        and counts.max() > 2 * counts.min()
    ):
        sizes = listed(
            (f"'{names[at]}' ({counted(counts[at], 'row')})" for at in rare), 5, quote=""
        )
        notices.append(
            f"Rare {'class' if len(rare) == 1 else 'classes'}: {sizes}. "
            "With so few rows it can hardly be learned or scored."
        )
    usual = [at for at, name in enumerate(names) if text_key(name) in POSITIVE_WORDS]
    positive = usual[-1] if usual else len(names) - 1 - int(counts[::-1].argmin())
    return (
        distinct,
        y.astype(np.int32),
        class_position(names, setup.positive) if setup.positive else positive,
    )
