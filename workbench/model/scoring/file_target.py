"""Reading the target of a new file that has it too."""

from __future__ import annotations

import numpy as np
import pandas as pd

from workbench.data.reading.grid import Grid
from workbench.data.reading.verbatim import distinct_cells
from workbench.model.scoring.file_truth import FileTruth
from workbench.runtime.answer import Answer, Array
from workbench.runtime.columns import MissingColumnsError, find_column
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import listed
from workbench.runtime.reading.cells import decimal_evidence, distinct_texts, read_numbers
from workbench.runtime.reading.durations import with_durations
from workbench.runtime.reading.levels import NO_LEVEL, level_positions
from workbench.runtime.reading.percents import percent_signs, shift_point
from workbench.runtime.reading.raw_table import Texts
from workbench.runtime.reading.units import split_unit, units_in_words, without_unit
from workbench.runtime.state import ModelState, TargetColumn

SCALES_APART = 10  # halfway, by ratio, between a fraction and its percentage


def made_target(
    state: ModelState, frame: pd.DataFrame, rules: CellRules, source: str, notices: list[str]
) -> pd.Series | None:
    """The target as steps make it, if they do and the file has what they read."""
    if state.target_pipeline is None:
        return None
    own_notices: list[str] = []
    try:
        made = state.target_pipeline.made_columns(frame, rules, source, own_notices)
    except MissingColumnsError:
        return None
    notices += [notice for notice in own_notices if notice not in notices]
    return made[state.target.name]


def read_truth(
    state: ModelState,
    grid: Grid,
    answer: Answer,
    source: str,
    *,
    made: pd.Series | None,
) -> FileTruth | None:
    """None if no row has a usable target. Notices go to the grid's."""
    target = state.target
    if made is None:
        y = _target_in_file(state, grid, answer, source)
    elif target.classes:
        codes, texts = distinct_texts(made)
        y = _read_classes(target, Texts(codes=codes + 1, distinct=["", *texts]), grid.notices)
    else:
        y = np.where(np.isnan(answer.predictions), np.nan, made.to_numpy(dtype=float))
    if y is None:
        return None
    is_known = y != NO_LEVEL if target.classes else ~np.isnan(y)
    if not is_known.any():
        return None
    return FileTruth(y=y, is_counted=is_known)


def _target_in_file(state: ModelState, grid: Grid, answer: Answer, source: str) -> Array | None:
    target = state.target
    if state.target_pipeline and target.name in state.target_pipeline.readers:
        return None  # the file's column of that name is not the target until the steps change it
    position = find_column(target.name, grid.names, source)
    if position is None:
        return None
    cells = grid.columns[position]
    if target.classes:
        if not isinstance(cells, Texts):
            cells = distinct_cells(grid.numbers[grid.names[position]].texts)
        return _read_classes(target, cells, grid.notices)
    if isinstance(cells, Texts):
        cells = _without_unit(target, cells, grid.notices)
        y = _read_numbers(target, cells, grid.reading.decimal)
        has_sign = percent_signs(cells.distinct)[cells.codes]
    else:
        y = cells
        has_sign = np.zeros(len(y), dtype=bool)
    y = np.where(np.isnan(answer.predictions), np.nan, y)
    return _on_predicted_scale(target, y, has_sign, answer.predictions, grid.notices)


def _read_classes(target: TargetColumn, cells: Texts, notices: list[str]) -> Array:
    positions = level_positions(target.class_names, cells.distinct)
    unseen = [
        text
        for text, position in zip(cells.distinct, positions, strict=True)
        if text and position == NO_LEVEL
    ]
    if unseen:
        notices.append(
            f"The scores leave out rows whose target the model has never seen ({listed(unseen)})."
        )
    return np.array(positions)[cells.codes]


def _without_unit(target: TargetColumn, cells: Texts, notices: list[str]) -> Texts:
    if not target.unit:
        return cells
    quantities = [split_unit(text) for text in cells.distinct]
    numbers, others = without_unit(quantities, target.unit, rows=cells.counts().tolist())
    if others:
        notices.append(
            f"'{target.name}' is predicted in {target.unit}, so the scores leave out "
            f"{units_in_words(others.most_common())}."
        )
    return Texts(codes=cells.codes, distinct=numbers)


def _read_numbers(target: TargetColumn, cells: Texts, file_decimal: str) -> Array:
    decimal = decimal_evidence(cells.distinct).proven or file_decimal
    numbers = read_numbers(cells.distinct, decimal)
    return with_durations(numbers, cells.distinct, target.clock)[cells.codes]


def _on_predicted_scale(
    target: TargetColumn, y: Array, has_sign: Array, predictions: Array, notices: list[str]
) -> Array:
    """A target of percentages as 28 or as 0.28, whichever is the size of the predictions."""
    if np.isnan(y).all():
        return y
    size = np.nanmean(np.abs(y))
    predicted_size = np.nanmean(np.abs(predictions))
    if target.is_percent:
        if has_sign.any() or not 0 < SCALES_APART * size < predicted_size:
            return y
        notices.append(
            f"'{target.name}' seems to hold fractions here, so for the scores 0.28 was read as 28%."
        )
        return shift_point(y, 2)
    if not has_sign.any() or size <= SCALES_APART * predicted_size:
        return y
    notices.append(
        f"The model predicts '{target.name}' as a fraction, so for the scores 28% was read as 0.28."
    )
    return np.where(has_sign, shift_point(y, -2), y)
