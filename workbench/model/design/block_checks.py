"""The checks on a single block. Each is one function, listed in `BLOCK_CHECKS`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.engine.core.limits import MOST_COPIES, most_rows_per_bag
from workbench.model.design.blocks.combining import AUTOMATIC_WEIGHTS
from workbench.model.design.design import Block
from workbench.model.design.findings import Finding, Level
from workbench.model.design.losses import unfit_target_in_words
from workbench.model.problem.classes import class_position
from workbench.model.problem.problem import Problem
from workbench.runtime.errors import UserError
from workbench.runtime.rules import RULES, Rule

WIDEST_CLASS_WEIGHT = 1e6
Findings = Iterator[Finding]


@dataclass(frozen=True)
class Subject:
    """A block that is being checked."""

    block: Block
    title: str
    task: str
    problem: Problem | None

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.block.settings(self.task)

    @property
    def members(self) -> list[Block]:
        return self.block.active_members

    @property
    def rule(self) -> Rule | None:
        return RULES[self.settings["rule"]] if "rule" in self.settings else None

    @property
    def class_weights(self) -> dict[str, float]:
        """By label. Empty unless they were given one by one."""
        class_weight = self.settings.get("class_weight")
        return class_weight if isinstance(class_weight, dict) else {}

    def finding(self, level: Level, predicate: str) -> Finding:
        """A sentence that begins with the block's title."""
        return Finding(block=self.block.uid, level=level, text=f"{self.title} {predicate}")


def settings_are_allowed(subject: Subject) -> Findings:
    """A project keeps a value that the version which saved it allowed."""
    for name, value in subject.settings.items():
        try:
            subject.block.spec.param(name).accept(value)
        except UserError as error:
            yield subject.finding(Level.ERROR, f"has a setting that must be changed: {error}")


def _is_installed(subject: Subject) -> Findings:
    block = subject.block
    if not block.spec.available:
        yield Finding(block=block.uid, level=Level.ERROR, text=block.spec.how_to_get)


def _suits_the_task(subject: Subject) -> Findings:
    if subject.task not in subject.block.spec.tasks:
        yield subject.finding(
            Level.ERROR, "can only predict classes, and the target is a number. Use another model."
        )


def _loss_suits_the_target(subject: Subject) -> Findings:
    if subject.problem is None:
        return
    if fault := unfit_target_in_words(subject.block, subject.problem):
        yield subject.finding(Level.ERROR, fault)


def _has_members_to_combine(subject: Subject) -> Findings:
    if not subject.block.takes_many:
        return
    if not subject.members:
        yield subject.finding(Level.UNFINISHED, "has no members. Drop models into it.")
    elif len(subject.members) == 1:
        yield subject.finding(
            Level.WARNING, "has only one member, so there is nothing to combine yet."
        )


def _bags_are_in_proportion(subject: Subject) -> Findings:
    """Only a count that is drawn with replacement can exceed the table's rows."""
    drawn = subject.settings.get("max_samples")
    if subject.problem is None or not isinstance(drawn, int) or not subject.settings["bootstrap"]:
        return
    rows = len(subject.problem.rows)
    most = most_rows_per_bag(rows, subject.settings["n_estimators"])
    if drawn > most:
        yield subject.finding(
            Level.ERROR,
            f"draws {drawn:,} rows per bag from {rows:,}, past the limit of {most:,}. "
            "Lower 'Rows per bag' (max_samples).",
        )


def _is_bag(block: Block, task: str) -> bool:
    return "bootstrap" in block.settings(task)


def _count_copies(block: Block, task: str) -> int:
    """How many models bags within bags come to. Rounds do not count: boosting may stop early."""
    inner_copies = max((_count_copies(child, task) for child in block.active_children), default=1)
    if _is_bag(block, task):
        return inner_copies * block.settings(task)["n_estimators"]
    return inner_copies


def _copies_are_within_the_limit(subject: Subject) -> Findings:
    if not _is_bag(subject.block, subject.task):
        return
    copies = _count_copies(subject.block, subject.task)
    if copies > MOST_COPIES:
        yield subject.finding(
            Level.ERROR,
            f"would train {copies:,} models, past the limit of {MOST_COPIES:,}. "
            "Use fewer copies (n_estimators), in it or in its member.",
        )


def _every_class_counts(subject: Subject) -> Findings:
    weights = subject.class_weights.values()
    if not all(1 / WIDEST_CLASS_WEIGHT <= weight <= WIDEST_CLASS_WEIGHT for weight in weights):
        yield subject.finding(
            Level.WARNING,
            "has a class weight so far from 1 that some classes may not count at all. "
            f"Keep weights within a factor of {WIDEST_CLASS_WEIGHT:,.0f}.",
        )


def _rule_suits_the_target(subject: Subject) -> Findings:
    rule = subject.rule
    if rule is None or subject.problem is None:
        return
    n_classes = subject.problem.data.n_classes
    if not rule.suits(n_classes):
        values = f"{n_classes} classes" if n_classes else "numbers"
        yield subject.finding(
            Level.ERROR,
            f"has the rule '{rule.title}', which is for {rule.applies_to}, "
            f"but the target has {values}. Choose another rule.",
        )


