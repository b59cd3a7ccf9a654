"""What is wrong or doubtful about a design. Drop highlighting, Train and the command line all ask here."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.engine.core.limits import MOST_COPIES, most_rows_per_bag
from workbench.model.design.blocks.spec import Size
from workbench.model.design.cost import fit_seconds, model_bytes
from workbench.model.design.design import DEEPEST, MOST_BLOCKS, Block, Design, Place
from workbench.model.problem.classes import class_position
from workbench.model.problem.problem import Problem
from workbench.model.problem.tasks import CLASSES
from workbench.runtime.errors import UserError
from workbench.runtime.rules import RULES

ERROR, UNFINISHED, WARNING, COSTLY = "error", "unfinished", "warning", "costly"
LONG_SECONDS = 1_800
WIDEST_CLASS_WEIGHT = 1e6
TRIAL_ROWS = 20_000


class Finding(NamedTuple):
    block: str | None
    level: str
    text: str

    @property
    def stops_training(self) -> bool:
        return self.level in (ERROR, UNFINISHED)


def _may_abstain(block: Block, task: str) -> bool:
    settings = block.settings(task)
    if settings.get("rule") == "unanimous" and not settings["fallback"]:
        return True
    return (
        "rule" in settings
        and bool(block.active_members)
        and all(_may_abstain(m, task) for m in block.active_members)
    )


def _check_rule(
    block: Block, settings: dict[str, Any], problem: Problem | None
) -> Iterator[tuple[str, str]]:
    rule, members = RULES[settings["rule"]], block.active_members
    if problem and not rule.suits(problem.data.n_classes):
        has = f"{problem.data.n_classes} classes" if problem.data.n_classes else "numbers"
        yield (
            ERROR,
            (
                f"has the rule '{rule.title}', which is for {rule.applies_to}, but the target has {has}. "
                "Choose another rule."
            ),
        )
    voters = settings.get("n_estimators", len(block.voters))
    if voters and (settings.get("k") or 0) > voters:
        yield (
            UNFINISHED,
            f"needs {settings['k']} members to agree but has only {voters}. Lower K or add members.",
        )
    if settings["rule"] == "score" and (
        len({m.kind for m in members}) > 1 or not all(m.spec.has_scores for m in members)
    ):
        yield (
            WARNING,
            (
                "averages raw scores, which is sound only among models of one kind that have them. "
                "Use the Borda count (borda)."
            ),
        )
    if settings.get("weights") == "training_accuracy":
        yield (
            WARNING,
            (
                "is weighted by training accuracy, which rewards the member that overfits most. "
                "Held-out weights are sounder."
            ),
        )
    if settings.get("weights") == "manual" and members:
        if not any(any(member.weight) for member in members):
            yield UNFINISHED, "gives every member a weight of 0. Raise at least one."
        if problem and any(
            len(member.weight) not in (1, problem.data.n_classes) for member in members
        ):
            yield ERROR, "needs one weight per member, or one per member and class."
    if settings.get("weights", "equal") != "equal" and not rule.weighted:
        yield WARNING, f"has weights, but under '{rule.title}' they only decide who takes part."


def _drawn_rows(settings: dict[str, Any]) -> int:
    """The rows of a bag, where they are a count that may exceed the table's; else 0."""
    drawn = settings.get("max_samples")
    return drawn if isinstance(drawn, int) and settings["bootstrap"] else 0


def _copies(block: Block, task: str) -> int:
    """How many models bags within bags come to. Rounds do not count, as boosting may stop early."""
    settings = block.settings(task)
    inner = [*block.active_members, *filter(None, [block.active_final])]
    each = max((_copies(member, task) for member in inner), default=1)
    return each * settings["n_estimators"] if "bootstrap" in settings else each


def _check_sizes(block: Block, task: str, problem: Problem | None) -> Iterator[tuple[str, str]]:
    settings = block.settings(task)
    if problem and (drawn := _drawn_rows(settings)):
        rows = len(problem.rows)
        most = most_rows_per_bag(rows, settings["n_estimators"])
        if drawn > most:
            fault = f"draws {drawn:,} rows per bag from {rows:,}, past the limit of {most:,}."
            yield ERROR, f"{fault} Lower 'Rows per bag' (max_samples)."
    if "bootstrap" in settings and (copies := _copies(block, task)) > MOST_COPIES:
        fault = f"would train {copies:,} models, past the limit of {MOST_COPIES:,}."
        yield ERROR, f"{fault} Use fewer copies (n_estimators), in it or in its member."
    if isinstance(settings.get("class_weight"), dict):
        weights = settings["class_weight"].values()
        if not all(1 / WIDEST_CLASS_WEIGHT <= weight <= WIDEST_CLASS_WEIGHT for weight in weights):
            doubt = "has a class weight so far from 1 that some classes may not count at all."
            yield WARNING, f"{doubt} Keep weights within a factor of {WIDEST_CLASS_WEIGHT:,.0f}."


