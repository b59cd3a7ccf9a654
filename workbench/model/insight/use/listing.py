"""The list to hand over: rows with their predictions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.data.table import Table
from workbench.data.writing.tables import write_columns
from workbench.evaluation.figures import show_amount, show_percentage
from workbench.model.insight.use.campaign_wording import (
    show_chance,
    show_count,
    show_money,
)
from workbench.model.intervals.ranges import held_out_intervals, interval_of, learned_intervals
from workbench.model.scoring.added_columns import (
    PREDICTION,
    names_apart_from,
    prediction_columns,
    probability_title,
    range_columns,
)
from workbench.model.scoring.scoring import Scored
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array
from workbench.runtime.errors import UserError, counted
from workbench.runtime.state import TargetColumn

RANK = "rank"
EXPECTED_PROFIT = "expected_profit"
TABLE_ROW = "row"
CHANCE_OF = probability_title("")


@dataclass(frozen=True, eq=False, kw_only=True)
class Listing:
    """Of a scored file or, without one, of a run's held-out rows."""

    run: Run | None  # None for a file that an export scored
    scored: Scored | None
    target: TargetColumn
    answer: Answer  # for all the rows, listed or not
    positions: Array  # in `answer`, of the listed rows
    added: dict[str, Array]  # each has a cell for every listed row
    words: str
    notices: tuple[str, ...]

    @property
    def table(self) -> Table:
        """That the held-out rows are of."""
        assert self.run is not None
        return self.run.problem.prepared_table

    @property
    def table_rows(self) -> Array:
        """Of listed rows that were held out."""
        assert self.run is not None
        return self.run.problem.rows[self.run.rows[self.positions]]

    @property
    def input_names(self) -> list[str]:
        if self.scored is not None:
            return [encoder.name for encoder in self.scored.state.pipeline.inputs]
        assert self.run is not None
        return list(self.run.problem.input_names)

    @property
    def is_to_act_on(self) -> bool:
        return RANK in self.added

    @property
    def file_name(self) -> str:
        source = Path(self.table.name if self.scored is None else self.scored.path).stem
        return f"{source} {'list' if self.is_to_act_on else 'scored'}.csv"

    def with_columns(self, columns: dict[str, Array], notices: Sequence[str] = ()) -> Listing:
        return replace(self, added=self.added | columns, notices=(*notices, *self.notices))

    def write(self, path: Path, order: Array) -> None:
        """`order` is of the listed rows."""
        if self.scored is None:
            self._write_held_out(path, order)
            return
        scored = self.scored.only(self.positions)
        scored.with_added(self.added).write(path, order=order)

    def _write_held_out(self, path: Path, order: Array) -> None:
        table = self.table
        rows = self.table_rows[order]
        added = {name: cells[order] for name, cells in self.added.items()} | {TABLE_ROW: rows + 1}
        own_names = names_apart_from(added, list(table.by_name), notices=[])
        pairs = zip(own_names, table.columns, strict=True)
        categories = {name for name, column in pairs if column.is_coded}
        if self.target.classes:
            categories.add(PREDICTION)
        columns = [*(column.texts(rows) for column in table.columns), *added.values()]
        write_columns(path, [*own_names, *added], columns, [table.path], categories=categories)


def held_out_listing(run: Run) -> Listing:
    target = run.problem.target_column
    answer = run.result.answer
    positions = np.argsort(run.rows)
    notices: list[str] = []
    added = prediction_columns(target, answer.take(positions), notices)
    n_others = run.problem.table.rows - len(positions)
    if n_others:
        notices.append(
            f"The list lacks the table's {counted(n_others, 'other row')}, "
            "which no fold held out. Score the file itself to answer them all."
        )
    return Listing(
        run=run,
        scored=None,
        target=target,
        answer=answer,
        positions=positions,
        added=added,
        words=f"{counted(len(positions), 'row')}, each answered by a model that had not seen it.",
        notices=tuple(notices),
    )


def file_listing(scored: Scored, run: Run | None) -> Listing:
    words = f"Scored {counted(scored.rows, 'row')}."
    return Listing(
        run=run,
        scored=scored,
        target=scored.state.target,
        answer=scored.answer,
        positions=np.arange(scored.rows),
        added=scored.added_columns,
        words=f"{words} {scored.scores_sentence}".strip(),
        notices=tuple(scored.notices),
    )


def with_ranges(whole: Listing, level: float) -> Listing:
    """For a number. If there can be none, a notice says why."""
    try:
        if scored := whole.scored:
            bounds = interval_of(scored.state, scored.X, scored.answer, level)
            intervals = scored.state.intervals
        else:
            assert whole.run is not None
            bounds = held_out_intervals(whole.run, level)
            intervals = learned_intervals(whole.run)
    except UserError as error:
        return whole.with_columns({}, notices=[str(error)])
    words = f"{whole.words} {show_chance(level)} of true values should lie from Lower to Upper."
    notices = _below_zero(whole) if intervals and intervals.reach.has_no_negatives else []
    return replace(whole.with_columns(range_columns(bounds[whole.positions]), notices), words=words)


def _below_zero(whole: Listing) -> list[str]:
    """Only such a prediction takes its range below zero too."""
    n_below = int(np.sum(whole.answer.predictions < 0))
    if not n_below:
        return []
    return [
        f"The prediction is below zero in {counted(n_below, 'row')}, which '{whole.target.name}' "
        "never was in training. A log target prevents that."
    ]


def title_on_screen(added_column: str) -> str:
    """A file keeps the names that scripts rely on."""
    if added_column.startswith(CHANCE_OF):
        return f"Chance of {added_column.removeprefix(CHANCE_OF)}"
    return added_column.replace("_", " ").capitalize()


def shown_as(added_column: str) -> Callable[[float], str]:
    """How a number in it is written on screen."""
    if added_column == RANK:
        return show_count
    if added_column == EXPECTED_PROFIT:
        return show_money
    return show_percentage if added_column.startswith(CHANCE_OF) else _show_amount_or_zero


def _show_amount_or_zero(amount: float) -> str:
    """A range often ends at 0, whose decimals would stand out among large amounts."""
    return show_amount(amount) if amount else "0"
