"""The arithmetic of each voting rule for one row, written out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.runtime.answer import TIE, Array
from workbench.runtime.figures import show_decimals, show_number
from workbench.runtime.rules import Ballot, borda_points, weighted_median

Show = Callable[[float], str]

TIE_NOTE = "a tie, settled by the mean probability"


class Sum(NamedTuple):
    steps: str
    result: str


class Written(NamedTuple):
    brief: str  # only the totals
    full: str

    @classmethod
    def plainly(cls, words: str) -> Written:
        return cls(brief=words, full=words)

    def noting(self, note: str) -> Written:
        return Written(brief=f"{self.brief}; {note}", full=f"{self.full};  {note}")


def _chance(value: float) -> str:
    """A tiny one keeps a digit, since it decides a product or a minimum."""
    return show_number(value, 1) if 0 < value < 0.005 else show_decimals(value, 2)


def _short(value: float) -> str:
    return show_number(value, 3)


class Working:
    """Of a ballot with one row. `classes` are those to write out, the leading one first."""

    def __init__(self, ballot: Ballot, names: Sequence[str], classes: Sequence[int]) -> None:
        self._ballot = ballot
        self._names = names
        self._classes = classes
        self._is_voting = ballot.is_voting[:, 0]
        self._values = self._of_voters(ballot.values)
        self._votes = self._of_voters(ballot.votes())
        weights = self._of_voters(ballot.weights)
        self._shares = weights / (weights.sum(axis=0).mean() or 1)
        self._are_equal = not weights.size or np.ptp(weights) == 0
        self._show: Show = _chance if ballot.has_classes else show_number

    def written(self) -> Written:
        if not self._is_voting.any():
            return Written.plainly("no member answers")
        by_rule = {
            "soft": self._mean,
            "mean": self._mean,
            "median": self._median,
            "majority": self._majority,
            "borda": self._borda,
            "score": self._score,
            "product": self._product,
            "min": self._min,
            "max": self._max,
            "unanimous": self._unanimous,
            "and": self._count,
            "or": self._count,
            "k_of_n": self._count,
        }
        return by_rule[self._ballot.vote.rule]()

    def _of_voters(self, array: Array) -> Array:
        """Voting members × classes."""
        return array[self._is_voting, :, 0]

    def _by_class(self, write: Callable[[int], Sum], *, mirrored: bool = False) -> Written:
        """`mirrored` says that of two classes, the one's figure gives the other's."""
        if not self._ballot.has_classes:
            steps, result = write(0)
            return Written(brief=result, full=f"{steps} {result}")
        classes = self._classes[:1] if mirrored and len(self._names) == 2 else self._classes
        sums = {self._names[position]: write(position) for position in classes}
        return Written(
            brief=", ".join(f"{name} {one.result}" for name, one in sums.items()),
            full=";  ".join(f"{name}: {one.steps} {one.result}" for name, one in sums.items()),
        )

    def _weighted_sum(self, terms: Array, position: int, show: Show) -> Sum:
        shares = self._shares[:, position]
        values = terms[:, position]
        if self._are_equal:
            steps = f"({' + '.join(map(show, values))}) ÷ {len(values)}"
        else:
            pairs = zip(shares, values, strict=True)
            steps = " + ".join(f"{share:.2f}×{show(value)}" for share, value in pairs)
        return Sum(f"{steps} =", show(shares @ values))

    def _tally(self, points: Array) -> Written:
        """Whole points are added up; weighted ones are shares of the say."""

        def write(position: int) -> Sum:
            if not self._are_equal:
                return self._weighted_sum(points, position, _short)
            own = points[:, position]
            return Sum(f"{' + '.join(map(_short, own))} =", _short(own.sum()))

        written = self._by_class(write)
        totals = np.sort((self._shares * points).sum(axis=0))
        return written.noting(TIE_NOTE) if totals[-1] - totals[-2] <= TIE else written

    def _listing(self, word: str, results: Array, *, mirrored: bool = False) -> Written:
        def write(position: int) -> Sum:
            listed = " | ".join(map(self._show, np.sort(self._values[:, position])))
            return Sum(f"{word} of {listed} is", self._show(results[position]))

        return self._by_class(write, mirrored=mirrored)

    @property
    def _weights_suit_all_classes(self) -> bool:
        return not np.ptp(self._shares, axis=1).any()

    def _mean(self) -> Written:
        write = partial(self._weighted_sum, self._values, show=self._show)
        return self._by_class(write, mirrored=self._weights_suit_all_classes)

    def _median(self) -> Written:
        word = "middle" if self._are_equal else "middle by weight"
        middles = weighted_median(self._values, self._shares)
        return self._listing(word, middles, mirrored=self._weights_suit_all_classes)

    def _min(self) -> Written:
        return self._listing("least", self._values.min(axis=0))

    def _max(self) -> Written:
        return self._listing("most", self._values.max(axis=0))

    def _majority(self) -> Written:
        return self._tally(self._votes.astype(float))

    def _borda(self) -> Written:
        return self._tally(self._of_voters(borda_points(self._ballot.scores())))

    def _score(self) -> Written:
        scores = self._of_voters(self._ballot.scores())
        show = partial(show_decimals, decimals=2)
        return self._by_class(partial(self._weighted_sum, scores, show=show))

    def _product(self) -> Written:
        powers = self._shares * len(self._shares)

        def write(position: int) -> Sum:
            factors = [_chance(value) for value in self._values[:, position]]
            if not self._are_equal:
                pairs = zip(factors, powers[:, position], strict=True)
                factors = [f"{factor}^{_short(power)}" for factor, power in pairs]
            product = np.prod(self._values[:, position] ** powers[:, position])
            return Sum(f"{' × '.join(factors)} =", show_number(product, 2))

        return self._by_class(write)

    def _unanimous(self) -> Written:
        named = np.flatnonzero(self._votes.any(axis=0))
        if len(named) == 1:
            return Written.plainly(f"all {len(self._votes)} say {self._names[named[0]]}")
        differing = Written.plainly("they differ")
        return differing.noting("the majority decides") if self._ballot.vote.fallback else differing

    def _count(self) -> Written:
        vote = self._ballot.vote
        assert vote.positive is not None
        voters = len(self._votes)
        needed = {"and": voters, "or": 1, "k_of_n": vote.k}[vote.rule]
        count = self._votes[:, vote.positive].sum()
        name = self._names[vote.positive]
        return Written.plainly(f"{name} has {count} of {voters} votes, and needs {needed}")
