"""Scoring a new file with a trained model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.reading.grid import Grid
from workbench.data.reading.parsing import Progress
from workbench.data.reading.tables import read_verbatim
from workbench.data.table import ReadOptions
from workbench.data.writing.tables import write_columns
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.metrics import Scores, score
from workbench.model.scoring.stored_cells import cells_as_learned
from workbench.runtime.answer import ABSTAIN, Answer, Array, Node
from workbench.runtime.columns import encode_frame, find_column, level_positions
from workbench.runtime.errors import UserError, counted, listed
from workbench.runtime.nodes import in_parts
from workbench.runtime.reading.cells import decimal_evidence, name_key, read_numbers
from workbench.runtime.reading.durations import read_durations
from workbench.runtime.reading.percents import percent_signs, shift_point
from workbench.runtime.reading.raw_table import Texts

SCALES_APART = 10  # halfway, by ratio, between a fraction and its percentage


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

    @property
    def rows(self) -> int:
        return len(self.columns[0])

    def write(
        self, path: str | Path, *other_inputs: str | Path, order: Array | None = None
    ) -> None:
        columns = self.columns if order is None else [cells[order] for cells in self.columns]
        inputs = [self.path, *other_inputs]
        write_columns(path, self.names, columns, inputs, self.decimal, categories=self.categories)


def _on_predicted_scale(
    state: Node, y: Array, cells: Texts, predictions: Array, notices: list[str]
) -> Array:
    """A target of percentages as 28 or as 0.28, whichever is the size of the predictions."""
    if np.isnan(y).all():
        return y
    name = state["metadata"]["target"]
    signed = percent_signs(cells.distinct)[cells.codes]
    size = np.nanmean(np.abs(y))
    predicted_size = np.abs(predictions).mean()
    if state["reading"].get("target_is_percent"):
        if signed.any() or not 0 < SCALES_APART * size < predicted_size:
            return y
        notices.append(
            f"'{name}' seems to hold fractions here, so for the scores 0.28 was read as 28%."
        )
        return shift_point(y, 2)
    if not signed.any() or size <= SCALES_APART * predicted_size:
        return y
    notices.append(
        f"The model predicts '{name}' as a fraction, so for the scores 28% was read as 0.28."
    )
    return np.where(signed, shift_point(y, -2), y)


def _row_texts(grid: Grid) -> list[Array]:
    return [
        np.array(cells.distinct, dtype=object)[cells.codes]
        for cells in grid.columns
        if isinstance(cells, Texts)
    ]


def _against_target(state: Node, grid: Grid, answer: Answer, source: str) -> Scores | None:
    at = find_column(state["metadata"]["target"], grid.names, source)
    if at is None or not isinstance(cells := grid.columns[at], Texts):
        return None
    if state["classes"]:
        positions = np.array(level_positions(state["class_names"], cells.distinct))
        y, known = positions[cells.codes], positions[cells.codes] >= 0
        if unknown := [
            text
            for text, position in zip(cells.distinct, positions, strict=True)
            if position < 0 and text
        ]:
            grid.notices.append(
                f"The scores leave out rows whose target the model has never seen ({listed(unknown)})."
            )
    else:
        y = read_numbers(
            cells.distinct, decimal_evidence(cells.distinct)[0] or grid.reading.decimal
        )[cells.codes]
        if clock := state["reading"].get("target_clock"):
            y = np.where(np.isnan(y), read_durations(cells.distinct, clock)[cells.codes], y)
        y = _on_predicted_scale(state, y, cells, answer.predictions, grid.notices)
        known = ~np.isnan(y)
    return score(answer.take(known), y[known], state["positive"]) if known.any() else None


def _added_columns(state: Node, answer: Answer, notices: list[str]) -> dict[str, Array]:
    if answer.labels is None:
        if state["reading"].get("target_is_percent"):
            notices.append("The predictions are percentages: 28 means 28%.")
        return {"prediction": answer.predictions}
    if silent := int((answer.labels == ABSTAIN).sum()):
        notices.append(
            f"The members disagreed on {counted(silent, 'row')}, whose prediction is empty."
        )
    names = state["class_names"]
    probabilities = {f"probability_{name}": answer.values[:, at] for at, name in enumerate(names)}
    return {"prediction": np.array([*names, ""], dtype=object)[answer.labels], **probabilities}


def _categories(state: Node, names: list[str], matches: Mapping[str, str]) -> frozenset[str]:
    labels = [spec["name"] for spec in state["inputs"] if spec["type"] in ("category", "text")]
    if state["classes"]:
        labels += [state["metadata"]["target"], "prediction"]
    keys = {name_key(matches.get(name, name)) for name in labels}
    return frozenset(name for name in names if name_key(name) in keys)


def score_file(
    state: Node,
    path: str | Path,
    options: ReadOptions | None = None,
    matches: Mapping[str, str] | None = None,
    progress: Progress = lambda _: None,
) -> Scored:
    """`matches` says which of the file's columns stands for an input that it has under another name."""
    path, options, matches = Path(path), options or ReadOptions(), matches or {}
    grid = read_verbatim(
        path,
        options,
        [matches.get(spec["name"], spec["name"]) for spec in state["inputs"]],
        progress,
    )
    grid, as_learned = cells_as_learned(state, grid, path, options, matches, progress)
    if absent := [name for name in matches.values() if name not in grid.names]:
        raise UserError(
            f"{path.name} has no column {listed(absent)}. Its columns are {listed(grid.names, 30)}."
        )
    own = _row_texts(grid)
    inputs = own if as_learned is grid else _row_texts(as_learned)
    frame = pd.DataFrame(dict(zip(grid.names, inputs, strict=True)), dtype=object, copy=False)
    frame = frame.assign(**{wanted: frame[present] for wanted, present in matches.items()})
    reading = {
        "gap_words": [*state["reading"]["gap_words"], *options.gap_words],
        "as_shown": state["reading"].get("as_shown", False),
        "chosen_decimal": options.decimal,
        "chosen_day_first": options.day_first,
    }
    X, notices = encode_frame(frame, state["inputs"], reading, path.name)
    grid.notices += notices
    answer = in_parts(lambda rows: answer_compiled(state["model"], X[rows]), len(X), X.shape[1])
    scores = _against_target(state, as_learned, answer, path.name)
    added = _added_columns(state, answer, grid.notices)
    names = list(grid.names)
    for at, name in enumerate(names):
        while names[at] in added or names.count(names[at]) > 1:
            names[at] += "_input"
        if names[at] != name:
            grid.notices.append(
                f"The file already had a column '{name}'; it is kept as '{names[at]}'."
            )
    return Scored(
        path,
        [*names, *added],
        [*own, *added.values()],
        len(added),
        grid.reading.decimal,
        scores,
        grid.notices,
        categories=_categories(state, [*names, *added], matches),
    )
