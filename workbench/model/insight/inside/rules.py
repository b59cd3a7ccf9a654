"""A run's members under every voting rule."""

from __future__ import annotations

from dataclasses import dataclass, replace

from workbench.evaluation.fits import Cache
from workbench.evaluation.metric_listing import metrics_for
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS, Scores
from workbench.evaluation.results import Result
from workbench.model.design.design import Design
from workbench.model.insight.inside.recombination import recombined_result
from workbench.model.training.run import Run
from workbench.runtime.rules import RULES

MOST_METRICS = 3


@dataclass(frozen=True, kw_only=True)
class RuleLine:
    rule: str  # empty for a stack's or a mixture's own way
    title: str
    scores: Scores

    @property
    def coverage(self) -> float:
        """The share of rows that it answers."""
        return self.scores.get("coverage", 1)


@dataclass(frozen=True, kw_only=True)
class RuleTable:
    metrics: dict[str, Metric]  # the columns, the leading one first
    lines: list[RuleLine]
    line_in_use: int | None
    weights_were_searched: bool  # on these same rows, which flatters every line
    needs_training: bool  # the run's fits are gone, so only its own line is known


def as_vote(design: Design, rule: str, uid: str | None = None) -> Design:
    """The same members under a voting rule: those of that block, or else of the outermost."""
    assert design.root is not None
    if uid is not None and uid != design.root.uid:
        return design.change(uid, lambda block: block.changed_to("voting").with_params(rule=rule))
    vote = design.root.changed_to("voting").with_params(rule=rule)
    decision = design.decision
    if RULES[rule].reads == "labels":  # which leave no probability for a threshold to cut
        decision = replace(decision, threshold=None, tuned=False)
    return replace(design, root=vote, decision=decision)


def results_by_rule(run: Run, cache: Cache) -> dict[str, Result]:
    """Of the rules that suit the target and need no training."""
    if not run.root.fits_members_apart:
        return {}
    results = {}
    for name, rule in RULES.items():
        if rule.suits(run.problem.data.n_classes):
            result = recombined_result(run, as_vote(run.design, name), cache)
            if result is not None:
                results[name] = result
    return results


def rule_table(run: Run, leading: str, cache: Cache) -> RuleTable:
    lines = [
        RuleLine(rule=rule, title=RULES[rule].title, scores=result.scores)
        for rule, result in results_by_rule(run, cache).items()
    ]
    rule_in_use = run.root.settings(run.problem.task).get("rule", "")
    needs_training = run.root.fits_members_apart and not lines
    if needs_training and rule_in_use in RULES:
        title = RULES[rule_in_use].title
        lines.append(RuleLine(rule=rule_in_use, title=title, scores=run.result.scores))
    if not rule_in_use:
        lines.insert(0, RuleLine(rule="", title=run.root.spec.name, scores=run.result.scores))
    rules = [line.rule for line in lines]
    names = list(dict.fromkeys([leading, *metrics_for(run.problem.data.n_classes)]))
    return RuleTable(
        metrics={name: METRICS[name] for name in names[:MOST_METRICS]},
        lines=lines,
        line_in_use=rules.index(rule_in_use) if rule_in_use in rules else None,
        weights_were_searched=bool(run.root.weights_searched),
        needs_training=needs_training,
    )
