"""What differs between two runs, in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from workbench.model.design.design import Block, Design
from workbench.model.insight.runs.comparison import Recorded, step_changes, table_name, task_of
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import Setup
from workbench.runtime.errors import counted, listed
from workbench.runtime.figures import show_number

MOST_NAMES = 6
NONE = "none"


def changes_between(old: Recorded, new: Recorded) -> list[str]:
    """From the table to the threshold."""
    changes = list(_table_changes(old, new))
    changes += [f"Steps. {change}" for change in step_changes(old.setup.steps, new.setup.steps)]
    changes += _differences(_choices(old), _choices(new))
    changes += _row_edit_changes(old.setup, new.setup)
    changes += _input_changes(old, new)
    changes += _block_changes(old.design, new.design, task_of(new))
    changes += _differences(_decision(old), _decision(new))
    if old.run and new.run:
        changes += _differences(_facts(old.run.problem), _facts(new.run.problem))
    return changes


def _differences(before: dict[str, str], after: dict[str, str], of: str = "") -> list[str]:
    return [
        f"{of}{subject}: {before[subject]} → {value}."
        for subject, value in after.items()
        if before.get(subject, value) != value
    ]


def _table_changes(old: Recorded, new: Recorded) -> Iterator[str]:
    if table_name(old) != table_name(new):
        yield f"Table: {table_name(old) or 'not known'} → {table_name(new) or 'not known'}."
    elif old.run and new.run:
        before = old.run.problem.table
        after = new.run.problem.table
        names = before.by_name | after.by_name
        differing = [name for name in names if before.digest(name) != after.digest(name)]
        if differing:
            yield f"Table: {after.name} now differs in {listed(differing, MOST_NAMES)}."
    elif old.setup.target == new.setup.target and old.rows_digest != new.rows_digest:
        yield f"Table: the values of '{new.setup.target}' differ."


def _choices(record: Recorded) -> dict[str, str]:
    setup = record.setup
    return {
        "Target": f"'{setup.target}', as {task_of(record)}",
        "Log target": "yes" if setup.log_target else "no",
        "Exposure": setup.exposure or NONE,
        "Row weights": setup.weight or NONE,
        "Rising columns": listed(setup.rising, MOST_NAMES) or NONE,
        "Falling columns": listed(setup.falling, MOST_NAMES) or NONE,
        "Checked by": record.how_checked.partition(", weighted by")[0],
        "Seed of the folds": str(setup.seed),
        "Final test set": "set aside" if setup.hide_test else NONE,
        "Sample": counted(setup.sample_rows, "row") if setup.sample_rows else "all rows",
    }


def _facts(problem: Problem) -> dict[str, str]:
    """What a record knows only while it has its run."""
    facts = {"Rows": f"{len(problem.rows):,}"}
    if problem.data.n_classes == 2:
        facts["Positive class"] = f"“{problem.class_names[problem.positive]}”"
    return facts


def _row_edit_changes(old: Setup, new: Setup) -> Iterator[str]:
    if set(old.excluded) != set(new.excluded):
        yield _recounted("Rows left out by hand", old.excluded, new.excluded)
    if set(old.corrections) != set(new.corrections):
        yield _recounted("Corrected labels", old.corrections, new.corrections)


def _recounted(subject: str, before: Sequence[object], after: Sequence[object]) -> str:
    others = ", but not the same" if len(before) == len(after) else ""
    return f"{subject}: {len(before):,} → {len(after):,}{others}."


def _input_changes(old: Recorded, new: Recorded) -> Iterator[str]:
    if old.run and new.run:
        before = old.run.problem.input_names
        after = new.run.problem.input_names
        added = sorted(set(after) - set(before))
        removed = sorted(set(before) - set(after))
    else:  # only the roles that the user chose are known
        chosen = {*old.setup.roles, *new.setup.roles}
        changed = [n for n in sorted(chosen) if old.setup.roles.get(n) != new.setup.roles.get(n)]
        added = [name for name in changed if _became_input(name, old.setup, new.setup)]
        removed = [name for name in changed if name not in added]
    if added:
        yield f"Inputs added: {listed(added, MOST_NAMES)}."
    if removed:
        yield f"Inputs removed: {listed(removed, MOST_NAMES)}."


def _became_input(name: str, old: Setup, new: Setup) -> bool:
    return new.roles.get(name) == "input" or old.roles.get(name) == "ignored"


def _twins(old: Design, new: Design, task: str) -> dict[str, Block]:
    """By a new block's uid, the old one that it was, or else one of the same title."""
    spare = {block.uid: block for block in old.blocks(active_only=True)}
    blocks = new.blocks(active_only=True)
    twins = {block.uid: spare.pop(block.uid) for block in blocks if block.uid in spare}
    by_title = {block.numbered_title(task): block for block in spare.values()}
    for block in blocks:
        if block.uid not in twins and block.numbered_title(task) in by_title:
            twins[block.uid] = by_title.pop(block.numbered_title(task))
    return twins


def _block_changes(old: Design, new: Design, task: str) -> Iterator[str]:
    twins = _twins(old, new, task)
    kept = {twin.uid for twin in twins.values()}
    blocks = new.blocks(active_only=True)
    added = [block for block in blocks if block.uid not in twins]
    removed = [block for block in old.blocks(active_only=True) if block.uid not in kept]
    for verb, changed in (("added", added), ("removed", removed)):
        if changed:
            titles = [block.numbered_title(task) for block in changed]
            yield f"Blocks {verb}: {listed(titles, MOST_NAMES, quote='')}."
    for block in blocks:
        if twin := twins.get(block.uid):
            before = _settings(twin, old, task)
            after = _settings(block, new, task)
            yield from _differences(before, after, of=f"{block.numbered_title(task)} › ")


def _settings(block: Block, design: Design, task: str) -> dict[str, str]:
    settings = {"Kind": block.spec.name_for(task)}
    for name, value in block.settings(task).items():
        settings[block.spec.param(name).title] = block.show_setting(name, value)
    settings["Seed"] = str(block.seed)
    if parent := design.parent(block.uid):
        role = "final model" if parent.final is block else "member"
        settings["Place"] = f"{role} of {parent.numbered_title(task)}"
        weight = block.weight if parent.has_manual_weights else ()
        shown = ", ".join(show_number(each, digits=3) for each in weight)
        settings["Weight in the vote"] = shown or "not set"
    return settings


def _decision(record: Recorded) -> dict[str, str]:
    decision = record.design.decision
    words = decision.in_words() or "the design's own rule"
    if decision.tuned:
        words += (
            f" (a miss costs {show_number(decision.miss_cost)}, "
            f"a false alarm {show_number(decision.false_alarm_cost)})"
        )
    return {"Decision": words}
