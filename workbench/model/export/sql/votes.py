"""The voting rules, as `runtime.rules` has them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.model.export.sql.answers import SqlAnswer, first_that_holds, softmax
from workbench.model.export.sql.arithmetic import case, greatest, least, one_if, total
from workbench.model.export.sql.exponentials import ln
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.spelling import LARGEST_DOUBLE, number
from workbench.runtime.answer import ABSTAIN, TIE, Array
from workbench.runtime.rules import LEAST_PROBABILITY, Vote

Table = Sequence[Sequence[str]]  # members × classes
COMPARISON_BYTES = 45


class Ballot:
    """The answers of the members that have a say, and their rows of the vote's weights."""

    def __init__(
        self, query: Query, vote: Vote, answers: Sequence[SqlAnswer], weights: Array
    ) -> None:
        self.query = query
        self.vote = vote
        self.answers = answers
        self.values = [answer.values for answer in answers]
        self.scores = [answer.scores or answer.values for answer in answers]
        self.classes = range(len(answers[0].values))
        self.weights = np.broadcast_to(weights, (len(answers), len(self.classes)))
        self.may_abstain = all(answer.may_abstain for answer in answers)
        self.n_voters = self._sum_over_voters(np.ones(len(answers)))

    def if_voting(self, answer: SqlAnswer, sql: str, otherwise: float = 0) -> str:
        if not answer.may_abstain:
            return sql
        return case((f"{answer.label} <> {ABSTAIN}", sql), otherwise=self.query.double(otherwise))

    def _sum_over_voters(self, amounts: Array) -> str:
        if not any(answer.may_abstain for answer in self.answers):
            return self.query.double(amounts.sum())
        pairs = zip(self.answers, map(self.query.double, amounts), strict=True)
        return total(self.query, [self.if_voting(*pair) for pair in pairs])

    def weights_for(self, position: int) -> list[str]:
        pairs = zip(self.answers, map(number, self.weights[:, position]), strict=True)
        return [self.if_voting(*pair) for pair in pairs]

    def sums(self, table: Table) -> list[str]:
        """For each class, the weighted sum over the members."""
        sums = []
        for position in self.classes:
            pairs = zip(self.weights_for(position), table, strict=True)
            sums.append(total(self.query, [f"{weight} * {row[position]}" for weight, row in pairs]))
        return sums

    def mean(self, table: Table) -> list[str]:
        weight = self._sum_over_voters(self.weights.mean(axis=1))
        if self.may_abstain:
            weight = case((f"{weight} > 0", weight), otherwise=1)
        return [self.query.let(f"{each} / {weight}") for each in self.sums(table)]

    def votes(self) -> Table:
        return [
            [one_if(self.query, f"{answer.label} = {position}") for position in self.classes]
            for answer in self.answers
        ]

    def counts(self) -> list[str]:
        return [total(self.query, column) for column in zip(*self.votes(), strict=True)]

    def decide(self, support: Sequence[str], scores: Sequence[str] | None = None) -> SqlAnswer:
        query = self.query
        if self.answers[0].label is None:
            return SqlAnswer(support)
        whole = total(query, support)
        even = query.double(1 / len(support))
        shares = [
            query.let(case((f"{whole} > 0", f"{each} / {whole}"), otherwise=even))
            for each in support
        ]
        label = self.unless_silent(self._winner(shares))
        return SqlAnswer(values=shares, label=label, scores=scores, may_abstain=self.may_abstain)

    def unless_silent(self, label: str) -> str:
        if self.may_abstain:
            label = case((f"{self.n_voters} > 0", label), otherwise=ABSTAIN)
        return self.query.let(label)

    def _winner(self, shares: Sequence[str]) -> str:
        """A tie goes to the higher mean probability, then to the first class."""
        query = self.query
        top = greatest(query, shares)
        of_leaders = [
            query.let(case((f"{share} >= {top} - {number(TIE)}", probability), otherwise=-1))
            for share, probability in zip(shares, self.sums(self.values), strict=True)
        ]
        best = f"{greatest(query, of_leaders)} * {number(1 - TIE)}"
        return first_that_holds(query, [f"{each} >= {best}" for each in of_leaders])


