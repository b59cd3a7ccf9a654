"""Keeping the rows that a model was trained on out of a file's scores, and saying so."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.metrics import Scores
from workbench.model.drift.seen_rows import Overlap, Recognition
from workbench.model.drift.shares import show_share
from workbench.model.scoring.file_truth import FileTruth
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted
from workbench.runtime.state import ModelState

FEWEST_NEW_ROWS = 20
NOTABLE_CHANCE = 0.05
MAY_FLATTER = "If the model was trained on these rows, that flatters it."
IN_THEIR_PLACE = "the held-out scores from training are shown in their place"
HONEST_LIST = "In the window, “This table, held out” in Use › List predicts those rows honestly."


def leaves_too_few(truth: FileTruth, is_seen: Array) -> bool:
    """Whether the rows that would count were all, or nearly all, trained on."""
    n_seen = int((truth.is_counted & is_seen).sum())
    n_new = int(truth.is_counted.sum()) - n_seen
    return n_new < min(FEWEST_NEW_ROWS, n_seen)


def held_out_scores(state: ModelState) -> Scores:
    scores = state.metadata["scores"]
    return {name: np.nan if value is None else value for name, value in scores.items()}


def seen_notices(recognition: Recognition, *, has_scores: bool, are_held_out: bool) -> list[str]:
    if recognition.overlap is not Overlap.REAL:
        return []
    n_rows = len(recognition.is_seen)
    n_seen = int(recognition.is_seen.sum())
    notice = (
        f"The model was trained on {n_seen:,} of this file's {counted(n_rows, 'row')}, "
        "so its predictions there look better than they would on new rows."
    )
    if are_held_out:
        notice += f" Too few other rows are left for scores, so {IN_THEIR_PLACE}."
    elif has_scores:
        notice += " The scores leave them out."
    if n_seen < n_rows and recognition.chance >= NOTABLE_CHANCE:
        notice += (
            f" About {show_share(recognition.chance)} of new rows equal a training row by chance, "
            "and are counted among them, so the rest lean to unusual rows."
        )
    return [f"{notice} {HONEST_LIST}"]


def scores_sentence(scores: str, recognition: Recognition | None, *, are_held_out: bool) -> str:
    """`scores` are in words."""
    if are_held_out:
        return (
            "This file has too few rows that the model was not trained on for scores of its own, "
            f"so {IN_THEIR_PLACE}: {scores}."
        )
    opening = f"Against its own target: {scores}."
    if recognition is None:
        return f"{opening} {MAY_FLATTER}"
    equal = counted(int(recognition.is_equal.sum()), "row")
    endings = {
        Overlap.NONE: "The model was trained on none of these rows.",
        Overlap.CHANCE: f"That includes {equal} like a training row, about as chance would give.",
        Overlap.UNCLEAR: f"Here, new rows cannot be told from training rows. {MAY_FLATTER}",
        Overlap.REAL: f"That leaves out {equal} that the model was trained on.",
    }
    return f"{opening} {endings[recognition.overlap]}"
