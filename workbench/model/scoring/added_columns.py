"""The columns that scoring adds to a file's own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

import numpy as np

from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.errors import counted
from workbench.runtime.state import TargetColumn

PREDICTION = "prediction"


def probability_title(class_name: str) -> str:
    return f"probability_{class_name}"


def prediction_columns(
    target: TargetColumn, answer: Answer, notices: list[str]
) -> dict[str, Array]:
    if answer.labels is None:
        if target.is_percent:
            notices.append("The predictions are percentages: 28 means 28%.")
        if target.unit:
            notices.append(f"The predictions are in {target.unit}.")
        return {PREDICTION: answer.predictions}
    n_abstained = int((answer.labels == ABSTAIN).sum())
    if n_abstained:
        notices.append(
            f"The members disagreed on {counted(n_abstained, 'row')}, whose prediction is empty."
        )
    columns = {PREDICTION: np.array([*target.class_names, ""], dtype=object)[answer.labels]}
    for position, name in enumerate(target.class_names):
        columns[probability_title(name)] = answer.values[:, position]
    return columns


def range_columns(bounds: Array) -> dict[str, Array]:
    return {"lower": bounds[:, 0], "upper": bounds[:, 1]}


def names_apart_from(added: Collection[str], names: list[str], notices: list[str]) -> list[str]:
    """The file's own names, changed where an added column takes one."""
    kept = list(names)
    counts = Counter(names)
    for position, name in enumerate(names):
        if name not in added and counts[name] == 1:
            continue
        while kept[position] in added or kept.count(kept[position]) > 1:
            kept[position] += "_input"
        if kept[position] != name:
            notices.append(
                f"The file already had a column '{name}'; it is kept as '{kept[position]}'."
            )
    return kept
