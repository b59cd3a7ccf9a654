"""The voting rules. A new rule is one function and one entry in RULES."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, Optional

import numpy as np

from .answer import ABSTAIN, TIE, Answer, Array, softmax
from .array_types import FLOAT_DTYPES, ArrayOf

LEAST_PROBABILITY = 1e-300  # keeps a logarithm finite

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
    """Members' answers, laid out for a rule.

    `values` and `weights` are members × classes × rows, the order in which numpy sums fastest.
    `labels` and `is_voting` are members × rows. Where a member does not vote, its weight is 0.
    """

    def __init__(self, vote: Vote, answers: Sequence[Answer], present: Array | None) -> None:
        self.vote = vote
        self.answers = answers
        self.has_classes = answers[0].labels is not None
        self.values = np.array([answer.values.T for answer in answers], order="C")
        self.labels = np.array([answer.predictions for answer in answers])
        n_members, n_classes, n_rows = self.values.shape

        weights = np.asarray(vote.weights, dtype=float).reshape(n_members, -1)
        has_weight = weights.any(axis=1, keepdims=True)
        self.is_voting = np.broadcast_to(has_weight, (n_members, n_rows))
        if present is not None:
            self.is_voting = self.is_voting & present
        if self.has_classes:
            self.is_voting = self.is_voting & (self.labels != ABSTAIN)
        by_class = np.broadcast_to(weights, (n_members, n_classes))
        self.weights = by_class[:, :, None] * self.is_voting[:, None, :]

    def mean(self, of: Array) -> Array:
        """The weighted mean over the members, of an array that is shaped like `values`."""
        total_weight = self.weights.sum(axis=0).mean(axis=0)
        weighted_sum = np.einsum("mkn,mkn->kn", self.weights, of)
        return weighted_sum / np.where(total_weight > 0, total_weight, 1)

    def scores(self) -> Array:
        """Shaped like `values`. A member without raw scores gives its probabilities."""
        scores = [
            answer.values if answer.scores is None else answer.scores for answer in self.answers
        ]
        return np.array([member_scores.T for member_scores in scores], order="C")

    def votes(self) -> Array:
        """Shaped like `values`: whether the member votes for the class."""
        classes = np.arange(self.values.shape[1])[:, None]
        return (self.labels[:, None, :] == classes) & self.is_voting[:, None, :]

    def decide(self, support: Array, scores: Array | None = None) -> Answer:
        """The answer, given each class's support (classes × rows). For numbers, that is itself."""
        if not self.has_classes:
            return Answer(support.T)
        total = support.sum(axis=0)
        divisor = np.where(total > 0, total, 1)
        shares = np.where(total > 0, support / divisor, 1 / len(support))
        labels = np.where(self.is_voting.any(axis=0), self._winners(shares), ABSTAIN)
        return Answer(
            values=shares.T,
            labels=labels.astype(np.int32),
            scores=None if scores is None else scores.T,
        )

    def _winners(self, shares: Array) -> Array:
        """A tie goes to the higher mean probability, then to the first class."""
        is_leading = shares >= shares.max(axis=0) - TIE
        tied = np.flatnonzero(is_leading.sum(axis=0) > 1)
        probability = (self.weights[:, :, tied] * self.values[:, :, tied]).sum(axis=0)
        of_leaders = np.where(is_leading[:, tied], probability, -1)
        is_leading[:, tied] = of_leaders >= of_leaders.max(axis=0) * (1 - TIE)
        return is_leading.argmax(axis=0)


def weighted_median(values: Array, weights: Array) -> Array:
    """Along the first axis. Where the weight divides exactly in half, the mean of two values."""
    order = np.argsort(values, axis=0)
    ordered = np.take_along_axis(values, order, axis=0)
    running_weight = np.take_along_axis(weights, order, axis=0).cumsum(axis=0)
    half = running_weight[-1] / 2
    lower = (running_weight >= half * (1 - TIE)).argmax(axis=0)
    upper = (running_weight > half * (1 + TIE)).argmax(axis=0)
    return np.take_along_axis(ordered, np.array([lower, upper]), axis=0).mean(axis=0)


def count_voters(weights: Array) -> int:
    """A member whose weights are all 0 is switched off."""
    by_member = np.reshape(weights, (len(weights), -1))
    return int(by_member.any(axis=1).sum())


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
    values = np.where(ballot.is_voting[:, None, :], ballot.values, 1)
    return ballot.decide(values.min(axis=0))


def _max(ballot: Ballot) -> Answer:
    values = np.where(ballot.is_voting[:, None, :], ballot.values, 0)
    return ballot.decide(values.max(axis=0))


def _product(ballot: Ballot) -> Answer:
    """Weights act as powers with mean 1."""
    # In logarithms, so that hundreds of members do not underflow.
    logs = np.log(np.maximum(ballot.values, LEAST_PROBABILITY))
    log_product = ballot.mean(logs) * ballot.is_voting.sum(axis=0)
    return ballot.decide(softmax(log_product.T).T)


