"""One row's text, with what each of its words adds to the score."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from workbench.model.insight.explain.words import WordScore, text_encoders
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.encoders.text import TextEncoder, term_share
from workbench.runtime.encoders.vocabulary import NO_TERM
from workbench.runtime.reading.words import MOST_CHARACTERS, WORD_PATTERN, cut_texts, words_in

TINT_POWER = 0.7  # so that one strong word does not leave the others blank
WORDS_AND_THE_REST = re.compile(f"({WORD_PATTERN.pattern})")


class Piece(NamedTuple):
    text: str  # as the user wrote it
    weight: float  # these sum to the text's score
    strength: float  # from -1 to 1, for its colour


class WeighedText(NamedTuple):
    pieces: list[Piece]  # end to end, they are as much of the text as is read
    is_cut_short: bool


def weigh_text(run: Run, column: str, outcome: WordScore, row: int) -> WeighedText:
    """`row` is a table row."""
    encoder = text_encoders(run)[column]
    text = run.problem.prepared_table.column(column).text(row)
    texts = _pieces_of(text[:MOST_CHARACTERS])
    owners = np.repeat(np.arange(len(texts)), [len(words_in(piece)) for piece in texts])
    by_word = outcome.sign * _word_weights(encoder, text, outcome.score)
    weights = np.bincount(owners, by_word, minlength=len(texts))
    strongest = np.abs(weights).max(initial=0) or 1
    strengths = np.sign(weights) * (np.abs(weights) / strongest) ** TINT_POWER
    pieces = [
        Piece(piece, weight=weight, strength=strength)
        for piece, weight, strength in zip(texts, weights.tolist(), strengths.tolist(), strict=True)
    ]
    return WeighedText(pieces, is_cut_short=len(text) > MOST_CHARACTERS)


def _pieces_of(text: str) -> list[str]:
    """Words and what stands between. A run that is spelt so as to cut otherwise stays whole."""
    pieces = []
    for run in re.split(r"(\s+)", text):
        parts = WORDS_AND_THE_REST.split(run)
        cuts_alike = [word for part in parts for word in words_in(part)] == words_in(run)
        pieces += parts if cuts_alike else [run]
    return [piece for piece in pieces if piece]


def _word_weights(encoder: TextEncoder, text: str, score: int) -> Array:
    """A term counts once, so its places share its weight. A pair's is halved between its words."""
    terms = encoder.vocabulary.terms_by_word(cut_texts([text]))
    is_known = terms != NO_TERM
    weights = np.zeros(terms.shape)
    if is_known.any():
        known = terms[is_known]
        places = np.bincount(known)
        share = term_share((places > 0).sum())
        weights[is_known] = share * encoder.weights[known, score] / places[known]
    own, of_family, of_pair = weights
    return own + of_family + (of_pair + np.roll(of_pair, 1)) / 2
