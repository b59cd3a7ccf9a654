"""Scoring a changed design from a run's cached predictions."""

from __future__ import annotations

from workbench.evaluation.fits import Cache
from workbench.evaluation.results import Result
from workbench.model.design.check import check
from workbench.model.design.design import Design
from workbench.model.training.run import Run
from workbench.model.training.training import Training


def recombined_result(run: Run, design: Design, cache: Cache) -> Result | None:
    """On the run's own folds. None if the design is unsound, or a member would need a new fit.

    A stack's own final model is fitted here.
    """
    if any(finding.stops_training for finding in check(design, run.problem)):
        return None
    training = Training(
        run.problem, design, cache, known=run.fits, folds=run.folds, quantile=run.scored_quantile
    )
    missing = training.missing_for_score()
    needs_members = any(request.recipe is not training.root for request in missing)
    return None if needs_members else training.score()
