"""What is kept of the training rows' inputs, and comparing a new file with it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from workbench.evaluation.dataset import ALL_ROWS
from workbench.model.drift.categories import CategoryProfile
from workbench.model.drift.findings import Change, ColumnDrift, Drift
from workbench.model.drift.grouping import likeness_within, typical_group_size
from workbench.model.drift.influence import influences
from workbench.model.drift.measures import MeasureProfile
from workbench.model.drift.shares import Judge
from workbench.model.drift.texts import TextProfile
from workbench.model.drift.values import compared_rows, steady, table_values
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.encoders.category import CategoryEncoder
from workbench.runtime.encoders.date import DateEncoder
from workbench.runtime.encoders.encoder import Encoder
from workbench.runtime.encoders.measure import MeasureEncoder
from workbench.runtime.encoders.text import TextEncoder
from workbench.runtime.nodes.node import require
from workbench.runtime.steps.repeats import DropRepeats
from workbench.runtime.steps.step import RowStep

FALSE_ALARMS = 0.05  # at most, for a whole file
CHECKS_PER_COLUMN = 3  # at most: such as its gaps, its mix and its new categories
LEVELS_IN_ALL = 50_000  # whose counts are kept

Profile = MeasureProfile | CategoryProfile | TextProfile


@dataclass(frozen=True, kw_only=True)
class InputSummary:
    profile: Profile | None  # None for a kind of input that cannot be compared
    influence: float
    likeness: float  # within a group


@dataclass(frozen=True, kw_only=True)
class Distributions:
    """Rows count alike whatever their weights, which a new file need not have."""

    inputs: list[InputSummary]  # as the pipeline's
    rows: int
    group_size: float
    filters: list[str]

    @classmethod
    def of(cls, run: Run) -> Distributions:
        problem = run.problem
        data = problem.data
        rows = data.training_rows(ALL_ROWS)
        sample = rows[compared_rows(len(rows), len(problem.inputs))]
        inputs = []
        for encoder, influence in zip(problem.inputs, influences(run), strict=True):
            values = table_values(problem, encoder, problem.rows[sample])
            summary = InputSummary(
                profile=_profile(problem, encoder, sampled=values, rows=rows),
                influence=influence,
                likeness=likeness_within(_groups(problem, sample), values),
            )
            inputs.append(summary)
        filters = [
            step.describe()
            for step in problem.setup.steps
            if isinstance(step, RowStep) and not isinstance(step, DropRepeats)
        ]
        group_size = typical_group_size(_groups(problem, rows))
        return cls(inputs=inputs, rows=len(rows), group_size=group_size, filters=filters)

    def to_record(self) -> PlainRecord:
        return asdict(self)

    @classmethod
    def from_record(cls, record: PlainRecord, encoders: Sequence[Encoder]) -> Distributions:
        pairs = zip(record["inputs"], encoders, strict=True)
        found = cls(
            inputs=[_read_input(*pair) for pair in pairs],
            rows=record["rows"],
            group_size=record["group_size"],
            filters=record["filters"],
        )
        require(1 <= found.group_size <= found.rows, "the training rows")
        require(all(isinstance(words, str) for words in found.filters), "the training filters")
        return found

    def compare(self, encoders: Sequence[Encoder], values: Mapping[str, Array]) -> Drift:
        """`values` are a file's, by input."""
        n_rows = len(values[encoders[0].name])
        sample = compared_rows(n_rows, len(encoders))
        columns = []
        for encoder, summary in zip(encoders, self.inputs, strict=True):
            if summary.profile is None or not n_rows:
                continue
            judge = Judge(
                level=FALSE_ALARMS / len(encoders) / CHECKS_PER_COLUMN,
                clumping_before=self._clumping(summary, self.rows),
                clumping_after=self._clumping(summary, n_rows),
            )
            profile: Any = summary.profile  # of the kind that suits this encoder
            finding = profile.compare(encoder, steady(encoder, values[encoder.name][sample]), judge)
            columns.append(
                ColumnDrift(column=encoder.name, influence=summary.influence, finding=finding)
            )
        order = list(Change)
        columns.sort(key=lambda column: (order.index(column.finding.change), -column.influence))
        return Drift(columns=columns, rows=n_rows, filters=self.filters)

    def _clumping(self, summary: InputSummary, n_rows: int) -> float:
        """By Kish's design effect. A new file's groups are taken to be as large as training's."""
        return summary.likeness * (min(self.group_size, n_rows) - 1) / n_rows


def _groups(problem: Problem, rows: Array) -> Array | None:
    return None if problem.data.groups is None else problem.data.groups[rows]


def _profile(problem: Problem, encoder: Encoder, *, sampled: Array, rows: Array) -> Profile | None:
    if isinstance(encoder, MeasureEncoder):
        tells_time = isinstance(encoder, DateEncoder) or encoder.name == problem.setup.time
        return MeasureProfile.of(sampled, tells_time=tells_time)
    if isinstance(encoder, CategoryEncoder):  # from all rows, or rare ones would seem new
        return CategoryProfile.of(
            table_values(problem, encoder, problem.rows[rows]),
            _groups(problem, rows),
            most_levels=min(len(encoder.levels), LEVELS_IN_ALL // len(problem.inputs)),
        )
    return TextProfile.of(sampled) if isinstance(encoder, TextEncoder) else None


def _read_input(record: PlainRecord, encoder: Encoder) -> InputSummary:
    profile: Profile | None = None
    if isinstance(encoder, MeasureEncoder):
        profile = MeasureProfile.from_record(record["profile"])
    elif isinstance(encoder, CategoryEncoder):
        profile = CategoryProfile.from_record(record["profile"])
        require(len(profile.counts) <= len(encoder.levels), "a column's categories")
    elif isinstance(encoder, TextEncoder):
        profile = TextProfile.from_record(record["profile"])
    summary = InputSummary(
        profile=profile, influence=record["influence"], likeness=record["likeness"]
    )
    require(0 <= summary.influence <= 1 and 0 <= summary.likeness <= 1, "a column's summary")
    return summary
