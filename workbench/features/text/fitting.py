"""Fitting a text column's encoder on one split, so that no text is scored by its own rows."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from workbench.features.split_learner import SplitEncoding
from workbench.features.text.term_matrix import FEWEST_TEXTS, ROWS_OF_A_STOCK_PHRASE, TermMatrix
from workbench.features.text.word_model import fit_term_weights, times
from workbench.features.training_rows import TrainingRows
from workbench.runtime.answer import Array
from workbench.runtime.encoders.text import TextEncoder, term_share

MOST_TERMS = 30_000
MOST_FITTED_WEIGHTS = 2_000_000  # so very many classes get a smaller vocabulary
MOST_KEPT_WEIGHTS = 200_000
MOST_WORK = 100_000_000  # terms held × scores; past this, a sample of the texts teaches
LEAST_EVIDENCE = 2.5  # standard errors, by which held-out scores must go with the target
BLOCK_TEXTS = 10_000  # are scored at a time


class TrainingTexts:
    """A split's distinct texts. Each has the weight and the mean targets of its rows.

    All rows of a text are in the part of its first, so a copy cannot give a row's answer away.
    A stock phrase is the exception, since new rows will hold it too: it is listed in each part.
    """

    def __init__(self, text_of_row: Array, training: TrainingRows, n_scores: int) -> None:
        texts = text_of_row[training.rows]
        is_stock = np.bincount(texts)[texts] >= ROWS_OF_A_STOCK_PHRASE
        keys = texts * (training.parts.max() + 1) + np.where(is_stock, training.parts, 0)
        _, first_rows, self.of_row = np.unique(keys, return_index=True, return_inverse=True)
        self.positions = texts[first_rows]
        self.parts = training.parts[first_rows]
        self.weights = np.bincount(self.of_row, training.weights)
        if training.n_classes:
            classes = range(training.n_classes - n_scores, training.n_classes)
            outcomes = [training.y == position for position in classes]
        else:
            outcomes = [training.y]
        sums = [np.bincount(self.of_row, training.weights * outcome) for outcome in outcomes]
        self.targets = np.column_stack(sums) / self.weights[:, None]


def fit_text_encoder(
    encoder: TextEncoder, matrix: TermMatrix, text_of_row: Array, training: TrainingRows
) -> SplitEncoding:
    """`text_of_row` gives each dataset row's place in `matrix`."""
    texts = TrainingTexts(text_of_row, training, encoder.n_scores)
    kept = _common_terms(matrix.holds[texts.positions], encoder.n_scores)
    X = _with_shares(matrix.holds[:, kept])

    def fit_on(chosen: Array) -> Array:
        chosen = chosen[:: 1 + X.nnz * encoder.n_scores // MOST_WORK]
        weights = fit_term_weights(
            X[texts.positions[chosen]],
            targets=texts.targets[chosen],
            weights=texts.weights[chosen],
            check_stop=training.check_stop,
        )
        return _heaviest(weights)

    held_out = np.zeros_like(texts.targets)
    for part in np.unique(texts.parts):
        in_part = texts.parts == part
        if not in_part.all():
            of_other_parts = fit_on(np.flatnonzero(~in_part))
            held_out[in_part] = times(X[texts.positions[in_part]], of_other_parts)

    # A score that is only noise is set to 0, so that no block can fit that noise.
    tells = _evidence(held_out, texts) > LEAST_EVIDENCE
    if tells.any():
        weights = (tells * fit_on(np.arange(len(texts.positions)))).astype(np.float32)
        encoder = encoder.with_weights(matrix.terms[kept].tolist(), weights)
        scores = _exact_scores(X, weights)[text_of_row]
        scores[training.rows] = (tells * held_out)[texts.of_row]
    else:
        encoder = TextEncoder(name=encoder.name, scored_classes=encoder.scored_classes)
        scores = np.zeros((len(text_of_row), encoder.n_scores))
    features = np.column_stack([scores, matrix.word_counts[text_of_row]])
    return SplitEncoding(encoder=encoder, features=features)


def _common_terms(holds: sparse.csr_array, n_scores: int) -> Array:
    """Their positions, rising. Ties go to the earlier, so no pair is kept without its words."""
    holders = np.bincount(holds.indices, minlength=holds.shape[1])
    most_terms = min(MOST_TERMS, MOST_FITTED_WEIGHTS // n_scores)
    commonest = np.argsort(-holders, kind="stable")[:most_terms]
    return np.sort(commonest[holders[commonest] >= FEWEST_TEXTS])


def _heaviest(weights: Array) -> Array:
    """With the others set to 0. Of many classes, a term tells of few."""
    if weights.size <= MOST_KEPT_WEIGHTS:
        return weights
    sizes = np.abs(weights)
    last_dropped = weights.size - MOST_KEPT_WEIGHTS - 1
    heaviest_dropped = np.partition(sizes, last_dropped, axis=None)[last_dropped]
    return np.where(sizes > heaviest_dropped, weights, 0)


def _with_shares(holds: sparse.csr_array) -> sparse.csr_array:
    counts = np.diff(holds.indptr)
    shares = np.repeat(term_share(counts).astype(np.float32), counts)
    return sparse.csr_array((shares, holds.indices, holds.indptr), shape=holds.shape)


def _exact_scores(X: sparse.csr_array, weights: Array) -> Array:
    """In double precision, as the encoder gives them."""
    blocks = (X[start : start + BLOCK_TEXTS] for start in range(0, X.shape[0], BLOCK_TEXTS))
    sums = np.vstack([block.astype(bool) @ weights.astype(float) for block in blocks])
    return term_share(np.diff(X.indptr))[:, None] * sums


def _evidence(held_out: Array, texts: TrainingTexts) -> Array:
    """For each score, how far it goes with its target within the parts, in standard errors."""
    scores = held_out.copy()
    targets = texts.targets.copy()
    # Only the user's weights count here: the copies of a text are no further evidence.
    weights = texts.weights / np.bincount(texts.of_row)
    for part in np.unique(texts.parts):
        in_part = texts.parts == part
        for values in (scores, targets):
            values[in_part] -= np.average(values[in_part], axis=0, weights=weights[in_part])
    spreads = np.sqrt((weights**2 @ scores**2) * (weights @ targets**2) / weights.sum())
    return weights @ (scores * targets) / np.where(spreads > 0, spreads, 1)
