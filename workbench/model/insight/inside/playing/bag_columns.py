"""The columns that one bag drew, and those that its tree went on to use."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.engine.core.validation import count_of
from workbench.model.insight.inside.subject import Subject
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.nodes.wrappers import ColumnsNode, WidenedNode


@dataclass(frozen=True, eq=False, kw_only=True)
class BagColumns:
    """An entry for each of the table's columns."""

    names: list[str]
    drawn: list[str]  # in words
    splits: Array | None  # None unless the member is made of trees
    words: str


def _drawn_in_words(times: Array) -> str:
    """`times` is for each feature of one column. A date has several, which are drawn apart."""
    if not times.any():
        return "no"
    if not times.all():
        return f"{np.count_nonzero(times)} of its {len(times)} parts"
    return "yes" if times.min() == 1 else f"{times.min()} times"


def _in_words(subject: Subject, *, seen: int, total: int) -> str:
    if seen < total:
        return f"This bag drew {seen:,} of the {total:,} columns"
    if subject.block.kind != "bagging":
        setting = subject.block.settings(subject.problem.task)["max_features"]
        share = count_of("max_features", setting, len(subject.features)) / len(subject.features)
        if share < 1:
            return f"Each split draws a new {share:.0%} of the columns"
    return f"This bag sees all {counted(total, 'column')}"


def columns_of(subject: Subject, member: Node) -> BagColumns:
    n_features = len(subject.features)
    positions = np.arange(n_features)
    while isinstance(member, ColumnsNode | WidenedNode):
        if isinstance(member, ColumnsNode):
            positions = positions[member.columns]
        member = member.member
    owners = pd.Series([feature.column or feature.name for feature in subject.features])
    column_of_feature, names = pd.factorize(owners)
    times = np.bincount(positions, minlength=n_features)
    splits = None
    if isinstance(member, TreesNode):
        splits = np.bincount(column_of_feature[positions[member.column]], minlength=len(names))
    seen = len(np.unique(column_of_feature[positions]))
    return BagColumns(
        names=list(names),
        drawn=[_drawn_in_words(times[column_of_feature == column]) for column in range(len(names))],
        splits=splits,
        words=_in_words(subject, seen=seen, total=len(names)),
    )
