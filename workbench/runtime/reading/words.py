"""Cutting free text into words, in any script.

Characters are classed by fixed ranges. What `\\w` matches grows with each Python, and leaves out
the vowel signs of Indian scripts.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from ..answer import Array
from .cells import text_key

MOST_CHARACTERS = 10_000  # of a cell; the rest is not read
LONGEST_WORD = 30
BEGINNING_LETTERS = 4
BEGINNING_MARK = "…"
DIGIT_MARK = "#"

# Each is the inside of a character class.
PUNCTUATION = (
    r"\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xbf\xd7\xf7\u0589\u05be\u060c\u061b\u061f\u066a-\u066d"
    r"\u06d4\u0964\u0965\u0f0b-\u0f14\u104a\u104b\u1361-\u1368\u17d4-\u17da\u2000-\u2bff"
    r"\u2e00-\u2e7f\u3000-\u3004\u3008-\u303f\u30fb\ud800-\uf8ff\ufe10-\ufe6f\ufff0-\uffff"
)
TELLING_SIGNS = r"!?$%&*+/@\xa2-\xa5\u061f\u20a0-\u20cf"
EMOJI = r"\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
FLAG_LETTERS = r"\U0001f1e6-\U0001f1ff"
KATAKANA = r"\u30a1-\u30fa\u30fc-\u30ff"
# Chinese characters, hiragana and Korean syllables.
SYLLABLES = r"\u3005-\u3007\u3041-\u309f\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
# Thai, Lao, Burmese and Khmer, and the vowels and marks that stand before and after a consonant.
UNSPACED_LETTERS = r"\u0e01-\u0eff\u1000-\u1049\u1780-\u17d3"
LEADING_VOWELS = r"\u0e40-\u0e44\u0ec0-\u0ec4"
TRAILING_MARKS = (
    r"\u0e30-\u0e3a\u0e45\u0e47-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3"
)
UNSPACED = KATAKANA + SYLLABLES + UNSPACED_LETTERS
WORD_LETTER = f"[^{PUNCTUATION}{EMOJI}{UNSPACED}]"

WORD_PATTERN = re.compile(
    f"{WORD_LETTER}+(?:'{WORD_LETTER}+)*"
    f"|[{KATAKANA}]+"
    f"|[{LEADING_VOWELS}]?[{UNSPACED_LETTERS}][{TRAILING_MARKS}]*"
    f"|[{FLAG_LETTERS}]{{2}}"
    f"|[{SYLLABLES}{EMOJI}{TELLING_SIGNS}]"
)
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
# What one writer types and the next leaves out: soft hyphens, the dot that İ leaves behind, Hebrew
# and Arabic vowel points, joiners, direction marks, and an emoji's style and skin tone.
OPTIONAL_MARKS = re.compile(
    r"[\xad\u0307\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670\u200c-\u200f\u2060"
    r"\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0000-\U000e01ef]"
)
# Letters added since Python 3.9's Unicode, whose case or form only the newer Pythons would fold.
LATE_LETTERS = re.compile(
    r"[\u1c89\u1c8a\u2c2f\u2c5f\ua7c0\ua7c1\ua7cb-\ua7f4\U00010570-\U000105bf\U00010780-\U000107bf"
    r"\U00010d40-\U00010d8f\U0001ccd6-\U0001ccf9\U0001e030-\U0001e08f]"
)
ANY_DIGIT = re.compile(r"[0-9\u0660-\u0669\u06f0-\u06f9\u0966-\u096f]")
LONG_NUMBER = re.compile(f"{ANY_DIGIT.pattern}{{7}}")  # a telephone's or an account's


def words_in(text: str) -> list[str]:
    """Where a script has no spaces, each character or syllable counts as a word."""
    plain = OPTIONAL_MARKS.sub("", text_key(LATE_LETTERS.sub("", text)))
    words = [word[:LONGEST_WORD] for word in WORD_PATTERN.findall(plain)]
    if LONG_NUMBER.search(plain):
        return [_digit_shape(word) if LONG_NUMBER.search(word) else word for word in words]
    return words


def _digit_shape(word: str) -> str:
    return ANY_DIGIT.sub(DIGIT_MARK, word)


def word_family(word: str) -> str:
    """What a word shares with its like: "retu…" for "returned", "##p" for "25p". Else empty."""
    if ANY_DIGIT.search(word):
        return _digit_shape(word)
    if len(word) < BEGINNING_LETTERS or DIGIT_MARK in word:
        return ""
    return word[:BEGINNING_LETTERS] + BEGINNING_MARK


class CutTexts(NamedTuple):
    """Many texts' words, end to end."""

    distinct: list[str]
    codes: Array  # positions in `distinct`
    owners: Array  # the position of each word's text

    @property
    def pair_starts(self) -> Array:
        """The words that another follows in the same text."""
        return np.flatnonzero(self.owners[:-1] == self.owners[1:])


def _number_strings(lists: Iterable[list[str]]) -> tuple[list[str], Array]:
    """The distinct strings, and the position of each string among them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, chain.from_iterable(lists)), dtype=np.int64)
    return list(numbers), codes


def _list_lengths(lists: Sequence[list[str]]) -> Array:
    return np.array([len(entries) for entries in lists], dtype=np.int64)


def cut_texts(texts: Iterable[str]) -> CutTexts:
    """As `words_in` for each text, but what stands between two spaces is cut only once."""
    runs_by_text = [text[:MOST_CHARACTERS].split() for text in texts]
    runs, run_codes = _number_strings(runs_by_text)
    run_owners = np.repeat(np.arange(len(runs_by_text)), _list_lengths(runs_by_text))

    words_by_run = [words_in(run) for run in runs]
    distinct, word_codes = _number_strings(words_by_run)
    run_sizes = _list_lengths(words_by_run)

    sizes = run_sizes[run_codes]
    shifts = np.cumsum(run_sizes)[run_codes] - np.cumsum(sizes)
    places = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
    return CutTexts(distinct, codes=word_codes[places], owners=np.repeat(run_owners, sizes))
