"""The voting rules. A new rule is one function and one entry in RULES."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Optional

import numpy as np

from .answer import ABSTAIN, TIE, Answer, Array, softmax
from .array_types import FLOAT_DTYPES, ArrayOf

MemberWeights = Annotated[np.ndarray, ArrayOf(FLOAT_DTYPES, dimensions=(1, 2))]


@dataclass(frozen=True, eq=False)
class Vote:
    """A rule, and all that it needs besides the members' answers."""

    rule: str  # a key of RULES
    weights: MemberWeights  # per member, or members × classes
    n_classes: int  # 0 for numbers
    positive: Optional[int] = None  # for the two-class rules: the position of the positive class
    k: Optional[int] = None  # for the two-class rules: the votes that "k_of_n" needs
    fallback: bool = False  # whether "unanimous" gives the majority's answer instead of none


class Ballot:
    """Members' answers as members × classes × rows, the order in which numpy sums fastest."""

    def __init__(self, vote: Vote, answers: Sequence[Answer], present: Array | None) -> None:
        self.vote, self.answers = vote, answers
        self.values = np.array([answer.values.T for answer in answers], order="C")
        members, classes, rows = self.values.shape
        self.has_classes = answers[0].labels is not None
        self.labels = np.array([answer.predictions for answer in answers])
        weights = np.asarray(vote.weights, dtype=float).reshape(members, -1)
        self.voting = np.broadcast_to(weights.any(axis=1, keepdims=True), (members, rows))
        if present is not None:
            self.voting = self.voting & present
        if self.has_classes:
            self.voting = self.voting & (self.labels != ABSTAIN)
        self.weights = (
            np.broadcast_to(weights, (members, classes))[:, :, None] * self.voting[:, None, :]
        )

    def mean(self, of: Array) -> Array:
        total = self.weights.sum(axis=0).mean(axis=0)
        return np.einsum("mkn,mkn->kn", self.weights, of) / np.where(total > 0, total, 1)

    def scores(self) -> Array:
        return np.array(
            [(a.values if a.scores is None else a.scores).T for a in self.answers], order="C"
        )

    def votes(self) -> Array:
        return (self.labels[:, None, :] == np.arange(self.values.shape[1])[:, None]) & self.voting[
            :, None, :
        ]

    def decide(self, support: Array, scores: Array | None = None) -> Answer:
        """Normalise each class's support. A tie goes to the higher mean probability, then to the first class."""
        if not self.has_classes:
            return Answer(support.T)
        total = support.sum(axis=0)
        shares = np.where(total > 0, support / np.where(total > 0, total, 1), 1 / len(support))
        leading = shares >= shares.max(axis=0) - TIE
        tied = np.flatnonzero(leading.sum(axis=0) > 1)
        second = np.where(
            leading[:, tied], (self.weights[:, :, tied] * self.values[:, :, tied]).sum(axis=0), -1
        )
        leading[:, tied] = second >= second.max(axis=0) * (1 - TIE)
        labels = np.where(self.voting.any(axis=0), leading.argmax(axis=0), ABSTAIN).astype(np.int32)
        return Answer(shares.T, labels, None if scores is None else scores.T)


def weighted_median(values: Array, weights: Array) -> Array:
    """Along the first axis. Where the weight divides exactly in half, the mean of the two middle values."""
    order = np.argsort(values, axis=0)
    ordered = np.take_along_axis(values, order, axis=0)
    running = np.take_along_axis(weights, order, axis=0).cumsum(axis=0)
    half = running[-1] / 2
    middles = [
        (running >= half * (1 - TIE)).argmax(axis=0),
        (running > half * (1 + TIE)).argmax(axis=0),
    ]
    return np.take_along_axis(ordered, np.array(middles), axis=0).mean(axis=0)


def count_voters(weights: Array) -> int:
    """A member whose weights are all 0 is switched off."""
    return int(np.reshape(weights, (len(weights), -1)).any(axis=1).sum())


def majority_of(weights: Array) -> int:
    return count_voters(weights) // 2 + 1


def borda_points(scores: Array) -> Array:
    """For members × classes × rows: how many classes each class strictly beats."""
    points = np.zeros(scores.shape)
    for rival in range(scores.shape[1]):
        points += scores > scores[:, rival : rival + 1]
    return points


def _mean(ballot: Ballot) -> Answer:
    return ballot.decide(ballot.mean(ballot.values))


def _median(ballot: Ballot) -> Answer:
    return ballot.decide(weighted_median(ballot.values, ballot.weights))


def _min(ballot: Ballot) -> Answer:
    return ballot.decide(np.where(ballot.voting[:, None, :], ballot.values, 1).min(axis=0))


def _max(ballot: Ballot) -> Answer:
    return ballot.decide(np.where(ballot.voting[:, None, :], ballot.values, 0).max(axis=0))


