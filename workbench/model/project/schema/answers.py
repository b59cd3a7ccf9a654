"""Held-out answers, each stored once: a fit's are usually one fold of a result's."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from workbench.model.project.schema.checks import check_answer
from workbench.model.project.schema.fields import Fields, Pool, Record
from workbench.model.soundness import require
from workbench.runtime.answer import Answer, Array, softmax

PROBED_ROWS = 8  # they tell most answers apart, before all rows are compared


def _follow_from_scores(answer: Answer) -> bool:
    """Never for two classes: on another machine, a last digit might cross the threshold."""
    if answer.scores is None or answer.values.shape[1] <= 2:
        return False
    with np.errstate(all="ignore"):
        return all(
            np.array_equal(softmax(answer.scores[rows]), answer.values[rows])
            for rows in (slice(PROBED_ROWS), slice(None))
        )


def _answer_record(answer: Answer) -> Record:
    return {
        "values": None if _follow_from_scores(answer) else answer.values,
        "labels": answer.labels,
        "raw_scores": answer.scores,
    }


def read_answer(fields: Fields) -> Answer:
    values = fields.optional("values", Array)
    if values is None:
        values = softmax(fields.get("raw_scores", Array))
    answer = Answer(
        values=values,
        labels=fields.optional("labels", Array),
        scores=fields.optional("raw_scores", Array),
    )
    check_answer(answer)
    return answer


def _likeness(answer: Answer) -> tuple[int, bytes]:
    return len(answer.values), answer.values[:PROBED_ROWS].tobytes()


def _are_equal(first: Answer, second: Answer) -> bool:
    return all(
        one is other if one is None or other is None else np.array_equal(one, other)
        for one, other in zip(first, second, strict=True)
    )


class AnswerPool(Pool[Answer]):
    def __init__(self) -> None:
        super().__init__(_answer_record)
        self._folds: dict[tuple[int, bytes], list[tuple[Answer, slice]]] = {}

    def position_of_folds(self, answer: Answer, fold_sizes: Sequence[int]) -> int:
        """As `position`, for an answer whose folds `rows_record` may then point to."""
        for start, stop in pairwise(accumulate(fold_sizes, initial=0)):
            rows = slice(start, stop)
            self._folds.setdefault(_likeness(answer.take(rows)), []).append((answer, rows))
        return self.position(answer)

    def rows_record(self, answer: Answer) -> Record:
        """Which rows of which stored answer it is."""
        for whole, rows in self._folds.get(_likeness(answer), []):
            if _are_equal(whole.take(rows), answer):
                return {"of": self.position(whole), "start": rows.start, "stop": rows.stop}
        return {"of": self.position(answer), "start": 0, "stop": len(answer.values)}


def read_answer_rows(fields: Fields, answers: Sequence[Answer]) -> Answer:
    whole = fields.pick("of", answers)
    start = fields.get("start", int)
    stop = fields.get("stop", int)
    require(0 <= start <= stop <= len(whole.values), "an answer's rows")
    return whole.take(slice(start, stop))
