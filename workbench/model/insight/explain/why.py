"""One row's answer, taken apart by column."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.model.insight.explain.account import SEEN_ROW, judge_for
from workbench.model.insight.explain.what_if import encoded_row
from workbench.model.reasons.cells import table_cells
from workbench.model.reasons.explaining import explainer_in
from workbench.model.reasons.waterfall import Waterfall, waterfall_of
from workbench.model.training.run import Run
from workbench.runtime.answer import Array

MOST_STEPS = 12
HOW_TO_READ = "How far each cell moves the model's answer, which need not be a cause."
ESTIMATED = "For this design the parts are estimates, though they add up exactly."


@dataclass(frozen=True, kw_only=True)
class Why:
    waterfall: Waterfall | None  # None without a prediction
    words: str


def why_for(run: Run, row: int, edits: Mapping[str, str]) -> Why:
    """`row` is a table row, and `edits` are cells typed in place of its own."""
    judge = judge_for(run, row)
    X, notices, made = encoded_row(run.problem, judge.split, row, edits)
    contributions = explainer_in(run, judge.model, judge.split).explain(X)
    own_cells = table_cells(run.problem.prepared_table, np.array([row]))
    changed = {**made, **edits} if edits else {}

    def cells(name: str, positions: Array) -> Sequence[str]:
        return [changed[name]] if name in changed else own_cells(name, positions)

    waterfall = waterfall_of(contributions, 0, cells, MOST_STEPS)
    sentences = [] if waterfall is None else [HOW_TO_READ]
    if waterfall is not None and contributions.is_sampled:
        sentences.append(ESTIMATED)
    if judge.has_seen_row:
        sentences.append(SEEN_ROW)
    return Why(waterfall=waterfall, words=" ".join([*sentences, *notices]))
