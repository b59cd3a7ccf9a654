"""Scoring a new file with a trained model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.data.reading.grid import Grid
from workbench.data.reading.progress import Progress
from workbench.data.reading.tables import read_verbatim
from workbench.data.table import ReadOptions
from workbench.data.writing.tables import is_parquet_name, write_columns
from workbench.evaluation.metric_listing import scores_in_words
from workbench.evaluation.metric_spec import is_undefined
from workbench.evaluation.metrics import Scores, why_undefined
from workbench.model.answering import answer_rows
from workbench.model.drift.findings import Drift
from workbench.model.drift.seen_rows import Recognition, file_hashes
from workbench.model.drift.summary import read_summary
from workbench.model.drift.values import file_values
from workbench.model.scoring.added_columns import PREDICTION, names_apart_from, prediction_columns
from workbench.model.scoring.file_cells import (
    FileCells,
    as_typed,
    cells_of,
    frame_of,
    frame_to_score,
)
from workbench.model.scoring.file_target import made_target, read_truth
from workbench.model.scoring.file_truth import FileTruth, scores_against
from workbench.model.scoring.file_weights import read_weights, with_weights
from workbench.model.scoring.seen_scores import (
    held_out_scores,
    leaves_too_few,
    scores_sentence,
    seen_notices,
)
from workbench.model.scoring.stored_cells import Grids, cells_as_learned
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import UserError, listed
from workbench.runtime.reading.cells import name_key
from workbench.runtime.state import ModelState


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored:
    path: Path
    state: ModelState
    own_names: list[str]
    own_cells: list[FileCells]
    stored_cells: list[pa.ChunkedArray]  # the same with their types, if the file is Parquet
    added_columns: dict[str, Array]
    decimal: str
    read_cells: dict[str, FileCells]  # that the model was given, under the names that it knows
    rules: CellRules
    X: Array
    answer: Answer
    scores: Scores | None  # if the file has the target
    notices: list[str]
    categories: frozenset[str] = frozenset()  # the columns that the model knows as labels
    truth: FileTruth | None = None  # if the file has the target
    are_scores_held_out: bool = False  # they are training's, since the file has too few new rows
    # An older export lacks what the rest need.
    drift: Drift | None = None
    recognition: Recognition | None = None  # of the whole file
    is_seen: Array | None = None  # whether the model was trained on each row

    @property
    def weight(self) -> str | None:
        """The column by which the scores are weighted."""
        if self.are_scores_held_out:
            return self.state.metadata.get("weight")
        pipeline = self.state.weight_pipeline
        if pipeline is None or self.truth is None or self.truth.weights is None:
            return None
        return pipeline.inputs[0].name

    @property
    def names(self) -> list[str]:
        return [*self.own_names, *self.added_columns]

    @cached_property
    def own_columns(self) -> list[Array]:
        """The texts as typed."""
        return [as_typed(cells) for cells in self.own_cells]

    @cached_property
    def frame(self) -> pd.DataFrame:
        """`read_cells` as typed."""
        return frame_of({name: as_typed(cells) for name, cells in self.read_cells.items()})

    @property
    def columns(self) -> list[Array]:
        return [*self.own_columns, *self.added_columns.values()]

    @property
    def scores_in_words(self) -> str:
        metric = self.state.metadata.get("metric")
        words = scores_in_words(self.scores, metric) if self.scores else ""
        return f"{words}, weighted by '{self.weight}'" if self.weight else words

    @property
    def scores_sentence(self) -> str:
        if not self.scores:
            return ""
        return scores_sentence(
            self.scores_in_words, self.recognition, are_held_out=self.are_scores_held_out
        )

    @property
    def n_seen(self) -> int | None:
        return None if self.is_seen is None else int(self.is_seen.sum())

    @property
    def rows(self) -> int:
        return len(self.X)

    def only(self, rows: Array) -> Scored:
        """Those rows, in that order. The scores, drift and notices stay those of the whole file."""
        if np.array_equal(rows, np.arange(self.rows)):
            return self
        # Most columns are in both.
        distinct = {id(cells): cells for cells in (*self.own_cells, *self.read_cells.values())}
        taken = {key: cells[rows] for key, cells in distinct.items()}
        return replace(
            self,
            own_cells=[taken[id(cells)] for cells in self.own_cells],
            stored_cells=[cells.take(rows) for cells in self.stored_cells],
            added_columns={name: cells[rows] for name, cells in self.added_columns.items()},
            read_cells={name: taken[id(cells)] for name, cells in self.read_cells.items()},
            X=self.X[rows],
            answer=self.answer.take(rows),
            truth=self.truth.take(rows) if self.truth else None,
            is_seen=None if self.is_seen is None else self.is_seen[rows],
        )

    def with_added(self, columns: dict[str, Array]) -> Scored:
        """In place of those that were added so far."""
        notices = list(self.notices)
        own_names = names_apart_from(columns, self.own_names, notices)
        pairs = zip(self.own_names, own_names, strict=True)
        renamed_labels = {new for old, new in pairs if old in self.categories}
        predicted_labels = {PREDICTION} if self.state.target.classes else set()
        return replace(
            self,
            own_names=own_names,
            added_columns=columns,
            notices=notices,
            categories=frozenset(renamed_labels | predicted_labels),
        )

    def write(
        self, path: str | Path, *other_inputs: str | Path, order: Array | None = None
    ) -> None:
        scored = self if order is None else self.only(order)
        keeps_types = scored.stored_cells and is_parquet_name(path)
        own = scored.stored_cells if keeps_types else scored.own_cells
        columns = [*own, *scored.added_columns.values()]
        inputs = [self.path, *other_inputs]
        write_columns(path, self.names, columns, inputs, self.decimal, categories=self.categories)


def score_file(
    state: ModelState,
    path: str | Path,
    options: ReadOptions | None = None,
    matches: Mapping[str, str] | None = None,
    progress: Progress = lambda _: None,
) -> Scored:
    """`matches` maps a column that the model needs to the other name that it has in this file."""
    path = Path(path)
    options = options or ReadOptions()
    matches = matches or {}
    grid, grid_to_score = _read_grids(state, path, options, matches, progress)
    own_cells = cells_of(grid)
    cells = own_cells if grid_to_score is grid else cells_of(grid_to_score)
    read_cells = dict(zip(grid.names, cells, strict=True))
    read_cells |= {needed: read_cells[present] for needed, present in matches.items()}

    rules = _cell_rules(state, options, grid_to_score)
    frame = frame_to_score(read_cells, state, rules)
    X, labels, notices = state.pipeline.transform_with_labels(frame, rules, path.name)
    grid.notices += notices
    answer = answer_rows(state.model, X)
    made = made_target(state, frame, rules, path.name, grid.notices)
    scorable = _scorable(state, X, answer)
    weights = read_weights(state, frame, rules, path.name)
    truth = read_truth(state, grid_to_score, scorable, path.name, made=made)
    if truth:
        truth = with_weights(truth, state, weights, grid.notices)

    added = prediction_columns(state.target, answer, grid.notices)
    scored = Scored(
        path=path,
        state=state,
        own_names=grid.names,
        own_cells=own_cells,
        stored_cells=list(grid.stored.values()),
        added_columns={},
        decimal=grid.reading.decimal,
        read_cells=read_cells,
        rules=rules,
        X=X,
        answer=answer,
        scores=None,
        notices=grid.notices,
        categories=_label_columns(state, grid.names, matches),
        truth=truth,
    )
    return _with_scores(_compared_with_training(scored, labels)).with_added(added)


def _compared_with_training(scored: Scored, labels: Mapping[str, Array]) -> Scored:
    pipeline = scored.state.pipeline
    distributions, seen_rows = read_summary(scored.state)
    if distributions is None or seen_rows is None:
        return scored
    values = file_values(pipeline, scored.X, labels)
    drift = distributions.compare(pipeline.inputs, values)
    y = scored.truth.y if scored.truth else None
    recognition = seen_rows.recognise(file_hashes(pipeline, values, scored.X), y)
    return replace(
        scored,
        drift=drift,
        recognition=recognition,
        is_seen=recognition.is_seen,
        notices=[*drift.notices, *scored.notices],
    )


def _with_scores(scored: Scored) -> Scored:
    state = scored.state
    truth = scored.truth
    notices = list(scored.notices)
    scores = None
    are_held_out = False
    if truth and scored.is_seen is not None:
        are_held_out = leaves_too_few(truth, scored.is_seen)
        truth = replace(truth, is_counted=truth.is_counted & ~scored.is_seen)
    if are_held_out:
        scores = held_out_scores(state)
    elif truth:
        scores = scores_against(truth, scored.answer, state)
        notices += _undefined_notices(scores, state.metadata.get("metric"))
    if scored.recognition:
        seen = seen_notices(scored.recognition, has_scores=bool(scores), are_held_out=are_held_out)
        notices = [*seen, *notices]
    return replace(
        scored, truth=truth, scores=scores, are_scores_held_out=are_held_out, notices=notices
    )


def _undefined_notices(scores: Scores, metric: str | None) -> list[str]:
    if metric is None or not is_undefined(scores.get(metric, 0)):
        return []
    return [why_undefined(metric, ["this file"])]


def _scorable(state: ModelState, X: Array, answer: Answer) -> Answer:
    """NaN for the rows without exposure, which training leaves out of its scores too."""
    if state.pipeline.exposure is None:
        return answer
    return Answer(np.where(X[:, -1:] > 0, answer.values, np.nan))


def _read_grids(
    state: ModelState,
    path: Path,
    options: ReadOptions,
    matches: Mapping[str, str],
    progress: Progress,
) -> Grids:
    readers = {matches.get(name, name): reader for name, reader in state.pipeline.readers.items()}
    shown = read_verbatim(path, options, list(readers), progress)

    def read_stored() -> Grid:
        as_stored = replace(options, as_stored=True, sheet=shown.reading.sheet)
        return read_verbatim(path, as_stored, list(readers), progress)

    grids = cells_as_learned(
        state, shown, read_stored=read_stored, readers=readers, source=path.name
    )
    names = grids.to_repeat.names
    absent = [name for name in matches.values() if name not in names]
    if absent:
        raise UserError(
            f"{path.name} has no column {listed(absent)}. Its columns are {listed(names, 30)}."
        )
    return grids


def _cell_rules(state: ModelState, options: ReadOptions, grid: Grid) -> CellRules:
    return replace(
        state.cell_rules,
        gap_words=(*state.cell_rules.gap_words, *options.gap_words),
        chosen_decimal=options.decimal,
        file_decimal=grid.reading.decimal if grid.decimal_is_proven else None,
        chosen_day_first=options.day_first,
        trusts_numbers=True,
    )


def _label_columns(
    state: ModelState, names: list[str], matches: Mapping[str, str]
) -> frozenset[str]:
    labels = [name for name, reader in state.pipeline.readers.items() if reader.reads_labels]
    if state.target.classes:
        labels.append(state.target.name)
    keys = {name_key(matches.get(name, name)) for name in labels}
    return frozenset(name for name in names if name_key(name) in keys)
