"""Cutting text into words."""

import unicodedata

import numpy as np
import pytest

from workbench.runtime.reading.words import MOST_CHARACTERS, cut_texts, word_family, words_in

WORDS = {
    "Didn’t FIT, (too) small!": "didn't fit too small !",
    "Déjà vu: Straße": "déjà vu strasse",
    "Очень ХОРОШО…": "очень хорошо",
    "İYİ değil": "iyi değil",
    "خِدْمَة رائعـــة، شكرا؟": "خدمة رائعة شكرا ؟",
    "बहुत अच्छी किताब।": "बहुत अच्छी किताब",
    "อาหารไม่อร่อย": "อา หา ร ไม่ อ ร่ อ ย",
    "质量很好\uff0ciPhone也行。": "质 量 很 好 iphone 也 行",
    "ｶﾒﾗがとても良い": "カメラ が と て も 良 い",
    "배송이 빨라요": "배 송 이 빨 라 요",
    "ok👍🏽❤️🇫🇷\U0001fae8": "ok 👍 ❤ 🇫🇷 \U0001fae8",
    "\uff26REE £5, call 08452810075": "free £ 5 call ###########",
    "a\0b \ud800 soft\xadhyphen": "a b softhyphen",
}


@pytest.mark.parametrize("text", WORDS, ids=range(len(WORDS)))
def test_words_of_each_script(text):
    assert words_in(text) == WORDS[text].split()


@pytest.mark.parametrize("form", ["NFD", "NFKC", "NFKD"])
def test_unicode_forms_and_capitals_give_the_same_words(form):
    for text, words in WORDS.items():
        assert words_in(unicodedata.normalize(form, text).upper()) == words.split()


def test_many_texts_are_cut_as_each_would_be():
    draws = np.random.default_rng(0)
    characters = list("".join(WORDS) + "\n\t  ")
    texts = ["".join(draws.choice(characters, size)) for size in draws.integers(0, 40, 300)]
    cut = cut_texts(texts)
    for position, text in enumerate(texts):
        words = [cut.distinct[code] for code in cut.codes[cut.owners == position]]
        assert words == words_in(text)


def test_only_the_start_of_a_huge_cell_is_read():
    cut = cut_texts(["word " * 1_000_000, "x" * 1_000_000])
    assert np.bincount(cut.owners).tolist() == [MOST_CHARACTERS // 5, 1]
    assert cut.distinct == ["word", "x" * 30]


def test_families():
    families = [word_family(word) for word in ("returned", "25p", "too", "#######")]
    assert families == ["retu…", "##p", "", ""]


def test_a_letter_that_only_newer_pythons_would_fold_is_left_out():
    assert words_in("ab\ua7f2") == ["ab"]
