"""Who gets the weight: by the bands of one column, and as groups that are found and named."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from workbench.data.table import Column
from workbench.engine.boosting.history import History
from workbench.engine.core.scope import current
from workbench.model.insight.conditions.bands import Bands, bands_of
from workbench.model.insight.conditions.clauses import Clause, members_of, name_of
from workbench.model.insight.weights.group_search import (
    LEAST_LIFT,
    GroupSearch,
    divergence,
)
from workbench.model.insight.weights.rows import boosted_part
from workbench.model.insight.weights.shares import Share, Shares, Weighing, percent
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array

MOST_GROUPS = 4
MOST_OVERLAP = 1 / 3  # of a group's rows may be in earlier groups
HEAVIEST_SHARE = 0.05  # of the rows, shown where no group stands out
LUCKY_ROWS = 2  # a group must not owe its place to so few
MOST_BARS = 26
EVEN = "Every row has the same weight. Play the rounds to see whom AdaBoost turns to."


class Breakdown:
    """Shares are of the rows that this AdaBoost was given, so even weights give equal shares.

    It keeps the bands from round to round. Making one is quick; asking it is not.
    """

    def __init__(self, problem: Problem, history: History) -> None:
        self._problem = problem
        self._history = history
        self._bands: dict[str, Bands] = {}

    @property
    def column_names(self) -> list[str]:
        """The inputs, and then the columns that the model did not see. Free text has no bands."""
        inputs = set(self._problem.input_names)
        names = [
            column.name
            for column in self._problem.prepared_table.columns
            if column.type != "text" and column.name != self._problem.setup.target
        ]
        return sorted(names, key=lambda name: name not in inputs)

    def by_column(self, name: str, rounds: int) -> Shares:
        """`name` may be the target's."""
        weighing = self._weighing(rounds)
        bands = self._bands_of(name)
        codes = bands.codes
        of_rows = np.bincount(codes) / len(codes)
        of_weight = np.bincount(codes, weighing.weights)
        shown = np.flatnonzero(of_rows)
        hidden = shown[:0]
        if len(shown) > MOST_BARS:
            by_weight = shown[np.argsort(-of_weight[shown], kind="stable")]
            shown = np.sort(by_weight[: MOST_BARS - 1])
            hidden = by_weight[MOST_BARS - 1 :]
        parts = [
            Share(
                name=bands.name(band),
                of_rows=float(of_rows[band]),
                of_weight=float(of_weight[band]),
                table_rows=partial(_rows_in_band, weighing, codes, band),
            )
            for band in shown.tolist()
        ]
        sentence = EVEN if weighing.is_even else _column_sentence(name, parts)
        if len(hidden):
            is_hidden = np.isin(codes, hidden)
            parts.append(weighing.share(f"{len(hidden):,} others", is_hidden, is_remainder=True))
        return self._shares(f"Weight by {name}", parts, sentence)

    def most_uneven_column(self) -> str:
        """The one whose bands say most about the last weights, beyond what chance would."""
        weights = self._weighing(len(self._history)).weights
        by_chance = _variation(weights) / len(weights)

        def unevenness(name: str) -> float:
            current().stop.check()
            codes = self._bands_of(name).codes
            of_rows = np.bincount(codes) / len(codes)
            used = of_rows > 0
            excess = np.bincount(codes, weights)[used] - of_rows[used]
            return float((excess**2 / of_rows[used]).sum() - by_chance * (used.sum() - 1))

        return max(
            self._input_names or self.column_names,
            key=unevenness,
            default=self._problem.setup.target,
        )

    def groups(self, rounds: int) -> Shares:
        """The strongest first, and last the rows that are in none."""
        weighing = self._weighing(rounds)
        is_taken = np.zeros(len(weighing.rows), dtype=bool)
        title = "Who gets the weight"
        if weighing.is_even:
            return self._shares(title, [weighing.share("All rows", ~is_taken)], EVEN)
        parts: list[Share] = []
        while len(parts) < MOST_GROUPS and (
            clauses := self._next_group(weighing.weights, is_taken)
        ):
            is_member = members_of(clauses)
            parts.append(weighing.share(name_of(clauses), is_member))
            is_taken = is_taken | is_member
        if parts:
            sentence = _group_sentence(parts[0])
        else:
            is_taken = _heaviest_rows(weighing)
            parts = [weighing.share("The heaviest rows, wherever they are", is_taken)]
            sentence = (
                f"No group stands out. The heaviest {percent(parts[0].of_rows)} of rows hold "
                f"{percent(parts[0].of_weight)} of the weight, but no short rule picks them out."
            )
        if not is_taken.all():
            parts.append(weighing.share("All other rows", ~is_taken, is_remainder=True))
        return self._shares(title, parts, sentence)

    def _next_group(self, weights: Array, is_taken: Array) -> list[Clause]:
        """Empty unless it is new, and still clear in all rows: the search may see only a sample."""
        if not self._input_names:
            return []
        by_chance = _variation(weights) / len(weights)
        clauses = self._search.best(weights, is_taken, by_chance=by_chance)
        if not clauses:
            return []
        is_member = members_of(clauses)
        if is_taken[is_member].mean() > MOST_OVERLAP:
            return []
        is_new = is_member & ~is_taken
        tempered = _with_heaviest_capped(weights, is_new)
        tests = sum(clause.bands is not self._target_bands for clause in clauses)
        least = self._search.least_divergence(tests, _variation(tempered) / len(weights))
        return clauses if divergence(tempered @ is_new, is_member.mean()) >= least else []

    def _weighing(self, rounds: int) -> Weighing:
        weights = boosted_part(self._problem, self._history, self._history.weights(rounds))
        return Weighing(self._rows, weights)

    def _shares(self, title: str, parts: list[Share], sentence: str) -> Shares:
        if self._problem.data.fit_weights is not None:
            sentence = f"{sentence} The rows' own starting weights are set aside here."
        return Shares(title=title, parts=parts, sentence=sentence)

    @cached_property
    def _rows(self) -> Array:
        return self._problem.rows[self._history.rows]

    @cached_property
    def _input_names(self) -> list[str]:
        inputs = set(self._problem.input_names)
        return [name for name in self.column_names if name in inputs]

    @cached_property
    def _search(self) -> GroupSearch:
        inputs = [self._bands_of(name) for name in self._input_names]
        return GroupSearch(inputs, self._target_bands)

    @property
    def _target_bands(self) -> Bands:
        return self._bands_of(self._problem.setup.target)

    def _bands_of(self, name: str) -> Bands:
        if name not in self._bands:
            problem = self._problem
            is_target = name == problem.setup.target
            column = _trained_target(problem) if is_target else problem.prepared_table.column(name)
            self._bands[name] = bands_of(column, self._rows)
        return self._bands[name]


