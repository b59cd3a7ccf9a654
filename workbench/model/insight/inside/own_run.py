"""An inner block as a run of its own, so that whatever scores an ensemble can score it."""

from __future__ import annotations

from dataclasses import replace

from workbench.evaluation.fits import Cache
from workbench.model.design.design import Design
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.model.training.training import Training
from workbench.runtime.nodes.stack import StackNode


def reads_answers(subject: Subject) -> bool:
    """Whether it is part of a stack's final model, which cannot be scored without the stack."""
    return any(isinstance(outer, StackNode) for outer in subject.around)


def is_scored_in(run: Run, subject: Subject) -> bool:
    """Whether the run has held-out answers of it and of its members."""
    if subject.block.uid == run.root.uid:
        return True
    return all(part.block.uid in run.results for part in (subject, *subject.members))


def own_run(run: Run, subject: Subject, cache: Cache) -> Run:
    """On the run's folds, and without the design's threshold, which belongs to the outermost.

    A block that was only fitted within another, such as a bag, is trained alone here. That costs
    about as much as one of its copies did.
    """
    if subject.block.uid == run.root.uid:
        return run
    named = tuple(replace(member, name=run.titles[member.uid]) for member in subject.block.members)
    design = Design(root=replace(subject.block, name=subject.title, members=named))
    if not is_scored_in(run, subject):
        training = Training(
            run.problem,
            design,
            cache,
            known=run.fits,
            folds=run.folds,
            quantile=run.scored_quantile,
        )
        return training.run()
    assert subject.node is not None
    return replace(run, design=design, model=subject.node, fold_models=(), test_answer=None)
