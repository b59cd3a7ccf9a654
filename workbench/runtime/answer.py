"""What any fitted block says about some rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray
PlainRecord = dict[str, Any]  # only containers, arrays, numbers and text, as files hold them

ABSTAIN = -1
TIE = 1e-12  # sums taken in another order differ by less than this
ANSWER_CELLS = 8_000_000  # members' answers held at once
FEWEST_ROWS_AT_ONCE = 64
LINKS = ("number", "probability", "logistic", "softmax", "log")
LARGEST_LOG = 700.0  # beyond this, exp overflows


class Answer(NamedTuple):
    values: Array  # rows × classes of probabilities, or rows × 1 of numbers
    labels: Array | None = None  # class positions or ABSTAIN; None for numbers
    scores: Array | None = None  # raw decision scores, where the block has them

    def take(self, rows: Array | slice) -> Answer:
        return Answer(
            values=self.values[rows],
            labels=None if self.labels is None else self.labels[rows],
            scores=None if self.scores is None else self.scores[rows],
        )

    @property
    def predictions(self) -> Array:
        return self.values[:, 0] if self.labels is None else self.labels


def join_answers(answers: Sequence[Answer]) -> Answer:
    """The answers' rows, one after another. It has labels or scores only if they all do."""
    if len(answers) == 1:
        return answers[0]
    return Answer(
        values=np.concatenate([answer.values for answer in answers]),
        labels=_join_if_complete([answer.labels for answer in answers]),
        scores=_join_if_complete([answer.scores for answer in answers]),
    )


def _join_if_complete(parts: Sequence[Array | None]) -> Array | None:
    present = [part for part in parts if part is not None]
    if len(present) < len(parts):
        return None
    return np.concatenate(present)


def in_parts(answer: Callable[[slice], Answer], rows: int, cells_per_row: int) -> Answer:
    """Answer a slice of the rows at a time, so that the working memory stays bounded."""
    step = max(FEWEST_ROWS_AT_ONCE, ANSWER_CELLS // cells_per_row)
    parts = [answer(slice(start, start + step)) for start in range(0, rows, step)]
    return join_answers(parts)


def softmax(scores: Array) -> Array:
    # numpy reduces a short last axis slowly, so work class by class.
    by_class = np.array(scores.T, order="C")
    by_class -= by_class.max(axis=0)
    np.exp(by_class, out=by_class)
    by_class /= by_class.sum(axis=0)
    return by_class.T


def _likeliest(probabilities: Array) -> Array:
    """`argmax` of each row, which numpy finds slowly among only two."""
    if probabilities.shape[1] == 2:
        return (probabilities[:, 1] > probabilities[:, 0]).astype(np.int32)
    return probabilities.argmax(axis=1).astype(np.int32)


def from_probabilities(probabilities: Array, scores: Array | None = None) -> Answer:
    return Answer(values=probabilities, labels=_likeliest(probabilities), scores=scores)


def per_class(scores: Array) -> Array:
    """Spread a two-class margin over both classes, so that its softmax is its logistic."""
    scores = scores.reshape(len(scores), -1)
    if scores.shape[1] == 1:
        return (np.array([[-0.5], [0.5]]) * scores.T).T
    return scores


def apply_link(link: str, raw: Array) -> Answer:
    """`link` is one of LINKS, and says what the raw outputs are."""
    if link == "number":
        return Answer(raw)
    if link == "log":
        return Answer(np.exp(np.minimum(raw, LARGEST_LOG)))
    if link == "probability":
        return from_probabilities(raw)
    scores = per_class(raw) if link == "logistic" else raw
    return from_probabilities(softmax(scores), scores)
