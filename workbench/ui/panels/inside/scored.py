"""What the views of an ensemble's held-out scores share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from workbench.model.insight.inside.own_run import is_scored_in, own_run, reads_answers
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.ui.panels.inside.base import InsidePanel

NOTHING_TO_COMBINE = "Put two or more models in this block and train, to compare them here."
IN_FINAL_MODEL = (
    "This block is in a stack's final model, and reads the other members' answers, so it has no "
    "held-out scores of its own. Select the stack."
)
FITTED_TOGETHER = (
    "Specialised experts are trained together, so they have no held-out answers of their own."
)
SCORED_ALONE = "It is scored on its own here, outside the block that holds it."


class ScoredPanel(InsidePanel):
    """A subclass overrides `draw_scores`."""

    waits_for_node = False

    def draw_subject(self, subject: Subject) -> str | None:
        run = self.trainer.run
        if run is None or self.live is not None:
            return self.untrained(self.shows)
        if len(subject.members) < 2:
            return NOTHING_TO_COMBINE
        if reads_answers(subject):
            return IN_FINAL_MODEL
        if not subject.block.fits_members_apart:
            return FITTED_TOGETHER
        return self.draw_scores(subject, partial(own_run, run, subject, self.trainer.cache))

    def draw_scores(self, subject: Subject, find_run: Callable[[], Run]) -> str | None:
        """`find_run` gives the block as a run of its own. Call it in the background."""
        raise NotImplementedError

    def scope_in_words(self, subject: Subject) -> str:
        """Empty, unless the scores are not the run's."""
        run = self.trainer.run
        return "" if run is None or is_scored_in(run, subject) else SCORED_ALONE
