"""Other ways to combine a run's members, scored from cached predictions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.evaluation.diagnostics import dissent
from workbench.evaluation.fits import Cache
from workbench.evaluation.metrics import Scores
from workbench.evaluation.results import Result
from workbench.evaluation.selection import cross_selected
from workbench.model.design.check import check
from workbench.model.design.design import Block, Design
from workbench.model.training.run import Run, root_node
from workbench.model.training.training import Training
from workbench.runtime.answer import Array
from workbench.runtime.nodes.experts import ExpertsNode
from workbench.runtime.rules import RULES

QUICK_SECONDS = 3.0  # for all the fits of a stack's final model that the members table would need


class MemberWorth(NamedTuple):
    block: Block
    dissent: float
    if_dropped: Scores | None  # how each score changes; None where that needs training
    is_estimate: bool = False  # a linear final model stood in for a stack's slow one


def as_vote(design: Design, rule: str) -> Design:
    """The same members under a voting rule."""
    root = design.root
    assert root is not None
    decision = (
        design.decision
        if RULES[rule].reads != "labels"
        else replace(design.decision, threshold=None, tuned=False)
    )
    return replace(design, root=root.changed_to("voting").with_params(rule=rule), decision=decision)


def _cached_result(run: Run, design: Design, cache: Cache) -> Result | None:
    """None if a member would have to be fitted. The root's own final model is fitted here."""
    if any(finding.stops_training for finding in check(design, run.problem)):
        return None
    training = Training(run.problem, design, cache, known=run.fits, folds=run.folds)
    missing = training.missing_for_score()
    needs_members = any(request.recipe is not training.root for request in missing)
    return None if needs_members else training.score()


def _with_quick_final(run: Run) -> Design:
    """The run's design, with the default final model in place of one too slow to refit unseen."""
    root = run.root
    if root.active_final is None and not root.params.get("passthrough"):
        return run.design
    one_fit = run.result.seconds - sum(run.results[member.uid].seconds for member in run.members)
    # Without its cached fits, a plan lists every fit that one score needs of the final model.
    training = Training(run.problem, run.design, Cache(), folds=run.folds)
    n_fits = sum(request.recipe is training.root for request in training.missing_for_score())
    if one_fit * n_fits * len(run.members) <= QUICK_SECONDS:
        return run.design
    return replace(run.design, root=replace(root, final=None).with_params(passthrough=False))


def results_by_rule(run: Run, cache: Cache) -> dict[str, Result]:
    rules = [name for name, rule in RULES.items() if rule.suits(run.problem.data.n_classes)]
    found = {
        rule: _cached_result(run, as_vote(run.design, rule), cache)
        for rule in rules
        if run.root.fits_members_apart
    }
    return {rule: result for rule, result in found.items() if result}


def _reselected(run: Run, members: Sequence[Block]) -> Result | None:
    """A searched vote of these members, with no row scored by weights that it helped to choose."""
    if not members:
        return None
    answers = [run.results[member.uid].answer for member in members]
    return cross_selected(answers, run.problem.data, run.folds, run.problem.positive)


def _is_as_searched(run: Run) -> bool:
    is_mean = run.root.settings(run.problem.task).get("rule") in ("soft", "mean")
    is_manual = run.root.params.get("weights") == "manual"
    return (
        bool(run.root.weights_searched)
        and is_manual
        and is_mean
        and not run.design.decision.applies
    )


def worth_of_members(run: Run, cache: Cache) -> list[MemberWorth]:
    is_searched = _is_as_searched(run)
    design = _with_quick_final(run)
    is_estimate = design is not run.design
    whole = _reselected(run, run.members) if is_searched else run.result
    if is_estimate:
        whole = _cached_result(run, design, cache)
    worths = []
    for member in run.members:
        others = [other for other in run.members if other is not member]
        without = None
        if is_searched:
            without = _reselected(run, others)
        elif run.root.fits_members_apart:
            without = _cached_result(run, design.remove(member.uid), cache)
        change = None
        if whole and without:
            change = {name: without.scores[name] - value for name, value in whole.scores.items()}
        answers = [run.results[other.uid].answer for other in others]
        differs = dissent(run.results[member.uid].answer, answers)
        worths.append(
            MemberWorth(block=member, dissent=differs, if_dropped=change, is_estimate=is_estimate)
        )
    return worths


def ruling_experts(run: Run) -> Array:
    """For each dataset row, the position of the expert that the gate trusts most."""
    mixture = root_node(run.model)
    assert isinstance(mixture, ExpertsNode)
    return mixture.gate.shares(run.problem.data.X).argmax(axis=1)
