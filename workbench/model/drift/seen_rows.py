"""Recognising the rows that a model was trained on, and telling them from coincidences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workbench.evaluation.dataset import ALL_ROWS
from workbench.model.drift.row_hashes import (
    are_in,
    bloom_filter,
    cell_keys,
    false_match_rate,
    with_column,
)
from workbench.model.drift.tails import beta_binomial_tail, binomial_tail
from workbench.model.drift.values import drawn_rows, rounded, steady, table_values
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.nodes.node import require
from workbench.runtime.pipeline import Pipeline
from workbench.runtime.steps.repeats import DropRepeats

FALSE_ALARMS = 0.002
PLAIN_OVERLAP = 0.3  # of a file's rows
REPEAT_MARK = 2**32
ROWS_FOR_TIES = 2_000
# The filter leaves room for the columns' distributions, so that both fit in 1.5 MB.
MOST_BYTES = 1_400_000
BYTES_PER_INPUT = 500
FEWEST_BYTES = 200_000


class Overlap(Enum):
    NONE = auto()  # no row equals a training row
    CHANCE = auto()  # about as many do as among new rows
    UNCLEAR = auto()  # training rows would look no different from new ones
    REAL = auto()


@dataclass(frozen=True, eq=False, kw_only=True)
class Recognition:
    overlap: Overlap
    is_equal: Array  # to a training row
    chance: float  # that a new row is

    @property
    def is_seen(self) -> Array:
        return self.is_equal if self.overlap is Overlap.REAL else np.zeros_like(self.is_equal)


@dataclass(frozen=True, eq=False, kw_only=True)
class SeenRows:
    """Of the rows that the final model was fitted on."""

    bloom: Array
    rows: int
    # By Good and Turing's estimates, the chance that a new row equals:
    repeat_rate: float  # any of them
    single_rate: float  # one that has no twin among them
    checksum: str  # of them all with their targets, in any order

    @classmethod
    def of(cls, problem: Problem) -> SeenRows:
        rows = problem.data.training_rows(ALL_ROWS)
        hashes = _table_hashes(problem, problem.rows[rows])
        repeating = hashes
        if any(isinstance(step, DropRepeats) for step in problem.setup.steps):
            repeating = _table_hashes(problem, np.arange(problem.table.rows))  # new files keep them
        room = max(FEWEST_BYTES, MOST_BYTES - BYTES_PER_INPUT * len(problem.inputs))
        distinct, counts = np.unique(repeating, return_counts=True)
        crowding = _crowding(problem, problem.rows[rows])
        entries = np.append(np.unique(hashes), _as_repeated(distinct[counts > 1]))
        return cls(
            bloom=bloom_filter(entries, room),
            rows=len(rows),
            repeat_rate=max(float(counts[counts > 1].sum() / counts.sum()), crowding),
            single_rate=max(float(counts[counts == 2].sum() / counts.sum()), crowding),
            checksum=_checksum(hashes, problem.data.y[rows]),
        )

    def to_record(self) -> PlainRecord:
        return dict(vars(self))

    @classmethod
    def from_record(cls, record: PlainRecord) -> SeenRows:
        seen = cls(**record)
        bloom = seen.bloom
        require(bloom.dtype == np.uint8 and bloom.ndim == 1 and len(bloom) > 0, "the rows' hashes")
        require(
            seen.rows > 0 and 0 <= seen.single_rate <= seen.repeat_rate <= 1, "the rows' repeats"
        )
        return seen

    def recognise(self, hashes: Array, y: Array | None) -> Recognition:
        """`y` is the file's own target, if it has one."""
        is_equal = are_in(self.bloom, hashes)
        if not is_equal.any():
            overlap = Overlap.NONE
        elif self._has_them_all(hashes, is_equal, y) or self._has_too_many(hashes, is_equal):
            overlap = Overlap.REAL
        elif self._is_beyond_chance(np.ones_like(is_equal), self.repeat_rate):
            overlap = Overlap.CHANCE
        else:
            overlap = Overlap.UNCLEAR
        return Recognition(overlap=overlap, is_equal=is_equal, chance=self.repeat_rate)

    def _has_them_all(self, hashes: Array, is_equal: Array, y: Array | None) -> bool:
        """This tells the training file even where every new row equals a training row."""
        return y is not None and _checksum(hashes[is_equal], y[is_equal]) == self.checksum

    def _has_too_many(self, hashes: Array, is_equal: Array) -> bool:
        """Matches with a row that training had only once are the better evidence.

        The others also abound in a file that merely leans to common kinds of row.
        """
        is_of_single = is_equal & ~are_in(self.bloom, _as_repeated(hashes))
        if self._is_beyond_chance(is_of_single, self.single_rate):
            return True
        return self._is_beyond_chance(is_equal, self.repeat_rate, least_share=PLAIN_OVERLAP)

    def _is_beyond_chance(self, is_match: Array, rate: float, least_share: float = 0) -> bool:
        chance = 1 - (1 - rate) * (1 - false_match_rate(self.bloom))
        # Leaving out the coincidences biases the scores too, so the overlap must be worth it.
        least_share = max(least_share, self.repeat_rate / 2)
        if is_match.mean() <= chance + least_share * (1 - chance):
            return False
        n_rows = len(is_match)
        n_matches = int(is_match.sum())
        n_pairs = self.rows / 2  # repeats come in pairs at least, and so tell their rate less well
        if_known = binomial_tail(n_matches, trials=n_rows, chance=chance)
        if_estimated = beta_binomial_tail(
            n_matches, trials=n_rows, hits=chance * n_pairs, misses=(1 - chance) * n_pairs
        )
        return bool(max(if_known, if_estimated) < FALSE_ALARMS)


