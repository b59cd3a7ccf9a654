"""What each member brings to an ensemble."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.evaluation.diagnostics import dissent
from workbench.evaluation.figures import show_amount
from workbench.evaluation.fits import Cache
from workbench.evaluation.metric_formulas import UNDEFINED
from workbench.evaluation.metric_spec import Metric, is_undefined
from workbench.evaluation.metrics import METRICS
from workbench.evaluation.results import Result
from workbench.evaluation.selection import cross_selected
from workbench.model.design.design import Block, Design
from workbench.model.insight.inside.recombination import recombined_result
from workbench.model.training.metric_choice import mixing_metric
from workbench.model.training.run import Run
from workbench.model.training.training import Training

QUICK_SECONDS = 3.0  # for all the fits of a stack's final model that the table would need


@dataclass(frozen=True, kw_only=True)
class MemberLine:
    title: str
    dissent: float  # from another member: the share of rows, or for numbers the mean distance
    change_if_dropped: float  # in the ensemble's score; NaN where that would need training


@dataclass(frozen=True, kw_only=True)
class MemberTable:
    metric: Metric
    lines: list[MemberLine]
    has_classes: bool
    is_estimate: bool  # a linear final model stood in for a stack's slow one

    def show_change(self, value: float) -> str:
        figure = self.metric.show(value, signed=True)
        return f"≈ {figure}" if self.is_estimate and not math.isnan(value) else figure

    def show_dissent(self, value: float) -> str:
        return f"{value:.1%}" if self.has_classes else show_amount(value)


def _is_as_searched(run: Run) -> bool:
    """Whether the run is still the plain weighted mean that a search chose."""
    root = run.root
    is_mean = root.settings(run.problem.task).get("rule") in ("soft", "mean")
    has_searched_weights = bool(root.weights_searched) and root.params.get("weights") == "manual"
    decision = run.design.decision
    return is_mean and has_searched_weights and not decision.applies and not decision.calibrated


def _reselected(run: Run, members: Sequence[Block]) -> Result | None:
    """A searched vote of these members, with no row scored by weights that it helped to choose."""
    if not members:
        return None
    answers = [run.results[member.uid].as_learned for member in members]
    return cross_selected(
        answers,
        run.problem.data,
        run.folds,
        run.problem.positive,
        mixed_for=mixing_metric(run.problem),
    )


def _others(run: Run, member: Block) -> list[Block]:
    return [other for other in run.members if other is not member]


def _with_quick_final(run: Run) -> Design:
    """The run's design, with the default final model in place of one too slow to refit unseen."""
    root = run.root
    if root.active_final is None and not root.params.get("passthrough"):
        return run.design
    member_seconds = sum(run.results[member.uid].seconds for member in run.members)
    final_seconds = run.result.seconds - member_seconds
    # Without its cached fits, a plan lists every fit that one score needs of the final model.
    training = Training(run.problem, run.design, Cache(), folds=run.folds)
    fit_count = sum(request.recipe is training.root for request in training.missing_for_score())
    if final_seconds * fit_count * len(run.members) <= QUICK_SECONDS:
        return run.design
    return replace(run.design, root=replace(root, final=None).with_params(passthrough=False))


def _result_with_all(run: Run, design: Design, cache: Cache) -> Result | None:
    if design is not run.design:
        return recombined_result(run, design, cache)
    return _reselected(run, run.members) if _is_as_searched(run) else run.result


def _result_without(run: Run, design: Design, member: Block, cache: Cache) -> Result | None:
    if _is_as_searched(run):
        return _reselected(run, _others(run, member))
    if run.root.fits_members_apart:
        return recombined_result(run, design.remove(member.uid), cache)
    return None


def _change(before: float, after: float) -> float:
    return UNDEFINED if is_undefined(before) else after - before


def member_table(run: Run, metric: str, cache: Cache) -> MemberTable:
    design = _with_quick_final(run)
    whole = _result_with_all(run, design, cache)
    lines = []
    for member in run.members:
        without = _result_without(run, design, member, cache)
        change = math.nan
        if whole is not None and without is not None:
            change = _change(whole.scores[metric], without.scores[metric])
        other_answers = [run.results[other.uid].answer for other in _others(run, member)]
        line = MemberLine(
            title=run.titles[member.uid],
            dissent=dissent(run.results[member.uid].answer, other_answers, run.weights),
            change_if_dropped=change,
        )
        lines.append(line)
    return MemberTable(
        metric=METRICS[metric],
        lines=lines,
        has_classes=bool(run.problem.data.n_classes),
        is_estimate=design is not run.design,
    )