def _weighted_median(query: Query, values: Sequence[str], weights: Sequence[str]) -> str:
    """A row cannot be sorted, so each value is compared with every other."""
    query.require_room(COMPARISON_BYTES * len(values) ** 2)
    zero = query.double(0)
    pairs = list(zip(values, weights, strict=True))
    weights_up_to = [
        total(query, [case((f"{other} <= {value}", say), otherwise=zero) for other, say in pairs])
        for value in values
    ]
    whole = total(query, [zero, *weights])
    beyond = number(LARGEST_DOUBLE / 4)

    def first_past(share: float) -> str:
        needed = f"{whole} * {number(share)}"
        candidates = [
            case((f"{so_far} >= {needed}", value), otherwise=beyond)
            for so_far, value in zip(weights_up_to, values, strict=True)
        ]
        return least(query, candidates)

    return query.let(f"({first_past((1 - TIE) / 2)} + {first_past((1 + TIE) / 2)}) / 2")


def _median(ballot: Ballot) -> SqlAnswer:
    medians = [
        _weighted_median(ballot.query, values, ballot.weights_for(position))
        for position, values in enumerate(zip(*ballot.values, strict=True))
    ]
    return ballot.decide(medians)


def _extreme(pick: Callable[..., str], neutral: float, ballot: Ballot) -> SqlAnswer:
    def of_class(position: int) -> str:
        values = [ballot.if_voting(each, each.values[position], neutral) for each in ballot.answers]
        return pick(ballot.query, values)

    return ballot.decide([of_class(position) for position in ballot.classes])


def _product(ballot: Ballot) -> SqlAnswer:
    query = ballot.query
    logs = [
        [ln(query, greatest(query, [value, number(LEAST_PROBABILITY)])) for value in values]
        for values in ballot.values
    ]
    log_products = [query.let(f"{mean} * {ballot.n_voters}") for mean in ballot.mean(logs)]
    return ballot.decide(softmax(query, log_products))


def _mean(ballot: Ballot) -> SqlAnswer:
    return ballot.decide(ballot.mean(ballot.values))


def _majority(ballot: Ballot) -> SqlAnswer:
    return ballot.decide(ballot.mean(ballot.votes()))


def _unanimous(ballot: Ballot) -> SqlAnswer:
    query = ballot.query
    majority = _majority(ballot)
    if ballot.vote.fallback:
        return majority
    classes_named = total(query, [one_if(query, f"{count} > 0") for count in ballot.counts()])
    label = query.let(case((f"{classes_named} = 1", majority.label), otherwise=ABSTAIN))
    return replace(majority, label=label, may_abstain=True)


def _at_least(ballot: Ballot, needed: object) -> SqlAnswer:
    positive = ballot.vote.positive
    assert positive is not None
    counts = ballot.counts()
    label = case((f"{counts[positive]} >= {needed}", positive), otherwise=1 - positive)
    return replace(ballot.decide(counts), label=ballot.unless_silent(label))


def _score(ballot: Ballot) -> SqlAnswer:
    mean_scores = ballot.mean(ballot.scores)
    return ballot.decide(softmax(ballot.query, mean_scores), scores=mean_scores)


def _borda(ballot: Ballot) -> SqlAnswer:
    query = ballot.query
    points = [
        [total(query, [one_if(query, f"{own} > {rival}") for rival in scores]) for own in scores]
        for scores in ballot.scores
    ]
    mean_points = ballot.mean(points)
    return ballot.decide(mean_points, scores=mean_points)


RULE_WRITERS: dict[str, Callable[[Ballot], SqlAnswer]] = {
    "soft": _mean,
    "mean": _mean,
    "median": _median,
    "majority": _majority,
    "borda": _borda,
    "score": _score,
    "product": _product,
    "min": partial(_extreme, least, 1),
    "max": partial(_extreme, greatest, 0),
    "unanimous": _unanimous,
    "and": lambda ballot: _at_least(ballot, ballot.n_voters),
    "or": lambda ballot: _at_least(ballot, 1),
    "k_of_n": lambda ballot: _at_least(ballot, ballot.vote.k),
}
