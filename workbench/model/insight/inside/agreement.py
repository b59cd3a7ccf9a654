"""Who agrees with whom on held-out rows, and what asking for agreement would gain."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workbench.evaluation.diagnostics import CoverageCurve, coverage_curve, dissent
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.figures import show_number

MOST_MEMBERS = 16  # in the grid
FARTHEST_SHARE = 0.05  # of the rows: those on which two members' numbers count as differing


@dataclass(frozen=True, eq=False, kw_only=True)
class Agreement:
    titles: list[str]  # of the members in the grid
    member_count: int
    answers: list[Answer]  # of the members in the grid
    rows: Array  # the table row of each answer
    # Members × members: the share of rows on which two differ; for numbers, the mean distance.
    distances: Array
    coverage: CoverageCurve | None  # None for numbers
    # The shares of rows that every member gets right, and that none does. None for numbers.
    all_right: float | None
    none_right: float | None

    @property
    def has_classes(self) -> bool:
        return self.coverage is not None

    def figure(self, first: int, second: int) -> str:
        distance = self.distances[first, second]
        return f"{1 - distance:.0%}" if self.has_classes else show_number(distance, 3)

    def pair_in_words(self, first: int, second: int) -> str:
        pair = f"{self.titles[first]} and {self.titles[second]}"
        if self.has_classes:
            return f"{pair} agree on {self.figure(first, second)} of the held-out rows."
        return f"{pair} are {self.figure(first, second)} apart on the average held-out row."

    def in_words(self) -> str:
        pairs = combinations(range(len(self.titles)), 2)
        least_alike = max(pairs, key=lambda pair: self.distances[pair])
        sentences = [
            "Combining helps only where members differ.",
            f"Least alike: {self.pair_in_words(*least_alike)}",
        ]
        if self.all_right is not None and self.none_right is not None:
            sentences.append(
                f"All members are right on {self.all_right:.0%} and none on {self.none_right:.0%}, "
                f"so the rule decides the other {1 - self.all_right - self.none_right:.0%}."
            )
        if self.member_count > len(self.titles):
            sentences.append(f"The grid has the first {len(self.titles)} of {self.member_count}.")
        return " ".join(sentences)

    def rows_differing(self, first: int, second: int) -> Array:
        """Table rows, those on which the two are farthest apart first."""
        one = self.answers[first]
        other = self.answers[second]
        gaps = np.abs(one.values - other.values).sum(axis=1)
        order = np.argsort(-gaps, kind="stable")
        order = order[(one.predictions != other.predictions)[order]]
        if not self.has_classes:
            order = order[: 1 + int(FARTHEST_SHARE * len(gaps))]
        return self.rows[order]


def agreement_of(run: Run) -> Agreement:
    answers = [run.results[member.uid].answer for member in run.members]
    shown = answers[:MOST_MEMBERS]
    weights = run.weights
    distances = np.zeros((len(shown), len(shown)))
    for first, second in combinations(range(len(shown)), 2):
        distances[first, second] = dissent(shown[first], [shown[second]], weights)
    has_classes = bool(run.problem.data.n_classes)
    y = run.y
    members_right = np.sum([answer.predictions == y for answer in answers], axis=0)

    def share_with(right: int) -> float | None:
        return float(np.average(members_right == right, weights=weights)) if has_classes else None

    return Agreement(
        titles=[run.titles[member.uid] for member in run.members[:MOST_MEMBERS]],
        member_count=len(answers),
        answers=shown,
        rows=run.problem.rows[run.rows],
        distances=distances + distances.T,
        coverage=coverage_curve(answers, y, weights) if has_classes else None,
        all_right=share_with(right=len(answers)),
        none_right=share_with(right=0),
    )
