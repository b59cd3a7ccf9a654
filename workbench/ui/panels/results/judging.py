"""The choices that every score rests on: the leading metric and the positive class."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.results.scores import ScoreTable
from workbench.ui.widgets import Choice, boxed, label, row


class Judging:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self.leading = Choice("Leading metric", self._set_metric)
        self.positive = Choice("Positive class", self._set_positive, characters=14)
        self._classes = boxed(row(label("Positive class", "muted"), self.positive))
        self.widget = boxed(row(label("Judge by", "muted"), self.leading, self._classes))

    def show(self, scores: ScoreTable) -> None:
        target = scores.target
        self.leading.offer(scores.metric_choices.items(), scores.leading)
        self.positive.offer(((name, name) for name in target.class_names), target.positive_name)
        self._classes.setVisible(target.has_classes)
        # The open target may lack the classes of another table's run.
        self.positive.setEnabled(not self._trainer.foreign_source)

    def _set_metric(self, name: str) -> None:
        self._trainer.session.edit_setup("Change the metric", metric=name)

    def _set_positive(self, name: str) -> None:
        self._trainer.session.edit_setup("Change the positive class", positive=name)
