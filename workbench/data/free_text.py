"""Telling free text from the other things that seldom repeat: ids, addresses and names."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from workbench.runtime.reading.words import ANY_DIGIT, EMOJI, UNSPACED, WORD_LETTER

SAMPLED_TEXTS = 300
SAMPLED_CHARACTERS = 300  # of each
FEWEST_WORDS = 1.5  # in a text, on average
MOST_WORDS_IN_A_NAME = 5
MOST_NAMES_WITH_DIGITS = 0.05
CAPITALISED_NAMES = 0.8  # not all, because of "van" and "de"

RUN = re.compile(r"[^\s,;|]+")
LETTER = re.compile(WORD_LETTER)
PART_OF_A_CODE = re.compile(r"[\d@_\\=]|/.*/|\w\.\w")
HALF_WORD = re.compile(f"[{UNSPACED}]")
PICTURE = re.compile(f"[{EMOJI}]")
NAMES_HEADER = re.compile(
    r"names?(?![a-z])|nombre|\bnome?\b|naam|имя|фио|姓名|氏名|名前|이름|성명|اسم|नाम|ชื่อ"
)
THINGS_HEADER = re.compile(
    r"title|subject|headline|summary|descr|text|comment|review|note|message"
    r"|product|item|article|model|job|occupation|position|course|dish"
)


def _sample(texts: Sequence[str]) -> list[str]:
    step = 1 + len(texts) // SAMPLED_TEXTS
    return [text[:SAMPLED_CHARACTERS] for text in texts[::step]]


def _words_of_run(run: str) -> float:
    """An id, an e-mail address or a link has none."""
    if "://" in run:
        return 0
    if unspaced := len(HALF_WORD.findall(run)) / 2 + len(PICTURE.findall(run)):
        return unspaced
    return 1 if LETTER.search(run) and not PART_OF_A_CODE.search(run) else 0


def mean_words(texts: Sequence[str]) -> float:
    """Roughly, and by a sample."""
    counts = [sum(map(_words_of_run, RUN.findall(text))) for text in _sample(texts)]
    return float(np.mean(counts)) if counts else 0.0


def holds_words(texts: Sequence[str]) -> bool:
    return mean_words(texts) >= FEWEST_WORDS


def holds_names(header: str, texts: Sequence[str]) -> bool:
    """Of people or places: short, without digits, and capitalised or headed as names."""
    header = header.casefold()
    if THINGS_HEADER.search(header) or mean_words(texts) > MOST_WORDS_IN_A_NAME:
        return False
    sample = _sample(texts)
    if np.mean([bool(ANY_DIGIT.search(text)) for text in sample]) > MOST_NAMES_WITH_DIGITS:
        return False
    if NAMES_HEADER.search(header):
        return True
    are_capitalised = [run[0].isupper() for text in sample for run in RUN.findall(text)]
    are_shouted = [text.isupper() for text in sample]  # as a bank statement's lines are
    return bool(np.mean(are_capitalised) > CAPITALISED_NAMES and np.mean(are_shouted) < 0.5)
