"""A column of free text. Its features are what its words say of the target, and its length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..answer import Array
from ..reading.cells import distinct_texts
from .encoder import Feature, SplitEncoder, Sweep
from .vocabulary import Vocabulary, text_batches

SWEPT_TEXTS = 2_000  # are scored, to choose those that stand for the column
LABEL_CHARACTERS = 50


def text_label(text: str) -> str:
    """One short line."""
    line = " ".join(text[: 4 * LABEL_CHARACTERS].split())
    return line if len(line) <= LABEL_CHARACTERS else line[: LABEL_CHARACTERS - 1] + "…"


def term_share(term_counts: Array) -> Array:
    """How much each of a text's known terms counts, so that long texts do not drown short ones."""
    return 1 / np.sqrt(np.maximum(term_counts, 1))


def _no_entries() -> Array:
    return np.zeros(0, dtype=np.int32)


@dataclass(frozen=True)
class TextEncoder(SplitEncoder):
    """A score is how far a text's terms move the target, or a class's chance, from its mean."""

    kind = "text"

    scored_classes: tuple[str, ...] = ()  # of two, only the second; none for a number
    terms: tuple[str, ...] = field(default=(), repr=False)
    # The entries of `weights` that are not 0, and their places in it, row by row.
    kept_weights: Array = field(default_factory=_no_entries, repr=False, compare=False)
    kept_places: Array = field(default_factory=_no_entries, repr=False, compare=False)

    def __post_init__(self) -> None:
        places = self.kept_places
        are_within = ((places >= 0) & (places < len(self.terms) * self.n_scores)).all()
        if places.shape != self.kept_weights.shape or not are_within:
            raise ValueError(f"The words of '{self.name}' do not fit their weights.")

    def with_weights(self, terms: Sequence[str], weights: Array) -> TextEncoder:
        places = np.flatnonzero(weights).astype(np.int32)
        return replace(
            self, terms=tuple(terms), kept_weights=weights.ravel()[places], kept_places=places
        )

    @cached_property
    def weights(self) -> Array:
        """Terms × scores."""
        weights = np.zeros((len(self.terms), self.n_scores), dtype=np.float32)
        weights.put(self.kept_places, self.kept_weights)
        return weights

    @property
    def n_scores(self) -> int:
        return max(1, len(self.scored_classes))

    @property
    def features(self) -> tuple[Feature, ...]:
        scores = [f"words for {name}" for name in self.scored_classes] or ["word score"]
        parts = [*scores, "length in words"]
        return tuple(Feature(f"{self.name} ({part})", column=self.name) for part in parts)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.terms)

    def encode(self, values: Array) -> list[Array]:
        codes, texts = distinct_texts(pd.Series(values, dtype=object))
        features = np.hstack([self._encode_batch(batch) for batch in text_batches(texts)])
        return list(features[:, codes])

    def _encode_batch(self, texts: Sequence[str]) -> Array:
        """Features × texts."""
        found = self.vocabulary.find(texts)
        features = np.zeros((self.n_scores + 1, len(texts)))
        share = term_share(np.bincount(found.owners, minlength=len(texts)))
        for score, weights in enumerate(self.weights.T):
            features[score] = share * np.bincount(found.owners, weights[found.terms], len(texts))
        features[-1] = found.word_counts
        return features

    def sweep(self, values: Array, points: int) -> Sweep:
        """Texts from the highest first score to the lowest. A single one is the median."""
        sample = values[:: 1 + len(values) // SWEPT_TEXTS]
        ranked = sample[np.argsort(-self.encode(sample)[0], kind="stable")]
        places = (np.arange(points) + 0.5) / points * len(ranked)
        texts = pd.unique(ranked[places.astype(int)])
        return Sweep(values=texts, labels=[text_label(text) or "(gap)" for text in texts])
