"""How much a column of free text tells, by what the text encoder makes of its words."""

from __future__ import annotations

import numpy as np

from workbench.data.table import Column
from workbench.engine.core.scope import current
from workbench.features.learning import select_rows
from workbench.features.split_learner import TargetOutline
from workbench.features.text.learner import TextLearner
from workbench.features.training_rows import TrainingRows
from workbench.model.insight.data.explore.scope import ExploredTarget
from workbench.model.insight.data.explore.telling import MOST_CLASSES, Telling, size_groups
from workbench.runtime.answer import Array

PARTS = 5
STRENGTHS = 4  # into which the rows that lean to one class are divided


def is_free_text(column: Column) -> bool:
    return TextLearner.suits(column)


def words_tell(column: Column, outcome: ExploredTarget, telling: Telling) -> float:
    """`telling` is that of `outcome`."""
    scores = _held_out_scores(column, outcome, telling)
    if scores.shape[1] == 1:
        return telling.of_groups(size_groups(scores[:, 0]))
    highest = scores.max(axis=1)
    strength = np.searchsorted(np.quantile(highest, np.arange(1, STRENGTHS) / STRENGTHS), highest)
    return telling.of_groups(scores.argmax(axis=1) * STRENGTHS + strength)


def _held_out_scores(column: Column, outcome: ExploredTarget, telling: Telling) -> Array:
    """Rows × scores. No row is scored by an encoder that has seen it."""
    y, names = outcome.commonest_classes(MOST_CLASSES)
    texts = select_rows(column, outcome.rows)
    encoder = TextLearner.unfitted(texts, TargetOutline(measure=outcome.name, classes=tuple(names)))
    training = TrainingRows(
        rows=np.arange(len(y)),
        y=y,
        weights=telling.weights,
        parts=telling.fold % PARTS,
        n_classes=len(names),
        residuals=lambda: y,  # there are no other columns to take off
        residuals_key="",
        check_stop=current().stop.check,
    )
    return TextLearner(encoder, texts).fit(training).features[:, : encoder.n_scores]
