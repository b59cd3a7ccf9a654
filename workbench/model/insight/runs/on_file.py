"""Two models, compared on a labelled file that neither was trained on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.table import Column, Reading, Table
from workbench.evaluation.dataset import Dataset
from workbench.model.drift.seen_rows import Overlap
from workbench.model.insight.runs.pairing import (
    FEWEST_PAIRED,
    Outcome,
    Pair,
    all_classes,
    in_classes,
)
from workbench.model.scoring.file_truth import FileTruth
from workbench.model.scoring.scoring import Scored, score_file
from workbench.runtime.answer import Array
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.errors import UserError, counted
from workbench.runtime.reading.cells import read_numbers
from workbench.runtime.reading.levels import level_positions
from workbench.runtime.state import ModelState


@dataclass(frozen=True, eq=False, kw_only=True)
class ComparedModel:
    name: str
    state: ModelState
    group: str | None = None  # the column whose rows err together


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTest:
    path: Path
    pair: Pair
    notes: list[str]

    def outcome(self, leading: str) -> Outcome:
        return self.pair.outcome(leading, self.notes)


def try_on_file(
    old: ComparedModel, new: ComparedModel, path: Path, matches: Mapping[str, str] | None = None
) -> FileTest:
    """`matches` names the file's column for any that a model calls otherwise."""
    if bool(old.state.target.classes) != bool(new.state.target.classes):
        raise _different_targets(old, new, path)
    old_scored, old_truth = _scored(old, path, matches or {})
    new_scored, new_truth = _scored(new, path, matches or {})
    rows = np.flatnonzero(old_truth.is_counted & new_truth.is_counted)
    if len(rows) < FEWEST_PAIRED:
        how_many = f"Only {len(rows):,}" if len(rows) else "None"
        raise UserError(
            f"{how_many} of the {counted(new_scored.rows, 'row')} in {path.name} have an "
            "actual value and are new to both models. Choose a file with at least "
            f"{FEWEST_PAIRED} rows that neither was trained on."
        )
    truth = new_truth.take(rows)
    old_y = old_truth.y[rows]
    class_names, places = _matched_classes(old.state, new.state, old_y=old_y, new_y=truth.y)
    if not np.allclose(places[old_y] if class_names else old_y, truth.y, atol=0):
        raise _different_targets(old, new, path)

    table = _table_of(new_scored)
    group = table.by_name.get(new.group or old.group or "")
    data = Dataset(
        X=np.empty((len(rows), 0)),
        y=truth.y,
        n_classes=len(class_names),
        features=(),
        fold=np.zeros(len(rows), dtype=int),
        scored_folds=(0,),
        groups=None if group is None else _groups(group.floats()[rows]),
        weights=truth.weights,
    )
    pair = Pair(
        old_name=old.name,
        new_name=new.name,
        old=in_classes(old_scored.answer.take(rows), len(class_names), places),
        new=in_classes(new_scored.answer.take(rows), len(class_names)),
        data=data,
        class_names=class_names,
        positive=new.state.target.positive,
        table=table,
        table_rows=rows,
        target=new.state.target.name,
    )
    notes = [_rows_in_words(new_scored, len(rows))]
    notes += [
        f"{model.name} cannot tell its training rows from new ones. Any here will flatter it."
        for model, scored in ((old, old_scored), (new, new_scored))
        if scored.recognition is None or scored.recognition.overlap is Overlap.UNCLEAR
    ]
    notes += _notices({old.name: old_scored.notices, new.name: new_scored.notices})
    return FileTest(path=path, pair=pair, notes=notes)


def _scored(
    model: ComparedModel, path: Path, matches: Mapping[str, str]
) -> tuple[Scored, FileTruth]:
    needed = model.state.pipeline.readers
    own_matches = {name: other for name, other in matches.items() if name in needed}
    try:
        scored = score_file(model.state, path, matches=own_matches)
    except MissingColumnsError as error:
        error.args = (f"{model.name}: {error}",)
        raise
    if scored.truth is None:
        raise UserError(
            f"{path.name} has no values of '{model.state.target.name}' to test {model.name} "
            "against. Choose a file that has that column, written as it was in training."
        )
    return scored, scored.truth


def _different_targets(old: ComparedModel, new: ComparedModel, path: Path) -> UserError:
    return UserError(
        f"{old.name} predicts '{old.state.target.name}' and {new.name} predicts "
        f"'{new.state.target.name}', which are not the same thing in {path.name}. "
        "Choose two models of one target."
    )


def _matched_classes(
    old: ModelState, new: ModelState, *, old_y: Array, new_y: Array
) -> tuple[list[str], Array]:
    """By the rows that they share, since names may differ. A class without rows goes by name."""
    old_names = old.target.class_names
    places = np.array(level_positions(new.target.class_names, old_names), dtype=int)
    if old_names:
        places[old_y] = new_y
    return all_classes(old_names, new.target.class_names, places)


def _groups(values: Array) -> Array:
    """A row with a gap is a group of its own."""
    codes, _ = pd.factorize(values)
    return np.where(codes < 0, -1 - np.arange(len(codes)), codes)


def _table_of(scored: Scored) -> Table:
    """The file's own cells, to list beside the answers."""
    columns = []
    for name, cells in zip(scored.own_names, scored.own_columns, strict=True):
        codes, texts = pd.factorize(pd.Series(cells, dtype=object).mask(cells == ""))
        numbers = read_numbers(list(texts), scored.decimal)
        if name in scored.categories or np.isnan(numbers).any():
            columns.append(Column(name, "category", codes, levels=tuple(texts)))
        else:
            columns.append(Column(name, "number", np.append(numbers, np.nan)[codes]))
    reading = Reading("", separator="", decimal=scored.decimal, skip_lines=0, has_header=True)
    return Table(scored.path.name, tuple(columns), reading)


def _rows_in_words(scored: Scored, n_paired: int) -> str:
    weighted = f", weighted by '{scored.weight}'" if scored.weight else ""
    of_file = f"{counted(scored.rows, 'row')} of {scored.path.name}{weighted}."
    if n_paired == scored.rows:
        return f"Both are scored on all {of_file}"
    return (
        f"Both are scored on {n_paired:,} of the {of_file} The others have no usable actual "
        "value, or one of the models was trained on them."
    )


def _notices(by_model: dict[str, list[str]]) -> list[str]:
    """One that both have is said once."""
    notices = [
        notice if all(notice in each for each in by_model.values()) else f"{name}: {notice}"
        for name, own in by_model.items()
        for notice in own
    ]
    return list(dict.fromkeys(notices))
