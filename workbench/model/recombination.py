"""Other ways to combine a run's members, scored from cached predictions."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from workbench.evaluation.diagnostics import dissent
from workbench.evaluation.fits import Cache
from workbench.evaluation.results import Result
from workbench.model.check import check
from workbench.model.design import Block, Design
from workbench.model.run import Run, root_node
from workbench.model.training import Training
from workbench.runtime.answer import Array
from workbench.runtime.nodes import gate_shares
from workbench.runtime.rules import RULES


class MemberWorth(NamedTuple):
    block: Block
    dissent: float
    without: Result | None


def as_vote(design: Design, rule: str) -> Design:
    """The same members under a voting rule."""
    root = design.root
    assert root is not None
    decision = (
        design.decision if RULES[rule].reads != "labels" else replace(design.decision, threshold=None, tuned=False)
    )
    return replace(design, root=root.changed_to("voting").with_params(rule=rule), decision=decision)


def _cached_result(run: Run, design: Design, cache: Cache) -> Result | None:
    if any(finding.stops_training for finding in check(design, run.problem)):
        return None
    training = Training(run.problem, design, cache, known=run.fits)
    return None if training.fits_needed(run.folds) else training.result(training.top, run.folds)


def results_by_rule(run: Run, cache: Cache) -> dict[str, Result]:
    rules = [name for name, rule in RULES.items() if rule.suits(run.problem.data.n_classes)]
    found = {
        rule: _cached_result(run, as_vote(run.design, rule), cache) for rule in rules if run.root.fits_members_apart
    }
    return {rule: result for rule, result in found.items() if result}


def worth_of_members(run: Run, cache: Cache) -> list[MemberWorth]:
    return [
        MemberWorth(
            member,
            dissent(
                run.results[member.uid].answer, [run.results[m.uid].answer for m in run.members if m is not member]
            ),
            _cached_result(run, run.design.remove(member.uid), cache) if run.root.fits_members_apart else None,
        )
        for member in run.members
    ]


def ruling_experts(run: Run) -> Array:
    """For each dataset row, the position of the expert that the gate trusts most."""
    return gate_shares(root_node(run.model)["gate"], run.problem.data.X).argmax(axis=1)
