"""Scoring a new file with a trained model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.reading.grid import Grid
from workbench.data.reading.progress import Progress
from workbench.data.reading.tables import read_verbatim
from workbench.data.table import ReadOptions
from workbench.data.writing.tables import write_columns
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.metric_listing import scores_in_words
from workbench.evaluation.metric_spec import is_undefined
from workbench.evaluation.metrics import Scores, why_undefined
from workbench.model.scoring.added_columns import PREDICTION, names_apart_from, prediction_columns
from workbench.model.scoring.file_target import made_target, score_against_target
from workbench.model.scoring.file_weights import read_weights
from workbench.model.scoring.stored_cells import Grids, cells_as_learned
from workbench.runtime.answer import Answer, Array, in_parts
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import UserError, listed
from workbench.runtime.reading.cells import name_key
from workbench.runtime.reading.raw_table import Texts
from workbench.runtime.state import ModelState


@dataclass(frozen=True, eq=False)
class Scored:
    path: Path
    names: list[str]
    columns: list[Array]  # the file's own, as typed, then the added ones
    added: int
    decimal: str
    scores: Scores | None  # if the file has the target
    notices: list[str]
    categories: frozenset[str] = frozenset()  # the columns that the model knows as labels
    metric: str | None = None  # the one that led in training
    weight: str | None = None  # the column by which the scores are weighted

    @property
    def scores_in_words(self) -> str:
        words = scores_in_words(self.scores, self.metric) if self.scores else ""
        return f"{words}, weighted by '{self.weight}'" if self.weight else words

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    def write(
        self, path: str | Path, *other_inputs: str | Path, order: Array | None = None
    ) -> None:
        columns = self.columns if order is None else [cells[order] for cells in self.columns]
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
    own_columns = _row_texts(grid)
    cells = own_columns if grid_to_score is grid else _row_texts(grid_to_score)
    frame = pd.DataFrame(dict(zip(grid.names, cells, strict=True)), dtype=object, copy=False)
    frame = frame.assign(**{needed: frame[present] for needed, present in matches.items()})

    rules = _cell_rules(state, options)
    X, notices = state.pipeline.transform(frame, rules, path.name)
    grid.notices += notices
    answer = in_parts(lambda rows: answer_compiled(state.model, X[rows]), len(X), X.shape[1])
    made = made_target(state, frame, rules, path.name, grid.notices)
    scorable = _scorable(state, X, answer)
    weights = read_weights(state, frame, rules, path.name)
    scores, weight = score_against_target(
        state, grid_to_score, scorable, path.name, made=made, weights=weights
    )
    if scores:
        grid.notices += _undefined_notices(scores, state.metadata.get("metric"))

    added = prediction_columns(state.target, answer, grid.notices)
    own_names = names_apart_from(added, grid.names, grid.notices)
    return Scored(
        path=path,
        names=[*own_names, *added],
        columns=[*own_columns, *added.values()],
        added=len(added),
        decimal=grid.reading.decimal,
        scores=scores,
        notices=grid.notices,
        categories=_label_columns(state, [*own_names, *added], matches),
        metric=state.metadata.get("metric"),
        weight=weight,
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


def _row_texts(grid: Grid) -> list[Array]:
    return [
        np.array(cells.distinct, dtype=object)[cells.codes]
        for cells in grid.columns
        if isinstance(cells, Texts)
    ]


def _cell_rules(state: ModelState, options: ReadOptions) -> CellRules:
    return replace(
        state.cell_rules,
        gap_words=(*state.cell_rules.gap_words, *options.gap_words),
        chosen_decimal=options.decimal,
        chosen_day_first=options.day_first,
    )


def _label_columns(
    state: ModelState, names: list[str], matches: Mapping[str, str]
) -> frozenset[str]:
    labels = [name for name, reader in state.pipeline.readers.items() if reader.reads_labels]
    if state.target.classes:
        labels += [state.target.name, PREDICTION]
    keys = {name_key(matches.get(name, name)) for name in labels}
    return frozenset(name for name in names if name_key(name) in keys)
