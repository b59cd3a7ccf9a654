"""The row weights in a new file, which its scores use and its predictions do not need."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.evaluation.metrics import Scores, quantile_of, score, scored_metrics
from workbench.runtime.answer import Answer, Array
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import counted, listed_rows
from workbench.runtime.state import ModelState


class FileScores(NamedTuple):
    scores: Scores | None = None
    weight: str | None = None  # the column by which they are weighted


def read_weights(
    state: ModelState, frame: pd.DataFrame, rules: CellRules, source: str
) -> Array | None:
    """None if the model was trained without any, or the file lacks what they come from."""
    if state.weight_pipeline is None:
        return None
    try:
        matrix, _ = state.weight_pipeline.transform(frame, rules, source)
    except MissingColumnsError:
        return None
    return matrix[:, 0]


def weighted_scores(
    state: ModelState,
    answer: Answer,
    y: Array,
    *,
    is_known: Array,
    weights: Array | None,
    notices: list[str],
) -> FileScores:
    """`is_known` marks the rows that have a target."""
    weight = None
    if state.weight_pipeline is not None:
        name = state.weight_pipeline.inputs[0].name
        has_weight = is_known & _is_usable(weights)
        if has_weight.any():
            notices += _left_out_notices(name, np.flatnonzero(is_known & ~has_weight))
            is_known = has_weight
            weight = name
        else:
            notices.append(
                f"The model was trained with the weights in '{name}'. This file has none, "
                "so its scores are unweighted, and may differ from those in training."
            )
    y = y[is_known]
    quantile = quantile_of(state.metadata.get("metric"))
    scores = score(
        answer.take(is_known),
        y,
        state.target.positive,
        weights[is_known] if weight and weights is not None else None,
        names=scored_metrics(len(state.target.classes), y, quantile),
    )
    return FileScores(scores=scores, weight=weight)


def _is_usable(weights: Array | None) -> Array | bool:
    return False if weights is None else np.isfinite(weights) & (weights > 0)


def _left_out_notices(name: str, rows: Array) -> list[str]:
    if not len(rows):
        return []
    return [
        f"The scores leave out {counted(len(rows), 'row')} whose weight, '{name}', is not a "
        f"number above zero ({listed_rows(rows)})."
    ]
