"""The row weights in a new file, which its scores use and its predictions do not need."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.model.scoring.file_truth import FileTruth
from workbench.runtime.answer import Array
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.errors import counted, listed_rows
from workbench.runtime.state import ModelState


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


def with_weights(
    truth: FileTruth, state: ModelState, weights: Array | None, notices: list[str]
) -> FileTruth:
    """Rows without a usable weight no longer count, unless no row has one."""
    if state.weight_pipeline is None:
        return truth
    name = state.weight_pipeline.inputs[0].name
    has_weight = truth.is_counted & _is_usable(weights)
    if not has_weight.any():
        notices.append(
            f"The model was trained with the weights in '{name}'. This file has none, "
            "so its scores are unweighted, and may differ from those in training."
        )
        return truth
    notices += _left_out_notices(name, np.flatnonzero(truth.is_counted & ~has_weight))
    return replace(truth, is_counted=has_weight, weights=weights)


def _is_usable(weights: Array | None) -> Array | bool:
    return False if weights is None else np.isfinite(weights) & (weights > 0)


def _left_out_notices(name: str, rows: Array) -> list[str]:
    if not len(rows):
        return []
    return [
        f"The scores leave out {counted(len(rows), 'row')} whose weight, '{name}', is not a "
        f"number above zero ({listed_rows(rows)})."
    ]