def _trained_target(problem: Problem) -> Column:
    """With the user's corrections, and as categories if its numbers stand for classes."""
    name = problem.setup.target
    y = problem.data.y
    if problem.data.n_classes:
        classes = np.full(problem.table.rows, -1)
        classes[problem.rows] = y
        return Column(name, "category", classes, levels=tuple(problem.class_names))
    numbers = np.full(problem.table.rows, np.nan)
    numbers[problem.rows] = y
    return replace(problem.target, values=numbers)


def _variation(weights: Array) -> float:
    """Their variance, as multiples of their mean."""
    return float(np.var(weights / weights.mean()))


def _with_heaviest_capped(weights: Array, is_member: Array) -> Array:
    """As if a group's heaviest few rows weighed no more than its next."""
    of_members = weights[is_member]
    place = max(0, len(of_members) - 1 - LUCKY_ROWS)
    cap = np.partition(of_members, place)[place]
    capped = np.where(is_member, np.minimum(weights, cap), weights)
    return capped / capped.sum()


def _rows_in_band(weighing: Weighing, codes: Array, band: int) -> Array:
    return weighing.heaviest_first(codes == band)


def _heaviest_rows(weighing: Weighing) -> Array:
    """Rows of equal weight stay together, and the lightest are never among them."""
    weights = weighing.weights
    least = np.quantile(weights, 1 - HEAVIEST_SHARE, method="higher")
    return (weights >= least * (1 - 1e-9)) & (weights > weights.min())


def _group_sentence(group: Share) -> str:
    return f"Weight gathers on rows where {group.name}: {group.figures}."


def _column_sentence(name: str, parts: Sequence[Share]) -> str:
    most = max(parts, key=lambda part: part.of_weight - part.of_rows)
    if all(part.of_weight < LEAST_LIFT * part.of_rows for part in parts):
        return f"By {name}, the weight is spread much as the rows are."
    return f"By {name}, most weight has moved to “{most.name}”: {most.figures}."
