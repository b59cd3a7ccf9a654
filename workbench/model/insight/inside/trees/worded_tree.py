"""One tree with all that is said about it: conditions, rows, answers and paths."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.model.insight.conditions import (
    Condition,
    ConditionWording,
    Phrase,
    joined,
    merged,
    sides_of_split,
)
from workbench.model.insight.inside.trees.answers import Answers, Shading
from workbench.model.insight.inside.trees.shape import ROOT, TreeShape
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.nodes.trees import TreesNode


class Caption(NamedTuple):
    """What a place's box says."""

    subject: str  # empty at the root
    says: str
    answer: str
    rows: int


@dataclass(frozen=True, eq=False, kw_only=True)
class WordedTree:
    """Everything here is quick enough for the GUI thread. Rows are the table's."""

    title: str
    node: TreesNode  # of this tree alone
    shape: TreeShape
    wording: ConditionWording
    answers: Answers
    # Per place. A split's values are the mean of those that its rows get.
    values: Array
    counts: Array
    shading: Shading
    counts_are_stored: bool  # if not, they are of the training rows that reach each place
    # Per dataset row.
    table_rows: Array
    leaf_of_row: Array
    is_training: Array

    def condition(self, place: int) -> Condition:
        """What sends a row here from the split above."""
        split = self.shape.parent[place]
        left, right = sides_of_split(self.node, split)
        return left if self.shape.children[split, 0] == place else right

    def conditions_to(self, place: int) -> list[Condition]:
        """One for each feature that is asked about on the way."""
        return merged([self.condition(step) for step in self.shape.path_to(place)[1:]])

    def phrase(self, place: int) -> Phrase:
        """Without the categories and blanks that earlier splits have sent elsewhere."""
        own = self.condition(place)
        columns = self.node.column
        for step in self.shape.path_to(place)[1:-1]:
            if columns[self.shape.parent[step]] == own.feature:
                earlier = self.condition(step)
                kept = Condition(feature=own.feature, codes=earlier.codes, gaps=earlier.gaps)
                own = own.narrowed(kept)
        return self.wording.phrase(own)

    def caption(self, place: int) -> Caption:
        phrase = Phrase("", "All rows", "") if place == ROOT else self.phrase(place)
        return Caption(
            subject=phrase.subject,
            says=phrase.says,
            answer=self.answers.text(self.values[place]),
            rows=int(self.counts[place]),
        )

    def rows_at(self, place: int) -> Array:
        """The training rows that reach a place, whether or not this tree was grown on them."""
        return self.table_rows[self.shape.beneath(place)[self.leaf_of_row] & self.is_training]

    def leaf_of(self, table_row: int) -> int | None:
        """None for a row that is not in the dataset."""
        position = np.searchsorted(self.table_rows, table_row)
        if position == len(self.table_rows) or self.table_rows[position] != table_row:
            return None
        return int(self.leaf_of_row[position])

    def size_in_words(self) -> str:
        if not self.shape.n_splits:
            return "1 leaf: it found no split worth making"
        levels = counted(int(self.shape.depth.max()), "level")
        return f"{self.shape.n_leaves:,} leaves, {levels}"

    def _answer_in_words(self, place: int) -> str:
        answer = f"{self.answers.verb} {self.answers.detail(self.values[place])}"
        return f"{answer} on average" if self.shape.is_split(place) else answer

    def _reasons(self, place: int) -> str:
        phrases = [self.wording.phrase(one).text for one in self.conditions_to(place)]
        if len(phrases) > 2 and any("," in phrase for phrase in phrases):
            return "; ".join(phrases)
        return joined(phrases, "and")

    def row_in_words(self, table_row: int) -> str:
        name = f"Row {table_row + 1:,}"
        leaf = self.leaf_of(table_row)
        if leaf is None:
            return f"{name} was left out of this training. Choose another row."
        if leaf == ROOT:
            return f"{name}: this tree {self._answer_in_words(leaf)}, as for every row."
        return f"{name}: this tree {self._answer_in_words(leaf)}, because {self._reasons(leaf)}."

    def place_in_words(self, place: int) -> str:
        rows = counted(len(self.rows_at(place)), "training row")
        which = f"all {rows}" if place == ROOT else f"the {rows} where {self._reasons(place)}"
        return f"Selected: {which}. There this tree {self._answer_in_words(place)}."

    def details(self, place: int) -> list[str]:
        """The lines of a place's tooltip."""
        lines = [] if place == ROOT else [self.phrase(place).full_text]
        count = int(self.counts[place])
        reaching = len(self.rows_at(place))
        if count == reaching:
            lines.append(f"{counted(count, 'row')}: {count / self.counts[ROOT]:.1%} of all")
        else:
            lines.append(
                f"{counted(count, 'row')} of those that this tree was grown on; "
                f"{reaching:,} of all training rows"
            )
        lines.append(f"The tree {self._answer_in_words(place)}")
        if self.shape.is_split(place):
            left, right = self.shape.children[place]
            side = "upper" if self.condition(left).gaps else "lower"
            lines.append(f"Next it asks about {self.phrase(right).subject}")
            lines.append(f"A blank there takes the {side} branch")
        return lines