def file_hashes(pipeline: Pipeline, values: Mapping[str, Array], X: Array) -> Array:
    hashes = np.zeros(len(X), dtype=np.uint64)
    for encoder in pipeline.inputs:
        hashes = with_column(hashes, cell_keys(steady(encoder, values[encoder.name])))
    if pipeline.exposure is not None:
        hashes = with_column(hashes, cell_keys(rounded(X[:, -1])))
    return hashes


def _table_columns(problem: Problem, table_rows: Array) -> Iterator[Array]:
    for encoder in problem.inputs:
        yield cell_keys(table_values(problem, encoder, table_rows))
    if problem.exposure is not None:
        yield cell_keys(rounded(problem.exposure.values[table_rows]))


def _table_hashes(problem: Problem, table_rows: Array) -> Array:
    hashes = np.zeros(len(table_rows), dtype=np.uint64)
    for keys in _table_columns(problem, table_rows):
        hashes = with_column(hashes, keys)
    return hashes


def _as_repeated(hashes: Array) -> Array:
    """A second entry in the filter, for the rows that training had more than once."""
    return with_column(hashes, np.array(REPEAT_MARK, dtype=np.uint64))


def _crowding(problem: Problem, table_rows: Array) -> float:
    """The training rows that a new one would equal, were the columns independent. At most 1.

    A table with one row for each combination has no repeats, yet every new row equals one of its.
    """
    sample = table_rows[drawn_rows(len(table_rows), ROWS_FOR_TIES)]
    n_pairs = max(1, len(sample) * (len(sample) - 1))
    expected = float(len(table_rows))
    for keys in _table_columns(problem, sample):
        counts = np.unique(keys, return_counts=True)[1]
        if counts.min() > 1:  # so the sample shows all the values that there are
            expected *= float(counts @ counts) / len(sample) ** 2
        else:
            expected *= float(counts @ (counts - 1)) / n_pairs
        if not expected:
            break
    return min(1.0, expected)


def _checksum(hashes: Array, y: Array) -> str:
    return f"{int(with_column(hashes, cell_keys(rounded(y))).sum()):016x}"
