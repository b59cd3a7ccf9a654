"""One row with some cells typed over, taken through the steps and the encoders."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from workbench.evaluation.dataset import Split
from workbench.features.learning import learn_source
from workbench.model.problem.problem import Problem
from workbench.model.reasons.cells import cell_texts
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.pipeline import Pipeline
from workbench.runtime.steps import compute_column


class EncodedRow(NamedTuple):
    X: Array
    notices: list[str]  # those that scoring a file would give
    made: dict[str, str]  # the cells that steps make, as they now come out


def encoded_row(problem: Problem, split: Split, row: int, edits: Mapping[str, str]) -> EncodedRow:
    """An edit of a step's source flows through the steps. An edit of its result overrules it."""
    pipeline = problem.pipeline_for(split)
    table = problem.table
    rules = CellRules(gap_words=table.reading.gap_words)
    made_names = {step.name for step in pipeline.steps}
    typed = {name: text for name, text in edits.items() if name not in made_names}
    texts = {name: typed.get(name, table.column(name).text(row)) for name in pipeline.readers}
    cells = pd.DataFrame(texts, index=[0], dtype=object)  # Arrow refuses half an emoji

    notices: list[str] = []
    made = _run_steps(problem, pipeline, cells, edits, rules=rules, notices=notices)
    for name in made_names:
        cells[name] = made[name]
    X, further = replace(pipeline, steps=(), sources=()).transform(cells, rules)
    return EncodedRow(
        X=X,
        notices=list(dict.fromkeys([*notices, *further])),
        made={name: cell_texts(made[name])[0] for name in made_names},
    )


def _run_steps(
    problem: Problem,
    pipeline: Pipeline,
    cells: pd.DataFrame,
    edits: Mapping[str, str],
    *,
    rules: CellRules,
    notices: list[str],
) -> pd.DataFrame:
    frame = pd.DataFrame(index=cells.index)
    for encoder in pipeline.sources:
        frame[encoder.name] = encoder.read_for_steps(cells[encoder.name], rules, notices)
    last_to_make = {step.name: step for step in pipeline.steps}
    for step in pipeline.steps:
        if step.name in edits and last_to_make[step.name] is step:
            reader = learn_source(problem.prepared_table.column(step.name))
            typed = pd.Series([edits[step.name]], dtype=object)
            frame[step.name] = reader.read_for_steps(typed, rules, notices)
        else:
            frame[step.name] = compute_column(step, frame)
    return frame