def _majority(ballot: Ballot) -> Answer:
    return ballot.decide(ballot.mean(ballot.votes()))


def _unanimous(ballot: Ballot) -> Answer:
    majority = _majority(ballot)
    if ballot.vote.fallback:
        return majority
    classes_named = ballot.votes().any(axis=0).sum(axis=0)
    labels = np.where(classes_named == 1, majority.predictions, ABSTAIN)
    return Answer(values=majority.values, labels=labels.astype(np.int32))


def _at_least(ballot: Ballot, needed: Array | int) -> Answer:
    positive = ballot.vote.positive
    assert positive is not None
    votes = ballot.votes().sum(axis=0)
    labels = np.where(votes[positive] >= needed, positive, 1 - positive)
    labels = np.where(votes.any(axis=0), labels, ABSTAIN)
    return Answer(values=ballot.decide(votes).values, labels=labels.astype(np.int32))


def _and(ballot: Ballot) -> Answer:
    return _at_least(ballot, needed=ballot.is_voting.sum(axis=0))


def _or(ballot: Ballot) -> Answer:
    return _at_least(ballot, needed=1)


def _k_of_n(ballot: Ballot) -> Answer:
    assert ballot.vote.k is not None
    return _at_least(ballot, needed=ballot.vote.k)


def _score(ballot: Ballot) -> Answer:
    mean_score = ballot.mean(ballot.scores())
    return ballot.decide(softmax(mean_score.T).T, scores=mean_score)


def _borda(ballot: Ballot) -> Answer:
    mean_points = ballot.mean(borda_points(ballot.scores()))
    return ballot.decide(mean_points, scores=mean_points)


class Rule(NamedTuple):
    title: str
    help: str
    applies_to: Literal["numbers", "classes", "two classes", "both"]
    reads: Literal["values", "labels", "scores"]  # the part of the members' answers that decides
    weighted: bool  # if not, a weight only says whether the member takes part
    apply: Callable[[Ballot], Answer]

    def suits(self, n_classes: int) -> bool:
        """`n_classes` is 0 for numbers."""
        by_target = {
            "numbers": n_classes == 0,
            "classes": n_classes > 0,
            "two classes": n_classes == 2,
            "both": True,
        }
        return by_target[self.applies_to]


RULES = {
    "soft": Rule(
        title="Soft (probabilities)",
        help="Averages the members' probabilities; the largest wins.",
        applies_to="classes",
        reads="values",
        weighted=True,
        apply=_mean,
    ),
    "mean": Rule(
        title="Mean",
        help="Averages the members' numbers.",
        applies_to="numbers",
        reads="values",
        weighted=True,
        apply=_mean,
    ),
    "median": Rule(
        title="Median",
        help="Takes the middle answer, so one wild member cannot move it.",
        applies_to="both",
        reads="values",
        weighted=True,
        apply=_median,
    ),
    "majority": Rule(
        title="Majority",
        help="Each member names one class; the most votes win.",
        applies_to="classes",
        reads="labels",
        weighted=True,
        apply=_majority,
    ),
    "borda": Rule(
        title="Borda count",
        help="Each member gives a class one point for every class it ranks lower.",
        applies_to="classes",
        reads="scores",
        weighted=True,
        apply=_borda,
    ),
    "score": Rule(
        title="Average raw score",
        help="Averages raw decision scores. Sound only within one kind of model.",
        applies_to="classes",
        reads="scores",
        weighted=True,
        apply=_score,
    ),
    "product": Rule(
        title="Product",
        help="Multiplies the probabilities, so any member can veto a class.",
        applies_to="classes",
        reads="values",
        weighted=True,
        apply=_product,
    ),
    "min": Rule(
        title="Minimum",
        help="Judges each class by its most doubtful member.",
        applies_to="classes",
        reads="values",
        weighted=False,
        apply=_min,
    ),
    "max": Rule(
        title="Maximum",
        help="Judges each class by its most confident member.",
        applies_to="classes",
        reads="values",
        weighted=False,
        apply=_max,
    ),
    "unanimous": Rule(
        title="Unanimous",
        help="Answers only when all members agree.",
        applies_to="classes",
        reads="labels",
        weighted=True,
        apply=_unanimous,
    ),
    "and": Rule(
        title="All say so (AND)",
        help="Gives the positive class only when every member does.",
        applies_to="two classes",
        reads="labels",
        weighted=False,
        apply=_and,
    ),
    "or": Rule(
        title="Any says so (OR)",
        help="Gives the positive class when any member does.",
        applies_to="two classes",
        reads="labels",
        weighted=False,
        apply=_or,
    ),
    "k_of_n": Rule(
        title="At least K say so",
        help="Gives the positive class when at least K members do.",
        applies_to="two classes",
        reads="labels",
        weighted=False,
        apply=_k_of_n,
    ),
}


def apply_rule(vote: Vote, answers: Sequence[Answer], present: Array | None = None) -> Answer:
    """`present` (members × rows) silences members on some rows, as out-of-bag scores need."""
    return RULES[vote.rule].apply(Ballot(vote, answers, present))
