"""What is wrong or doubtful about a design. Drops, Train and the command line all ask here."""

from __future__ import annotations

import os

from workbench.model.design.block_checks import BLOCK_CHECKS, Subject, settings_are_allowed
from workbench.model.design.blocks.spec import Size
from workbench.model.design.cost import correction_fits, fit_seconds, inner_fits, model_bytes
from workbench.model.design.design import DEEPEST, MOST_BLOCKS, Block, Decision, Design, Place
from workbench.model.design.directions import direction_findings
from workbench.model.design.findings import Finding, Level
from workbench.model.problem.problem import Problem
from workbench.model.problem.tasks import CLASSES
from workbench.runtime.errors import UserError

TRIAL_ROWS = 20_000  # the sample that is offered for a costly design
MINUTE = 60
HOUR = 60 * MINUTE
LONG_SECONDS = 30 * MINUTE
GIGABYTE = 2**30
ASSUMED_MEMORY = 8 * GIGABYTE  # where the system does not say
USABLE_SHARE_OF_MEMORY = 0.7


def check(design: Design, problem: Problem | None) -> list[Finding]:
    """Without a problem, only what does not depend on the data."""
    root = design.root
    if root is None:
        text = "The design is empty. Drag a model from the palette, or choose a template."
        return [Finding(block=None, level=Level.UNFINISHED, text=text)]
    if root.depth() > DEEPEST or len(design.blocks()) > MOST_BLOCKS:
        text = f"A design may have {MOST_BLOCKS} blocks, nested {DEEPEST} deep, at most."
        return [Finding(block=root.uid, level=Level.ERROR, text=text)]

    findings = _check_blocks(design, problem)
    if problem is None:
        return findings
    if design.decision.applies and problem.data.n_classes != 2:
        text = "The decision threshold is for two classes, so it is not used here."
        findings.append(Finding(block=root.uid, level=Level.WARNING, text=text))
    if design.decision.calibrated and not problem.data.n_classes:
        text = "Calibration is for classes, so it is not used here. Untick it in the Design menu."
        findings.append(Finding(block=root.uid, level=Level.WARNING, text=text))
    if not any(finding.stops_training for finding in findings):
        findings += _check_cost(root, design.decision, problem)
    return findings


def require_sound(design: Design, problem: Problem) -> list[Finding]:
    """Raises for the findings that stop training, and returns any others."""
    findings = check(design, problem)
    faults = [finding.text for finding in findings if finding.stops_training]
    if faults:
        raise UserError(" ".join(faults))
    return findings


def refusal(design: Design, block: Block, place: Place, problem: Problem | None) -> str:
    """Why `block`, new or moved, cannot go to `place`; "" if it can."""
    parent = design.find(place.parent)
    is_moved = design.find(block.uid) is not None
    if parent is None and is_moved:
        return "Drop it inside an ensemble to move it, or press Delete to remove it."
    if parent is not None:
        slot = parent.spec.final if place.final else parent.spec.members
        if slot is None:
            title = parent.title(_task_of(problem))
            return f"{title} takes no other models. Use 'Wrap in' to put it inside an ensemble."
        if any(inner.uid == parent.uid for inner in block.walk()):
            return "A block cannot go inside itself."
    after = design.move(block.uid, place) if is_moved else design.add(block, place)
    return new_fault(design, after, problem)


def new_fault(before: Design, after: Design, problem: Problem | None) -> str:
    """The first error that an edit causes in a block that had none; "" if there is none."""
    faulty_before = {error.block for error in _errors(before, problem)}
    for error in _errors(after, problem):
        if error.block not in faulty_before:
            return error.text
    return ""


def _errors(design: Design, problem: Problem | None) -> list[Finding]:
    return [finding for finding in check(design, problem) if finding.level == Level.ERROR]


def _task_of(problem: Problem | None) -> str:
    return CLASSES if problem is None else problem.task


def _check_blocks(design: Design, problem: Problem | None) -> list[Finding]:
    task = _task_of(problem)
    titles = design.titles(task)
    subjects = [
        Subject(block=block, title=titles[block.uid], task=task, problem=problem)
        for block in design.blocks(active_only=True)
    ]
    findings: list[Finding] = []
    for subject in subjects:
        findings += settings_are_allowed(subject)
    if findings:
        return findings
    for subject in subjects:
        for block_check in BLOCK_CHECKS:
            findings += block_check(subject)
    if problem is not None:
        findings += direction_findings(design, problem)
    return findings


def _check_cost(root: Block, decision: Decision, problem: Problem) -> list[Finding]:
    data = problem.data
    size = Size(rows=len(data.y), columns=data.X.shape[1], classes=max(1, data.n_classes))
    n_fits = len(data.scored_folds) + 1
    fits_at_once = min(n_fits, os.cpu_count() or 1)
    all_fits = n_fits + correction_fits(data, len(data.scored_folds))
    if decision.calibrated and data.n_classes:
        all_fits += inner_fits(data, len(data.scored_folds))
    seconds = fit_seconds(root, problem.task, size) * all_fits / fits_at_once
    n_bytes = model_bytes(root, problem.task, size) * n_fits
    if seconds > LONG_SECONDS:
        cost = f"Training on {size.rows:,} rows may take about {_duration_in_words(seconds)}."
    elif n_bytes > USABLE_SHARE_OF_MEMORY * _memory_bytes():
        cost = f"The models may need about {n_bytes / GIGABYTE:.0f} GB of memory."
    else:
        return []
    return [Finding(block=root.uid, level=Level.COSTLY, text=f"{cost} Try it on a sample first.")]


def _duration_in_words(seconds: float) -> str:
    if seconds < 2 * HOUR:
        return f"{seconds / MINUTE:.0f} minutes"
    return f"{seconds / HOUR:,.0f} hours"


def _memory_bytes() -> int:
    if not hasattr(os, "sysconf"):
        return ASSUMED_MEMORY
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
