"""Every short condition on some columns, laid out for a search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.model.insight.conditions.bands import Bands, Span
from workbench.model.insight.conditions.condition import joined
from workbench.runtime.answer import Array

# A longer description has to earn its words.
PER_CONDITION = 0.8
PER_SECOND_BOUND = 0.9


class Clause(NamedTuple):
    bands: Bands
    span: Span

    @property
    def members(self) -> Array:
        return self.span.holds(self.bands.codes)

    @property
    def words(self) -> str:
        return self.bands.words(self.span)


def members_of(clauses: Sequence[Clause]) -> Array:
    return np.logical_and.reduce([clause.members for clause in clauses])


def name_of(clauses: Sequence[Clause]) -> str:
    return joined([clause.words for clause in clauses], "and")


class Clauses:
    """Those of several columns, whose bands are laid end to end so that all are summed at once."""

    def __init__(self, columns: Sequence[Bands], sample: Array) -> None:
        sizes = [bands.count for bands in columns]
        offsets = np.cumsum([0, *sizes])
        self.band_count = int(offsets[-1])
        self._codes = np.array([bands.codes[sample] for bands in columns])
        self.flat_codes = np.ascontiguousarray(self._codes.T + offsets[:-1])
        self.clauses = []
        positions = []
        for position, bands in enumerate(columns):
            for span in bands.spans():
                self.clauses.append(Clause(bands, span))
                positions.append(position)
        self.column = np.array(positions)
        starts, stops, negated = np.transpose([clause.span for clause in self.clauses])
        self._starts = starts + offsets[self.column]
        self._stops = stops + offsets[self.column]
        self._negated = negated.astype(bool)
        self._first_stop = sizes[0]
        self.is_two_sided = np.array([bands.is_two_sided(span) for bands, span in self.clauses])
        self.discount = PER_CONDITION * np.where(self.is_two_sided, PER_SECOND_BOUND, 1)

    def holds(self, position: int) -> Array:
        return self.clauses[position].span.holds(self._codes[self.column[position]])

    def sums(self, by_band: Array) -> Array:
        """From a sum for each band, along the last axis, to one for each condition."""
        running = np.zeros((*by_band.shape[:-1], self.band_count + 1))
        np.cumsum(by_band, axis=-1, out=running[..., 1:])
        inside = running[..., self._stops] - running[..., self._starts]
        total = running[..., [self._first_stop]]
        return np.where(self._negated, total - inside, inside)
