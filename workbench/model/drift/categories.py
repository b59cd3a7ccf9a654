"""Drift in a column of categories, few or many."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.model.drift.findings import Band, DriftFinding, finding_of
from workbench.model.drift.gaps import gap_bands, gap_difference, gap_shares
from workbench.model.drift.shares import Judge, Shares, show_share
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.encoders.category import UNSEEN_LEVEL, CategoryEncoder
from workbench.runtime.errors import listed
from workbench.runtime.nodes.node import require
from workbench.runtime.reading.levels import NO_LEVEL

MOST_COMPARED = 30
MOST_DRAWN = 8
LEAST_MOVED = 0.1  # the share of rows that would have to change category


@dataclass(frozen=True, kw_only=True)
class CategoryProfile:
    rows: int
    gaps: int
    counts: list[int]  # of the encoder's first levels, which are the commonest
    # Rows whose category no other row, or group, has. So many would be new by chance (Good-Turing).
    lone_rows: int

    @classmethod
    def of(cls, positions: Array, groups: Array | None, *, most_levels: int) -> CategoryProfile:
        is_known = positions >= 0
        known = positions[is_known]
        counts = np.bincount(known)
        is_lone = counts == 1
        if groups is not None:
            one_group = np.zeros(len(counts), dtype=groups.dtype)
            one_group[known] = groups[is_known]
            elsewhere = known[groups[is_known] != one_group[known]]
            is_lone = np.bincount(elsewhere, minlength=len(counts)) == 0
        return cls(
            rows=len(positions),
            gaps=len(positions) - len(known),
            counts=np.pad(counts, (0, most_levels))[:most_levels].tolist(),
            lone_rows=int(counts[is_lone].sum()),
        )

    @classmethod
    def from_record(cls, record: PlainRecord) -> CategoryProfile:
        profile = cls(**record)
        filled = profile.rows - profile.gaps
        least = min(profile.gaps, profile.lone_rows, *profile.counts)
        require(profile.rows > 0 and least >= 0, "a category's rows")
        require(max(sum(profile.counts), profile.lone_rows) <= filled, "a category's counts")
        return profile

    def compare(self, encoder: CategoryEncoder, positions: Array, judge: Judge) -> DriftFinding:
        gaps = gap_shares(positions == NO_LEVEL, gaps_before=self.gaps, rows_before=self.rows)
        before = np.array(self.counts, dtype=int)
        after = np.bincount(positions[positions >= 0], minlength=len(before))[: len(before)]
        # Chosen by both sides together, since training's commonest are partly so by luck.
        chosen = np.argsort(-(before + after), kind="stable")[:MOST_COMPARED]
        names = [encoder.levels[position] for position in chosen]
        rows = {"rows_before": self.rows, "rows_after": len(positions)}
        shares = Shares.of_counts(before[chosen], after[chosen], **rows)
        n_new = (positions == UNSEEN_LEVEL).sum() + after[before == 0].sum()
        new = Shares.of_counts(np.array(self.lone_rows), n_new, **rows)

        difference = _novelty(new, judge)
        blanks = gap_difference(gaps, judge)
        if not difference and not blanks:  # either takes rows from every category
            difference = _mix_difference(shares, names, judge)
        unknown = np.count_nonzero(positions == UNSEEN_LEVEL) / len(positions)
        find_bands = partial(_bands, shares, names, gaps=gaps, unknown=unknown)
        return finding_of(encoder.name, [difference, blanks], find_bands)


def _novelty(new: Shares, judge: Judge) -> str:
    if new.after[0] <= new.before[0] or judge.clearest(new) is None:
        return ""
    return (
        f"has a category not seen in training in {show_share(new.after[0])} of rows, "
        f"where {show_share(new.before[0])} would be usual"
    )


def _mix_difference(shares: Shares, names: list[str], judge: Judge) -> str:
    clearest = judge.clearest(shares)
    if clearest is not None:
        return f"is {listed([names[clearest]])} in {shares.in_words(clearest)}"
    if shares.steps.sum() / 2 < LEAST_MOVED:
        return ""
    real_steps = np.where(judge.are_real(shares), shares.steps, 0)
    if real_steps.sum() / 2 < LEAST_MOVED:
        return ""
    largest = int(real_steps.argmax())
    name = listed([names[largest]])
    return f"has another mix of categories: it is {name} in {shares.in_words(largest)}"


def _bands(shares: Shares, names: list[str], *, gaps: Shares, unknown: float) -> list[Band]:
    """The categories that changed most, the commonest first."""
    drawn = np.sort(np.argsort(-shares.steps, kind="stable")[:MOST_DRAWN])
    bands = [Band(names[at], before=shares.before[at], after=shares.after[at]) for at in drawn]
    others = Band(
        "(others)",
        before=1 - gaps.before[0] - shares.before[drawn].sum(),
        after=1 - gaps.after[0] - unknown - shares.after[drawn].sum(),
    )
    bands += [others, Band("(new)", before=0, after=unknown)]
    filled = [band for band in bands if not np.isclose(band.before + band.after, 0)]
    return filled + gap_bands(gaps)
