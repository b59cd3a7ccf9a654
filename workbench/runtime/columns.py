"""Finding the columns that a model needs among those of a new table."""

from __future__ import annotations

import difflib
from collections.abc import Hashable, Sequence

import pandas as pd

from .errors import UserError, listed
from .reading.cells import name_key, text_key

CLAIMED = "\0"  # stands in for a label that has been matched, and is like no name


class MissingColumnsError(UserError):
    """`spare` are the table's other columns, which the user may match to the `missing` ones."""

    def __init__(
        self, message: str, missing: Sequence[str] = (), spare: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.missing = list(missing)
        self.spare = list(spare)


def find_column(name: str, labels: Sequence[str], source: str) -> int | None:
    """Where the name is among the labels: exactly, or else apart from case and spacing."""
    for key in (str, text_key, name_key):
        matches = [position for position, label in enumerate(labels) if key(label) == key(name)]
        if len(matches) > 1:
            raise UserError(
                f"{source} has {len(matches)} columns that could be '{name}'. "
                "Rename or remove all but one."
            )
        if matches:
            return matches[0]
    return None


def with_index_columns(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Any of `names` that only the index has becomes a column, as a Parquet file has it."""
    levels = [level for level in frame.index.names if level is not None]
    if not levels:
        return frame
    lacking = set(map(name_key, names)) - set(map(name_key, frame.columns))
    needed = [level for level in levels if name_key(level) in lacking]
    return frame.reset_index(level=needed) if needed else frame


def match_columns(names: Sequence[str], present: Sequence[Hashable], source: str) -> list[int]:
    """Where each name is among a frame's columns. No column serves for two names."""
    labels = _column_labels(names, present)
    positions = {}
    if len(set(labels)) == len(labels):
        exact = {label: position for position, label in enumerate(labels)}
        positions = {name: exact[name] for name in names if name in exact}
    unclaimed = [CLAIMED if label in positions else label for label in labels]
    for name in names:
        if name in positions:
            continue
        position = find_column(name, unclaimed, source)
        if position is not None:
            positions[name] = position
            unclaimed[position] = CLAIMED
    missing = [name for name in names if name not in positions]
    if missing:
        spare = [label for label in unclaimed if label != CLAIMED]
        raise MissingColumnsError(_missing_message(missing, spare, source), missing, spare)
    return [positions[name] for name in names]


def _column_labels(names: Sequence[str], present: Sequence[Hashable]) -> list[str]:
    """As text, with the columns that pandas left unnamed called what training calls them."""
    labels = [str(label) for label in present]
    is_numbered = list(present) == list(range(len(present)))  # by pandas.read_csv(header=None)
    if is_numbered and not set(names) <= set(labels):
        return [f"column_{position + 1}" for position in range(len(labels))]
    for position, label in enumerate(labels):
        if label == f"Unnamed: {position}" and label not in names:
            labels[position] = f"column_{position + 1}"
    return labels


def _missing_message(missing: Sequence[str], spare: Sequence[str], source: str) -> str:
    if len(missing) == 1:
        subject = f"Column '{missing[0]}' is"
    else:
        subject = f"Columns {listed(missing, 8)} are"
    similar = difflib.get_close_matches(missing[0], spare, n=1, cutoff=0.5)
    if similar:
        advice = f"It has '{similar[0]}'; rename or match that if it is the same."
    else:
        advice = "Add or rename it."
    return f"{subject} missing from {source}. {advice}"