def _product(ballot: Ballot) -> Answer:
    # In logarithms, so that hundreds of members do not underflow. Weights act as powers with mean 1.
    logs = ballot.mean(np.log(np.maximum(ballot.values, 1e-300))) * ballot.voting.sum(axis=0)
    return ballot.decide(softmax(logs.T).T)


def _majority(ballot: Ballot) -> Answer:
    return ballot.decide(ballot.mean(ballot.votes()))


def _unanimous(ballot: Ballot) -> Answer:
    majority = _majority(ballot)
    if ballot.vote.fallback:
        return majority
    agreed = ballot.votes().any(axis=0).sum(axis=0) == 1
    return Answer(majority.values, np.where(agreed, majority.predictions, ABSTAIN).astype(np.int32))


def _at_least(ballot: Ballot, needed: Array | int) -> Answer:
    votes, positive = ballot.votes().sum(axis=0), ballot.vote.positive
    assert positive is not None
    labels = np.where(votes[positive] >= needed, positive, 1 - positive)
    return Answer(
        ballot.decide(votes).values, np.where(votes.any(axis=0), labels, ABSTAIN).astype(np.int32)
    )


def _and(ballot: Ballot) -> Answer:
    return _at_least(ballot, ballot.voting.sum(axis=0))


def _or(ballot: Ballot) -> Answer:
    return _at_least(ballot, 1)


def _k_of_n(ballot: Ballot) -> Answer:
    assert ballot.vote.k is not None
    return _at_least(ballot, ballot.vote.k)


def _score(ballot: Ballot) -> Answer:
    mean = ballot.mean(ballot.scores())
    return ballot.decide(softmax(mean.T).T, mean)


def _borda(ballot: Ballot) -> Answer:
    mean = ballot.mean(borda_points(ballot.scores()))
    return ballot.decide(mean, mean)


class Rule(NamedTuple):
    title: str
    help: str
    applies_to: str  # "numbers", "classes", "two classes" or "both"
    reads: str  # "values", "labels" or "scores"
    weighted: bool  # if not, a weight only says whether the member takes part
    apply: Callable[[Ballot], Answer]

    def suits(self, n_classes: int) -> bool:
        """`n_classes` is 0 for numbers."""
        kinds = {
            "numbers": n_classes == 0,
            "classes": n_classes > 0,
            "two classes": n_classes == 2,
            "both": True,
        }
        return kinds[self.applies_to]


RULES = {
    "soft": Rule(
        "Soft (probabilities)",
        "Averages the members' probabilities; the largest wins.",
        "classes",
        "values",
        True,
        _mean,
    ),
    "mean": Rule("Mean", "Averages the members' numbers.", "numbers", "values", True, _mean),
    "median": Rule(
        "Median",
        "Takes the middle answer, so one wild member cannot move it.",
        "both",
        "values",
        True,
        _median,
    ),
    "majority": Rule(
        "Majority",
        "Each member names one class; the most votes win.",
        "classes",
        "labels",
        True,
        _majority,
    ),
    "borda": Rule(
        "Borda count",
        "Each member gives a class one point for every class it ranks lower.",
        "classes",
        "scores",
        True,
        _borda,
    ),
    "score": Rule(
        "Average raw score",
        "Averages raw decision scores. Sound only within one kind of model.",
        "classes",
        "scores",
        True,
        _score,
    ),
    "product": Rule(
        "Product",
        "Multiplies the probabilities, so any member can veto a class.",
        "classes",
        "values",
        True,
        _product,
    ),
    "min": Rule(
        "Minimum",
        "Judges each class by its most doubtful member.",
        "classes",
        "values",
        False,
        _min,
    ),
    "max": Rule(
        "Maximum",
        "Judges each class by its most confident member.",
        "classes",
        "values",
        False,
        _max,
    ),
    "unanimous": Rule(
        "Unanimous", "Answers only when all members agree.", "classes", "labels", True, _unanimous
    ),
    "and": Rule(
        "All say so (AND)",
        "Gives the positive class only when every member does.",
        "two classes",
        "labels",
        False,
        _and,
    ),
    "or": Rule(
        "Any says so (OR)",
        "Gives the positive class when any member does.",
        "two classes",
        "labels",
        False,
        _or,
    ),
    "k_of_n": Rule(
        "At least K say so",
        "Gives the positive class when at least K members do.",
        "two classes",
        "labels",
        False,
        _k_of_n,
    ),
}


def apply_rule(vote: Vote, answers: Sequence[Answer], present: Array | None = None) -> Answer:
    """Combine by `vote`. `present` (members × rows) silences members on some rows, as out-of-bag scores need."""
    return RULES[vote.rule].apply(Ballot(vote, answers, present))
