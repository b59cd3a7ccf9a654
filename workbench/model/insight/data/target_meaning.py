"""What it would mean to predict a column, in a line."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.data import limits
from workbench.data.table import Column
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import CLASSES
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted, listed
from workbench.runtime.figures import show_cell, show_number


class TargetMeaning(NamedTuple):
    text: str
    is_usable: bool = True


def target_meaning(column: Column, setup: Setup) -> TargetMeaning:
    values = column.values[~column.gaps()]
    if obstacle := _obstacle(column, values):
        return TargetMeaning(f"{obstacle} Choose another column.", is_usable=False)
    if column.is_coded or setup.task_of(column) == CLASSES:
        text = _classes_in_words(column, values)
    else:
        unit = "%" if column.percent_signs else f" {column.unit}".rstrip()
        text = f"An amount, from {show_cell(values.min())} to {show_cell(values.max())}{unit}."
    if column.missing:
        text += f" {counted(column.missing, 'blank row is', 'blank rows are')} left out."
    return TargetMeaning(text)


def _obstacle(column: Column, values: Array) -> str:
    if not len(values):
        return "It is empty."
    if values.min() == values.max():
        return "It has only one value."
    if column.type == "date":
        return "Dates cannot be predicted."
    if len(column.levels) > limits.CLASSES:
        return f"It has {len(column.levels):,} different texts, too many to be classes."
    return ""


def _classes_in_words(column: Column, values: Array) -> str:
    classes, counts = np.unique(values, return_counts=True)
    shares = []
    for position in np.argsort(-counts, kind="stable")[: limits.CLASSES]:
        percent = show_number(100 * counts[position] / len(values), digits=2)
        shares.append(f"“{column.as_written(classes[position])}” {percent}%")
    return f"{len(classes):,} classes: {listed(shares, quote='')}."
