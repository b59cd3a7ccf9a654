"""Made-up reviews, in which a few words tell the answer."""

import numpy as np
import pandas as pd

FILLERS = [first + second for first in "bdfgklmnprst" for second in ("ak", "om", "ulu", "eti")]
WORDS = {"bad": "awful", "good": "lovely", "so-so": "passable"}


def random_words(draws, rows, words=FILLERS, count=8):
    return [" ".join(draws.choice(words, count)) for _ in range(rows)]


def reviews(rows=240, classes=2, seed=0):
    """Nine reviews in ten hold their class's word. With `classes` of 0, "lovely" adds 10."""
    draws = np.random.default_rng(seed)
    labels = draws.choice(list(WORDS)[: classes or 2], rows)
    telling = [WORDS[label] if draws.random() < 0.9 else "" for label in labels]
    starts = random_words(draws, rows, count=3)
    ends = random_words(draws, rows, count=4)
    texts = [
        f"{start} {word}, {end}" for start, word, end in zip(starts, telling, ends, strict=True)
    ]
    numbers = np.where(labels == "good", 10, 0) + draws.normal(size=rows).round(2)
    return pd.DataFrame({"review": texts, "y": labels if classes else numbers})
