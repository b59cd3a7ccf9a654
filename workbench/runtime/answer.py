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
LINKS = ("number", "probability", "logistic", "softmax")


class Answer(NamedTuple):
    values: Array  # rows × classes of probabilities, or rows × 1 of numbers
    labels: Array | None = None  # class positions or ABSTAIN; None for numbers
    scores: Array | None = None  # raw decision scores, where the block has them

    def take(self, rows: Array | slice) -> Answer:
        return Answer(*(None if part is None else part[rows] for part in self))  # type: ignore[arg-type]

    @property
    def predictions(self) -> Array:
        return self.values[:, 0] if self.labels is None else self.labels


def join_answers(answers: Sequence[Answer]) -> Answer:
    if len(answers) == 1:
        return answers[0]
    parts = [
        None if any(piece is None for piece in part) else np.concatenate(part)
        for part in zip(*answers)
    ]
    return Answer(*parts)  # type: ignore[arg-type]


def in_parts(answer: Callable[[slice], Answer], rows: int, cells_per_row: int) -> Answer:
    step = max(64, ANSWER_CELLS // cells_per_row)
    return join_answers([answer(slice(start, start + step)) for start in range(0, rows, step)])


def softmax(scores: Array) -> Array:
    # numpy reduces a short last axis slowly, so work class by class.
    raised = np.array(scores.T, order="C")
    raised -= raised.max(axis=0)
    np.exp(raised, out=raised)
    raised /= raised.sum(axis=0)
    return raised.T


def from_probabilities(probabilities: Array, scores: Array | None = None) -> Answer:
    return Answer(probabilities, probabilities.argmax(axis=1).astype(np.int32), scores)


def per_class(scores: Array) -> Array:
    """Spread a two-class margin over both classes, so that its softmax is its logistic."""
    scores = scores.reshape(len(scores), -1)
    return np.hstack([-scores, scores]) / 2 if scores.shape[1] == 1 else scores


def apply_link(link: str, raw: Array) -> Answer:
    if link == "number":
        return Answer(raw)
    if link == "probability":
        return from_probabilities(raw)
    scores = per_class(raw) if link == "logistic" else raw
    return from_probabilities(softmax(scores), scores)
