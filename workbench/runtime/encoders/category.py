"""A column of categories. Its feature is a code, on which trees split by sets of categories."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..answer import Array
from ..errors import counted, listed
from ..reading.cells import ERROR_CELLS, distinct_texts, read_numbers, text_key, with_plain_spacing
from ..reading.levels import NO_LEVEL, level_positions
from .encoder import CellRules, Encoder, Feature, Sweep, new_gap_notices

RARE_CODE = 254  # a tree tells 255 categories apart, so the rarest share the last code
UNSEEN_LEVEL = -2  # a gap to the model, but not to the user
# The words that pandas.read_csv turns into gaps, in any letter case.
PANDAS_GAP_KEYS = frozenset(
    {
        "na",
        "n/a",
        "nan",
        "-nan",
        "none",
        "null",
        "<na>",
        "#na",
        "#n/a n/a",
        "1.#ind",
        "1.#qnan",
        "-1.#ind",
        "-1.#qnan",
    }
)


def category_codes(positions: Array) -> Array:
    """The feature for positions among levels that are ordered commonest first."""
    return np.where(positions < 0, np.nan, np.minimum(positions, RARE_CODE))


def pools_rare_levels(n_levels: int) -> bool:
    return n_levels > RARE_CODE + 1


@dataclass(frozen=True)
class CategoryEncoder(Encoder):
    """The values are positions in `levels`, and negative for gaps."""

    kind = "category"
    fate_of_unseen = "scored as gaps"

    name: str
    levels: tuple[str, ...] = ()  # commonest first
    counts: tuple[int, ...] = ()  # the training rows of each level
    blanks: int = 0  # and of none

    @property
    def features(self) -> tuple[Feature, ...]:
        levels = self.levels
        if pools_rare_levels(len(levels)):
            levels = (*levels[:RARE_CODE], "a rare category")
        return (Feature(self.name, levels=levels, column=self.name),)

    def encode(self, values: Array) -> list[Array]:
        return [category_codes(values)]

    def sweep(self, values: Array, points: int) -> Sweep:
        labels = list(self.levels[: min(points, RARE_CODE)])
        return Sweep(values=np.arange(float(len(labels))), labels=labels)

    def differences(self, values: Array) -> list[str]:
        if self.blanks:
            return []
        return new_gap_notices(self.name, values == NO_LEVEL)

    def read(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        positions = self._positions(cells, rules, notices)
        is_unseen = positions == UNSEEN_LEVEL
        if is_unseen.any():
            unseen = cells[is_unseen]
            notices.append(
                f"'{self.name}' has {counted(len(unseen), 'row')} with a category not seen in "
                f"training ({listed(distinct_texts(unseen)[1])}); {self.fate_of_unseen}."
            )
        return positions

    def _positions(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        codes, texts = distinct_texts(cells)
        if pd.api.types.is_numeric_dtype(cells) and self._has_levels_equal_as_numbers():
            notices.append(
                f"'{self.name}' has codes that are equal as numbers, so they were mixed up. "
                "Use read_csv."
            )
        # The last entry is for the gaps that pandas made, whose code is -1.
        positions = np.array([*level_positions(self.levels, texts), NO_LEVEL])
        blank_keys = ERROR_CELLS | rules.gap_keys | {""}
        unmatched = np.flatnonzero(positions[:-1] == NO_LEVEL)
        unseen = [code for code in unmatched if text_key(texts[code]) not in blank_keys]
        positions[unseen] = UNSEEN_LEVEL
        if (codes < 0).any():
            positions[-1] = self._level_behind_gaps(texts, notices)
        return positions[codes]

    def read_for_steps(self, cells: pd.Series, rules: CellRules, notices: list[str]) -> Array:
        """A known category is spelt as in training, so LEFT sees 007 where pandas left 7."""
        labels = super().read_for_steps(cells, rules, notices)
        if not self.levels:
            return labels
        positions = self._positions(cells, rules, notices)
        spellings = with_plain_spacing(self.levels)[np.maximum(positions, 0)]
        return np.where(positions < 0, labels, spellings)

    def _has_levels_equal_as_numbers(self) -> bool:
        numbers = read_numbers(self.levels, ".")
        numbers = numbers[~np.isnan(numbers)]
        return len(np.unique(numbers)) < len(numbers)

    def _level_behind_gaps(self, texts: list[str], notices: list[str]) -> int:
        """The level, such as "None", that pandas must have made a gap of. Else NO_LEVEL.

        It has not done so to one that is still among the `texts`.
        """
        counts = {
            position: self.counts[position]
            for position, level in enumerate(self.levels)
            if text_key(level) in PANDAS_GAP_KEYS and level not in texts
        }
        if self.blanks:
            counts[NO_LEVEL] = self.blanks
        if not counts:
            return NO_LEVEL
        candidates = sorted(counts, key=lambda position: (counts[position], position), reverse=True)
        if len(candidates) > 1:
            words = [self._describe_level(position) for position in candidates]
            notices.append(
                f"A gap in '{self.name}' could have been {' or '.join(words)}; it was read as "
                f"{words[0]}, the commonest in training. Read the file with this model's read_csv "
                "to keep them apart."
            )
        return candidates[0]

    def _describe_level(self, position: int) -> str:
        return "a blank" if position == NO_LEVEL else f"'{self.levels[position]}'"