def _check_block(block: Block, task: str, problem: Problem | None) -> Iterator[tuple[str, str]]:
    spec, settings, members = block.spec, block.settings(task), block.active_members
    if task not in spec.tasks:
        yield ERROR, "can only predict classes, and the target is a number. Use another model."
    if block.takes_many and len(members) < 2:
        yield (
            (WARNING, "has only one member, so there is nothing to combine yet.")
            if members
            else (UNFINISHED, "has no members. Drop models into it.")
        )
    yield from _check_sizes(block, task, problem)
    if "rule" in settings:
        yield from _check_rule(block, settings, problem)
    needs_answers = (
        members if block.kind == "adaboost" else [block.active_final] if block.active_final else []
    )
    if any(_may_abstain(member, task) for member in needs_answers):
        yield (
            ERROR,
            (
                "needs an answer for every row, but a unanimous vote may give none. "
                "Let that vote fall back to the majority."
            ),
        )
    if block.kind == "adaboost" and members and members[0].kind == "tree":
        tree = members[0].settings(task)
        if tree["max_depth"] is None and tree["min_samples_leaf"] == 1:
            yield (
                WARNING,
                "has a full tree, which misses no rows and leaves nothing to boost. Limit the tree's depth.",
            )
    named = [
        *(settings["class_weight"] if isinstance(settings.get("class_weight"), dict) else ()),
        settings.get("pos_label"),
    ]
    for label in filter(None, named if problem else ()):
        try:
            class_position(problem.class_names if problem else [], label)
        except UserError as error:
            yield ERROR, f"names an unknown class: {error}"


def _check_cost(root: Block, problem: Problem) -> Iterator[Finding]:
    data = problem.data
    size, fits = (
        Size(len(data.y), data.X.shape[1], max(1, data.n_classes)),
        len(data.scored_folds) + 1,
    )
    seconds = fit_seconds(root, problem.task, size) * fits / min(fits, os.cpu_count() or 1)
    memory = (
        os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        if hasattr(os, "sysconf")
        else 8 * 2**30
    )
    if seconds > LONG_SECONDS:
        time = f"{seconds / 60:.0f} minutes" if seconds < 7_200 else f"{seconds / 3_600:,.0f} hours"
        yield Finding(
            root.uid,
            COSTLY,
            f"Training on {size.rows:,} rows may take about {time}. Try it on a sample first.",
        )
    elif (needed := model_bytes(root, problem.task, size) * fits) > 0.7 * memory:
        yield Finding(
            root.uid,
            COSTLY,
            f"The models may need about {needed / 2**30:.0f} GB of memory. Try it on a sample first.",
        )


def _outdated_settings(root: Block, task: str, titles: dict[str, str]) -> Iterator[Finding]:
    """Those that a project has kept from a version that allowed them."""
    for block in root.walk(active_only=True):
        for name, value in block.settings(task).items():
            try:
                block.spec.param(name).accept(value)
            except UserError as error:
                yield Finding(block.uid, ERROR, f"{titles[block.uid]}: {error} Change it.")


def check(design: Design, problem: Problem | None) -> list[Finding]:
    """Without a problem, only what does not depend on the data."""
    if design.root is None:
        return [
            Finding(
                None,
                UNFINISHED,
                "The design is empty. Drag a model from the palette, or choose a template.",
            )
        ]
    task, found = problem.task if problem else CLASSES, []
    titles = design.titles(task)
    if design.root.depth() > DEEPEST or len(titles) > MOST_BLOCKS:
        return [
            Finding(
                design.root.uid,
                ERROR,
                f"A design may have {MOST_BLOCKS} blocks, nested {DEEPEST} deep, at most.",
            )
        ]
    if outdated := list(_outdated_settings(design.root, task, titles)):
        return outdated  # the other checks rely on the values
    for block in design.root.walk(active_only=True):
        if not block.spec.available:
            found.append(Finding(block.uid, ERROR, block.spec.how_to_get))
        found += [
            Finding(block.uid, level, f"{titles[block.uid]} {text}")
            for level, text in _check_block(block, task, problem)
        ]
    if problem and design.decision.applies and problem.data.n_classes != 2:
        found.append(
            Finding(
                design.root.uid,
                WARNING,
                "The decision threshold is for two classes, so it is not used here.",
            )
        )
    if problem and not any(finding.stops_training for finding in found):
        found += _check_cost(design.root, problem)
    return found


def require_sound(design: Design, problem: Problem) -> list[Finding]:
    findings = check(design, problem)
    if faults := [finding.text for finding in findings if finding.stops_training]:
        raise UserError(" ".join(faults))
    return findings


def refusal(design: Design, block: Block, place: Place, problem: Problem | None) -> str:
    """Why `block`, new or moved, cannot go to `place`; "" if it can."""
    parent, task = design.find(place.parent), problem.task if problem else CLASSES
    if parent and not (parent.spec.final if place.final else parent.spec.members):
        return f"{parent.title(task)} takes no other models. Use 'Wrap in' to put it inside an ensemble."
    if parent is None and design.find(block.uid):
        return "Drop it inside an ensemble to move it, or press Delete to remove it."
    if parent and any(inner.uid == parent.uid for inner in block.walk()):
        return "A block cannot go inside itself."
    after = design.move(block.uid, place) if design.find(block.uid) else design.add(block, place)
    return new_fault(design, after, problem)


def new_fault(before: Design, after: Design, problem: Problem | None) -> str:
    known = {finding.block for finding in check(before, problem) if finding.level == ERROR}
    return next(
        (f.text for f in check(after, problem) if f.level == ERROR and f.block not in known), ""
    )
