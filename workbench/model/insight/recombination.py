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


class MemberWorth(NamedTuple):
    block: Block
    dissent: float
    if_dropped: Scores | None  # how each score changes; None where that needs training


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
    if any(finding.stops_training for finding in check(design, run.problem)):
        return None
    training = Training(run.problem, design, cache, known=run.fits, folds=run.folds)
    return None if training.fits_needed() else training.result(training.top, run.folds)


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
    whole = _reselected(run, run.members) if is_searched else run.result
    worths = []
    for member in run.members:
        others = [other for other in run.members if other is not member]
        without = None
        if is_searched:
            without = _reselected(run, others)
        elif run.root.fits_members_apart:
            without = _cached_result(run, run.design.remove(member.uid), cache)
        change = None
        if whole and without:
            change = {name: without.scores[name] - value for name, value in whole.scores.items()}
        answers = [run.results[other.uid].answer for other in others]
        differs = dissent(run.results[member.uid].answer, answers)
        worths.append(MemberWorth(block=member, dissent=differs, if_dropped=change))
    return worths


def ruling_experts(run: Run) -> Array:
    """For each dataset row, the position of the expert that the gate trusts most."""
    mixture = root_node(run.model)
    assert isinstance(mixture, ExpertsNode)
    return mixture.gate.shares(run.problem.data.X).argmax(axis=1)
