"""What a fitted block says about a row, as the names of values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workbench.model.export.sql.arithmetic import case, greatest, total
from workbench.model.export.sql.exponentials import exp
from workbench.model.export.sql.query import Query
from workbench.runtime.answer import ABSTAIN


@dataclass(frozen=True)
class SqlAnswer:
    values: Sequence[str]  # a probability per class, or one number
    label: str | None = None  # the position of a class, or ABSTAIN
    scores: Sequence[str] | None = None
    may_abstain: bool = False

    def unless_abstaining(self, query: Query, label: str) -> str:
        """Another label, in the rows where this answer has one."""
        if self.may_abstain:
            label = case((f"{self.label} = {ABSTAIN}", ABSTAIN), otherwise=label)
        return query.let(label)


def first_that_holds(query: Query, tests: Sequence[str]) -> str:
    """Its position. One of them must hold."""
    if len(tests) == 1:
        return query.let("0")
    branches = [(test, position) for position, test in enumerate(tests[:-1])]
    return query.let(case(*branches, otherwise=len(tests) - 1))


def from_probabilities(
    query: Query, probabilities: Sequence[str], scores: Sequence[str] | None = None
) -> SqlAnswer:
    top = greatest(query, probabilities)
    label = first_that_holds(query, [f"{value} >= {top}" for value in probabilities])
    return SqlAnswer(values=probabilities, label=label, scores=scores)


def softmax(query: Query, scores: Sequence[str]) -> list[str]:
    top = greatest(query, scores)
    powers = [exp(query, f"{score} - {top}") for score in scores]
    whole = total(query, powers)
    return [query.let(f"{power} / {whole}") for power in powers]


def from_scores(query: Query, scores: Sequence[str]) -> SqlAnswer:
    return from_probabilities(query, softmax(query, scores), scores)


def _logistic(query: Query, raw: Sequence[str]) -> SqlAnswer:
    if len(raw) == 1:
        raw = [query.let(f"0 - {raw[0]} / 2"), query.let(f"{raw[0]} / 2")]
    return from_scores(query, raw)


LINK_WRITERS: dict[str, Callable[[Query, Sequence[str]], SqlAnswer]] = {
    "number": lambda _query, raw: SqlAnswer(raw),
    "log": lambda query, raw: SqlAnswer([exp(query, value) for value in raw]),
    "probability": from_probabilities,
    "logistic": _logistic,
    "softmax": from_scores,
}
