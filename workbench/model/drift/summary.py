"""What a model carries of its training rows, as `ModelState.training_summary` stores it."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

from workbench.model.drift.comparison import Distributions
from workbench.model.drift.seen_rows import SeenRows
from workbench.model.training.run import Run
from workbench.runtime.answer import PlainRecord
from workbench.runtime.state import ModelState

DISTRIBUTIONS = "distributions"
SEEN_ROWS = "seen_rows"

_records: WeakKeyDictionary[Run, PlainRecord] = WeakKeyDictionary()


class TrainingSummary(NamedTuple):
    """An older export has neither."""

    distributions: Distributions | None
    seen_rows: SeenRows | None


def summary_records(run: Run) -> PlainRecord:
    """By topic. They are kept, since every export and scoring asks for them."""
    if run not in _records:
        _records[run] = {
            DISTRIBUTIONS: Distributions.of(run).to_record(),
            SEEN_ROWS: SeenRows.of(run.problem).to_record(),
        }
    return dict(_records[run])


def read_summary(state: ModelState) -> TrainingSummary:
    """Raises if the records are damaged."""
    records = state.training_summary
    distributions = None
    if DISTRIBUTIONS in records:
        distributions = Distributions.from_record(records[DISTRIBUTIONS], state.pipeline.inputs)
    seen_rows = SeenRows.from_record(records[SEEN_ROWS]) if SEEN_ROWS in records else None
    return TrainingSummary(distributions=distributions, seen_rows=seen_rows)
