"""What would be gained by answering only where enough members agree."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.evaluation.diagnostics import coverage_curve
from workbench.model.training.run import Run
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Agreement:
    member_count: int
    agreeing: Array  # each number of members that might be required, rising
    coverage: Array  # the share of rows that would then be answered
    accuracy: Array  # on those rows


def agreement_of(run: Run) -> Agreement:
    answers = [run.results[member.uid].answer for member in run.members]
    agreeing, coverage, accuracy = coverage_curve(answers, run.y)
    return Agreement(
        member_count=len(answers), agreeing=agreeing, coverage=coverage, accuracy=accuracy
    )
