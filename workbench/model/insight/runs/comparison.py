"""Earlier trainings, side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from workbench.evaluation.metric_listing import shown_metrics
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS, Scores
from workbench.model.design.design import Design
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.training.run import Run
from workbench.runtime.steps import Step

MOST_METRICS = 4


class Recorded(Protocol):
    """A project's record of a run. An old one has given up the run itself."""

    @property
    def name(self) -> str: ...
    @property
    def when(self) -> str: ...
    @property
    def table_name(self) -> str: ...
    @property
    def rows_digest(self) -> str: ...
    @property
    def how_checked(self) -> str: ...
    @property
    def setup(self) -> Setup: ...
    @property
    def design(self) -> Design: ...
    @property
    def scores(self) -> Scores: ...
    @property
    def run(self) -> Run | None: ...


@dataclass(frozen=True, kw_only=True)
class RunLine:
    position: int  # among the records
    name: str
    design: str
    steps: list[str]  # a sentence for each
    steps_changed: str  # since the run before, if they did
    scores: Scores  # NaN where a metric does not apply to its target
    table: str
    target: str
    how_checked: str
    when: str  # without the year
    is_on_show: bool


@dataclass(frozen=True)
class RunTable:
    metrics: dict[str, Metric]  # the columns, the leading one first
    lines: list[RunLine]  # the newest first


def task_of(record: Recorded) -> str:
    return NUMBERS if "r2" in record.scores else CLASSES


def table_name(record: Recorded) -> str:
    return record.run.problem.table.name if record.run else record.table_name


def _design_in_words(record: Recorded) -> str:
    task = task_of(record)
    root = record.design.root
    parts = [root.in_words(task) if root else "", record.design.decision.in_words()]
    return ", ".join(part for part in parts if part)


def _target_in_words(setup: Setup) -> str:
    """Its scores are in its own units either way, so they can be compared."""
    if setup.exposure:
        return f"{setup.target}, per {setup.exposure}"
    return f"{setup.target}, by its log" if setup.log_target else setup.target


def step_changes(before: Sequence[Step], after: Sequence[Step]) -> list[str]:
    if before == after:
        return []
    changes = [f"Added: {step.describe()}." for step in after if step not in before]
    changes += [f"Removed: {step.describe()}." for step in before if step not in after]
    return changes or ["They were reordered."]


def _steps_changed(earlier: Recorded, record: Recorded) -> str:
    changes = step_changes(earlier.setup.steps, record.setup.steps)
    return f"Steps since {earlier.name}. {' '.join(changes)}" if changes else ""


def _metrics_to_show(records: Sequence[Recorded], leading: str) -> list[str]:
    names = [leading]
    for record in reversed(records):
        names += shown_metrics(record.scores)[: MOST_METRICS - 1]
    return list(dict.fromkeys(names))[:MOST_METRICS]


def run_table(records: Sequence[Recorded], *, leading: str, on_show: Run | None) -> RunTable:
    """`records` are the oldest first."""
    names = _metrics_to_show(records, leading)
    lines = [
        RunLine(
            position=position,
            name=record.name,
            design=_design_in_words(record),
            steps=[step.describe() for step in record.setup.steps],
            steps_changed=_steps_changed(records[position - 1], record) if position else "",
            scores={name: record.scores.get(name, math.nan) for name in names},
            table=table_name(record),
            target=_target_in_words(record.setup),
            how_checked=record.how_checked,
            when=record.when.partition("-")[2],
            is_on_show=on_show is not None and record.run is on_show,
        )
        for position, record in enumerate(records)
    ]
    return RunTable(metrics={name: METRICS[name] for name in names}, lines=lines[::-1])


def usual_pair(records: Sequence[Recorded], on_show: Run | None) -> tuple[int | None, int]:
    """The positions of the run before the one on show, if there is any other, and of that one."""
    shown = [place for place, record in enumerate(records) if on_show and record.run is on_show]
    new = shown[-1] if shown else len(records) - 1
    if len(records) == 1:
        return None, new
    return (new - 1 if new else 1), new


def run_choices(records: Sequence[Recorded]) -> list[tuple[int, str]]:
    """Each one's position and title, the newest first."""
    return [(position, _title(record)) for position, record in enumerate(records)][::-1]


def _title(record: Recorded) -> str:
    """Short, since Compare lists what differs."""
    root = record.design.root
    if root is None:
        return record.name
    return f"{record.name}: {root.title(task_of(record))} on {table_name(record)}"
