"""Conditions that pick out rows, and their wording."""

from workbench.model.insight.conditions.condition import (
    ColumnWording,
    Condition,
    ConditionWording,
    Phrase,
    Wording,
    joined,
    merged,
    sides_of_split,
)

__all__ = [
    "ColumnWording",
    "Condition",
    "ConditionWording",
    "Phrase",
    "Wording",
    "joined",
    "merged",
    "sides_of_split",
]
