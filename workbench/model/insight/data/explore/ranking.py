"""The columns in order of how much each tells about the target."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from workbench.data.table import Column
from workbench.engine.core.scope import current
from workbench.model.insight.data.explore.scope import ExploredRows, ExploredTarget
from workbench.model.insight.data.explore.telling import Telling
from workbench.model.insight.data.explore.words import is_free_text, words_tell
from workbench.runtime.figures import show_number

MOST_ROWS = 200_000
FEWEST_SAMPLED_ROWS = 5_000
MOST_CELLS = 10_000_000  # a wide table is ranked on fewer rows
MOST_TEXTS = 10_000
TARGET = "target"
AWAITS_WORDS = "reading…"
FULL_BAR = 0.05  # the least that a full bar stands for, so that next to nothing looks like it


@dataclass(frozen=True, kw_only=True)
class RankedColumn:
    name: str
    tells: float | None  # a share of the target's variation; None if it is not ranked
    remark: str  # why it is not ranked
    gap_share: float
    is_input: bool

    @property
    def tells_text(self) -> str:
        return self.remark if self.tells is None else show_share(self.tells)

    @property
    def gaps_text(self) -> str:
        if 0 < self.gap_share < 0.001:
            return "<0.1%"
        return show_share(self.gap_share) if self.gap_share else ""


@dataclass(frozen=True, eq=False)
class Ranking:
    scope: ExploredRows
    columns: list[RankedColumn]  # the target, then the most telling first
    note: str

    @property
    def title(self) -> str:
        outcome = self.scope.outcome
        return "Columns" if outcome is None else f"What tells about {outcome.name}"

    @property
    def awaits_words(self) -> bool:
        return any(column.remark == AWAITS_WORDS for column in self.columns)

    @property
    def full_bar(self) -> float:
        return max(FULL_BAR, *(column.tells or 0 for column in self.columns))

    def position_of(self, name: str | None) -> int:
        """Of that column, or without one, of the most telling."""
        names = [column.name for column in self.columns]
        if name in names:
            return names.index(name)
        ranked = (place for place, column in enumerate(self.columns) if column.tells is not None)
        return next(ranked, 0)


def show_share(share: float) -> str:
    """Never 0% or 100% for a share that is not quite that."""
    if 0 < share < 0.0001:
        return "<0.01%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{show_number(100 * share, digits=2 if share >= 0.001 else 1)}%"


def rank_columns(scope: ExploredRows) -> Ranking:
    """Free text takes longer, and is left to `with_words_ranked`."""
    note = scope.summary
    telling = None
    if scope.outcome is not None:
        size = np.clip(MOST_CELLS // len(scope.table.columns), FEWEST_SAMPLED_ROWS, MOST_ROWS)
        sample = _sample(scope.outcome, int(size))
        telling = _telling(sample, scope)
        if len(sample.rows) < len(scope.outcome.rows):
            note += f" Ranked on {len(sample.rows):,} of them."
    columns = [_ranked(column, scope, telling) for column in scope.table.columns]
    return Ranking(scope=scope, columns=_in_order(columns), note=note)


def with_words_ranked(ranking: Ranking) -> Ranking:
    scope = ranking.scope
    assert scope.outcome is not None
    sample = _sample(scope.outcome, MOST_TEXTS)
    telling = _telling(sample, scope)

    def ranked(column: RankedColumn) -> RankedColumn:
        if column.remark != AWAITS_WORDS:
            return column
        tells = words_tell(scope.table.by_name[column.name], sample, telling)
        return replace(column, tells=tells, remark="")

    return replace(ranking, columns=_in_order([ranked(column) for column in ranking.columns]))


def _in_order(columns: list[RankedColumn]) -> list[RankedColumn]:
    def key(column: RankedColumn) -> tuple[bool, float]:
        return column.remark == TARGET, -1 if column.tells is None else column.tells

    return sorted(columns, key=key, reverse=True)


def _telling(outcome: ExploredTarget, scope: ExploredRows) -> Telling:
    groups = scope.table.by_name.get(scope.setup.group or "")
    return Telling(outcome, groups, n_columns=len(scope.table.columns))


def _sample(outcome: ExploredTarget, size: int) -> ExploredTarget:
    if len(outcome.rows) <= size:
        return outcome
    chosen = np.random.default_rng(0).choice(len(outcome.rows), size, replace=False)
    return outcome.take(np.sort(chosen))


def _ranked(column: Column, scope: ExploredRows, telling: Telling | None) -> RankedColumn:
    current().stop.check()
    setup = scope.setup
    roles = {setup.weight: "weight", setup.exposure: "exposure", setup.target: TARGET}
    remark = roles.get(column.name, "")
    if not remark and telling is not None and is_free_text(column):
        remark = AWAITS_WORDS
    gaps = np.count_nonzero(column.gaps()[scope.rows]) if column.missing else 0
    return RankedColumn(
        name=column.name,
        tells=None if remark or telling is None else telling.of_column(column),
        remark=remark,
        gap_share=gaps / max(1, len(scope.rows)),
        is_input=setup.is_input(column),
    )