def _has_k_voters(subject: Subject) -> Findings:
    k = subject.settings.get("k")
    n_voters = subject.settings.get("n_estimators", len(subject.block.voters))
    if k is not None and 0 < n_voters < k:
        yield subject.finding(
            Level.UNFINISHED,
            f"needs {k} members to agree but has only {n_voters}. Lower K or add members.",
        )


def _raw_scores_are_comparable(subject: Subject) -> Findings:
    if subject.settings.get("rule") != "score":
        return
    kinds = {member.kind for member in subject.members}
    if len(kinds) > 1 or not all(member.spec.has_scores for member in subject.members):
        yield subject.finding(
            Level.WARNING,
            "averages raw scores, which is sound only among models of one kind that have them. "
            "Use the Borda count (borda).",
        )


def _weights_do_not_reward_overfitting(subject: Subject) -> Findings:
    if subject.settings.get("weights") == "training_accuracy":
        yield subject.finding(
            Level.WARNING,
            "is weighted by training accuracy, which rewards the member that overfits most. "
            "Held-out weights are sounder.",
        )


def _manual_weights_are_usable(subject: Subject) -> Findings:
    if not subject.block.has_manual_weights or not subject.members:
        return
    if not subject.block.voters:
        yield subject.finding(
            Level.UNFINISHED, "gives every member a weight of 0. Raise at least one."
        )
    if subject.problem is None:
        return
    allowed_lengths = (1, subject.problem.data.n_classes)
    if any(len(member.weight) not in allowed_lengths for member in subject.members):
        yield subject.finding(
            Level.ERROR, "needs one weight per member, or one per member and class."
        )


def _rule_uses_the_weights(subject: Subject) -> Findings:
    rule = subject.rule
    has_weights = subject.settings.get("weights", "equal") not in ("equal", AUTOMATIC_WEIGHTS)
    if rule is not None and has_weights and not rule.weighted:
        yield subject.finding(
            Level.WARNING, f"has weights, but under '{rule.title}' they only decide who takes part."
        )


def _may_abstain(block: Block, task: str) -> bool:
    settings = block.settings(task)
    if "rule" not in settings:
        return False
    # For numbers there is no `fallback`, and the rule itself is reported.
    if settings["rule"] == "unanimous" and not settings.get("fallback", True):
        return True
    members = block.active_members
    return bool(members) and all(_may_abstain(member, task) for member in members)


def _gets_an_answer_for_every_row(subject: Subject) -> Findings:
    """AdaBoost needs that of its learner, and a stack of its final model."""
    block = subject.block
    relied_on = subject.members if block.kind == "adaboost" else [block.active_final]
    if any(child is not None and _may_abstain(child, subject.task) for child in relied_on):
        yield subject.finding(
            Level.ERROR,
            "needs an answer for every row, but a unanimous vote may give none. "
            "Let that vote fall back to the majority.",
        )


def _boosts_a_weak_tree(subject: Subject) -> Findings:
    if subject.block.kind != "adaboost" or not subject.members:
        return
    learner = subject.members[0]
    if learner.kind != "tree":
        return
    settings = learner.settings(subject.task)
    if settings["max_depth"] is None and settings["min_samples_leaf"] == 1:
        yield subject.finding(
            Level.WARNING,
            "has a full tree, which misses no rows and leaves nothing to boost. "
            "Limit the tree's depth.",
        )


def _copes_with_rates(subject: Subject) -> Findings:
    problem = subject.problem
    if subject.block.kind == "adaboost" and problem is not None and problem.setup.exposure:
        yield subject.finding(
            Level.WARNING,
            "chases the largest misses, which with an exposure are the chance rates of the "
            "shortest ones. Gradient boosting suits rates better.",
        )


def _names_known_classes(subject: Subject) -> Findings:
    if subject.problem is None:
        return
    labels = [*subject.class_weights, subject.settings.get("pos_label")]
    for label in filter(None, labels):
        try:
            class_position(subject.problem.class_names, label)
        except UserError as error:
            yield subject.finding(Level.ERROR, f"names an unknown class: {error}")


# Each may rely on `settings_are_allowed` having found nothing in the whole design.
BLOCK_CHECKS: tuple[Callable[[Subject], Findings], ...] = (
    _is_installed,
    _suits_the_task,
    _loss_suits_the_target,
    _has_members_to_combine,
    _bags_are_in_proportion,
    _copies_are_within_the_limit,
    _every_class_counts,
    _rule_suits_the_target,
    _has_k_voters,
    _raw_scores_are_comparable,
    _weights_do_not_reward_overfitting,
    _manual_weights_are_usable,
    _rule_uses_the_weights,
    _gets_an_answer_for_every_row,
    _boosts_a_weak_tree,
    _copes_with_rates,
    _names_known_classes,
)
