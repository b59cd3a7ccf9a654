"""The terms that a text model knows, and finding them in texts.

A term is a word, a word's family, or two neighbouring words with a space between.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..answer import Array
from ..reading.words import MOST_CHARACTERS, CutTexts, cut_texts, word_family

BATCH_CHARACTERS = 2_000_000  # cut at a time, which bounds the memory and the wait for Stop
NO_TERM = -1


class TermsFound(NamedTuple):
    """Each term once for each text that holds it, in order of the texts."""

    owners: Array  # the text's position
    terms: Array  # the term's position
    word_counts: Array  # of each text, with its unknown words


class Vocabulary:
    def __init__(self, terms: Sequence[str]) -> None:
        """The words of each pair must be among the terms."""
        self.terms = terms
        self._positions = {term: position for position, term in enumerate(terms)}
        pairs = [term for term in terms if " " in term]
        firsts = self.positions_of([pair.partition(" ")[0] for pair in pairs])
        seconds = self.positions_of([pair.partition(" ")[2] for pair in pairs])
        self._pair_keys = firsts * len(terms) + seconds
        self._pair_positions = np.append(self.positions_of(pairs), NO_TERM)

    def positions_of(self, terms: Sequence[str]) -> Array:
        return np.array([self._positions.get(term, NO_TERM) for term in terms], dtype=np.int64)

    def terms_by_word(self, cut: CutTexts) -> Array:
        """Three rows: each word's own term, its family, and the pair that it starts."""
        words = self.positions_of(cut.distinct)[cut.codes]
        families = self.positions_of([word_family(word) for word in cut.distinct])[cut.codes]
        starts = cut.pair_starts
        starts = starts[(words[starts] != NO_TERM) & (words[starts + 1] != NO_TERM)]
        keys = words[starts] * len(self.terms) + words[starts + 1]
        pairs = np.full(len(words), NO_TERM)
        # Made anew, since an index fills its table at first use, which threads may not share.
        pairs[starts] = self._pair_positions[pd.Index(self._pair_keys).get_indexer(keys)]
        return np.array([words, families, pairs])

    def find(self, texts: Sequence[str]) -> TermsFound:
        cut = cut_texts(texts)
        terms = self.terms_by_word(cut)
        size = max(1, len(self.terms))
        keys = np.sort((cut.owners * size + terms)[terms != NO_TERM])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        word_counts = np.bincount(cut.owners, minlength=len(texts))
        return TermsFound(owners=keys // size, terms=keys % size, word_counts=word_counts)


def read_lengths(texts: Sequence[str]) -> Array:
    """How many characters of each text are read."""
    return np.minimum([len(text) for text in texts], MOST_CHARACTERS)


def text_batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """There is always at least one."""
    batch_numbers = np.cumsum(read_lengths(texts)) // BATCH_CHARACTERS
    starts = [0, *(np.flatnonzero(np.diff(batch_numbers)) + 1)]
    for start, stop in zip(starts, [*starts[1:], len(texts)]):
        yield texts[start:stop]
