"""Which texts hold which terms. This reads no target, so one matrix serves every split."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.runtime.answer import Array
from workbench.runtime.encoders.vocabulary import Vocabulary, read_lengths, text_batches
from workbench.runtime.reading.words import CutTexts, cut_texts, word_family

FEWEST_TEXTS = 3  # different ones that must hold a term; a rarer word may be somebody's name
ROWS_OF_A_STOCK_PHRASE = 10  # a whole text in so many rows is not rare, and nor are its words
MOST_CANDIDATES = 60_000
SAMPLED_CHARACTERS = 5_000_000  # in which the candidates are looked for


class TermMatrix(NamedTuple):
    terms: Array  # of strings; a pair comes after its words
    holds: sparse.csr_array  # texts × terms, true or absent
    word_counts: Array  # of each text


def term_matrix(
    texts: Sequence[str], terms: Sequence[str], check_stop: Callable[[], None]
) -> TermMatrix:
    vocabulary = Vocabulary(terms)
    blocks = []
    word_counts = []
    for batch in text_batches(texts):
        check_stop()
        found = vocabulary.find(batch)
        places = (found.owners.astype(np.int32), found.terms.astype(np.int32))
        marks = np.ones(len(found.terms), dtype=bool)
        blocks.append(sparse.csr_array((marks, places), shape=(len(batch), len(terms))))
        word_counts.append(found.word_counts)
    return TermMatrix(
        terms=np.array(terms, dtype=object),
        holds=sparse.vstack(blocks, format="csr"),
        word_counts=np.concatenate(word_counts),
    )


def candidate_terms(texts: Sequence[str], row_counts: Array) -> list[str]:
    """The commonest terms, by a sample of the texts if they are many."""
    copies = np.where(row_counts >= ROWS_OF_A_STOCK_PHRASE, FEWEST_TEXTS, 1)
    step = 1 + int(read_lengths(texts) @ copies) // SAMPLED_CHARACTERS
    cut = cut_texts(np.repeat(np.array(texts, dtype=object), copies)[::step])
    counts: Counter[str] = Counter()
    for word, count in zip(cut.distinct, np.bincount(cut.codes).tolist(), strict=True):
        counts[word] += count
        if family := word_family(word):
            counts[family] += count
    # Ties keep this order, so no pair is taken without its words.
    counts.update(_recurring_pairs(cut))
    return [term for term, count in counts.most_common(MOST_CANDIDATES) if count >= FEWEST_TEXTS]


def _recurring_pairs(cut: CutTexts) -> dict[str, int]:
    words = cut.distinct
    starts = cut.pair_starts
    keys = cut.codes[starts] * len(words) + cut.codes[starts + 1]
    keys, counts = np.unique(keys, return_counts=True)
    recurs = counts >= FEWEST_TEXTS
    return {
        f"{words[key // len(words)]} {words[key % len(words)]}": count
        for key, count in zip(keys[recurs].tolist(), counts[recurs].tolist(), strict=True)
    }
