"""Drift in free text: in its length, and in how many of its words were common in training."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from dataclasses import dataclass

import numpy as np

from workbench.model.drift.findings import DriftFinding, finding_of
from workbench.model.drift.gaps import gap_bands, gap_difference, gap_shares
from workbench.model.drift.shares import Judge, show_share
from workbench.model.drift.spread import Spread, median_of
from workbench.model.drift.values import drawn_rows, rounded
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.figures import show_number
from workbench.runtime.nodes.node import require

MOST_TEXTS = 3_000
MOST_CHARACTERS = 2_000
COMMON_WORDS = 300
WORD = re.compile(r"\w+")


@dataclass(frozen=True, kw_only=True)
class TextProfile:
    rows: int
    lengths: Spread  # in characters, since not every language spaces its words
    common_words: list[int]  # as checksums
    familiarity: Spread  # of each text, the share of its words that are common

    @classmethod
    def of(cls, texts: Array) -> TextProfile:
        texts = texts[drawn_rows(len(texts), MOST_TEXTS)]
        filled = texts[texts != ""]
        # Words are chosen on one half and counted on the other, to which they are as to new texts.
        chosen_on, counted_on = np.array_split(np.random.default_rng(0).permutation(filled), 2)
        counts = Counter(word for text in chosen_on for word in sorted(set(_words(text))))
        commonest = counts.most_common(COMMON_WORDS)
        common = sorted(word for word, count in commonest if count > 1)
        return cls(
            rows=len(texts),
            lengths=Spread.of(_lengths(filled)),
            common_words=common,
            familiarity=Spread.of(_familiarity(counted_on, common)),
        )

    @classmethod
    def from_record(cls, record: PlainRecord) -> TextProfile:
        profile = cls(
            rows=record["rows"],
            lengths=Spread(**record["lengths"]),
            common_words=record["common_words"],
            familiarity=Spread(**record["familiarity"]),
        )
        require(profile.rows >= max(1, profile.lengths.rows), "a text's rows")
        require(all(isinstance(word, int) for word in profile.common_words), "a text's words")
        return profile

    def compare(self, encoder: Encoder, texts: Array, judge: Judge) -> DriftFinding:
        texts = texts[drawn_rows(len(texts), MOST_TEXTS)]
        filled = texts[texts != ""]
        gaps_before = self.rows - self.lengths.rows
        gaps = gap_shares(texts == "", gaps_before=gaps_before, rows_before=self.rows)
        lengths = _lengths(filled)
        length = self.lengths.difference(lengths, judge, _show_length)
        familiarity = _familiarity(filled, self.common_words)
        wording = self._wording_difference(familiarity, judge)
        if length:
            length = f"has a length that {length}"
        differences = [wording, length, gap_difference(gaps, judge)]
        if wording:
            bands = self.familiarity.bands(
                familiarity, show_share, all_before=self.familiarity.rows, all_after=len(filled)
            )
            return finding_of(encoder.name, differences, bands.copy, measure="Familiar words")
        bands = self.lengths.bands(lengths, show_number, all_before=self.rows, all_after=len(texts))
        bands += gap_bands(gaps)
        return finding_of(encoder.name, differences, bands.copy, measure="Characters")

    def _wording_difference(self, familiarity: Array, judge: Judge) -> str:
        """More familiar words are no harm, and are what the training file itself would show."""
        before = self.familiarity.median
        after = median_of(familiarity)
        if after >= before or not self.familiarity.difference(familiarity, judge, show_share):
            return ""
        return (
            f"uses other words: in a typical text {show_share(after)} are ones that were common "
            f"in training, against {show_share(before)} before"
        )


def _lengths(texts: Array) -> Array:
    return np.sort([float(len(" ".join(text.split()))) for text in texts])


def _show_length(length: float) -> str:
    return f"{show_number(length)} characters"


def _words(text: str) -> list[int]:
    return [zlib.crc32(word.encode()) for word in WORD.findall(text[:MOST_CHARACTERS].casefold())]


def _familiarity(texts: Array, common_words: list[int]) -> Array:
    common = set(common_words)
    shares = [
        sum(word in common for word in words) / max(len(words), 1) for words in map(_words, texts)
    ]
    return rounded(np.sort(shares))
