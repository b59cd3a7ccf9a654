"""Steps that touch the target: columns made from it, those it was made from, and filters on it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from workbench.data.lineage import columns_behind, lineage_of, made_names, resting_on
from workbench.data.preparation import step_title
from workbench.runtime.errors import UserError, listed
from workbench.runtime.steps import ColumnStep, DropRepeats, Step


def given_away_by(target: str, steps: Sequence[Step]) -> frozenset[str]:
    """If the target is made from one column alone: that one, and all else that is made from it."""
    if len(lineage_of(target, steps).sources) != 1:
        return frozenset()
    return frozenset(_sharing_sources(target, steps) - set(resting_on(target, steps)))


def _sharing_sources(target: str, steps: Sequence[Step]) -> set[str]:
    sources = set(lineage_of(target, steps).sources)
    names = sources | set(made_names(steps))
    return {name for name in names - {target} if sources & set(lineage_of(name, steps).sources)}


def refuse_reading_target(target: str, steps: Sequence[Step], needed: Collection[str]) -> None:
    """`needed` are the columns that a prediction is made from."""
    for name in resting_on(target, steps):
        if name in needed:
            raise UserError(
                f"'{name}' is made from the target '{target}', so it cannot be an input: it "
                "would give the answer away, and new rows will not have it. "
                f"Ignore '{name}', make it the target, or take '{target}' out of its steps."
            )


def made_target_notices(
    target: str, steps: Sequence[Step], *, inputs: Collection[str], left_out: Sequence[str]
) -> list[str]:
    """`left_out` are the columns that would be inputs but for `given_away_by`."""
    lineage = lineage_of(target, steps)
    if not lineage.steps:
        return []
    opening = f"'{target}' is made from {listed(lineage.sources, most=6)}"
    notices = []
    if left_out:
        are = "is" if len(left_out) == 1 else "are"
        notices.append(
            f"{opening} alone, so {listed(left_out, most=6)} {are} ignored as input, "
            "to keep from giving the answer away."
        )
    related = _sharing_sources(target, steps)
    if risky := [name for name in inputs if name in related]:
        notices.append(
            f"{opening}, so among the inputs {listed(risky, most=6)} may give it away. Ignore "
            "what is not known when you predict, or the scores will be too good to be true."
        )
    return notices


def target_filter_notices(target: str, steps: Sequence[Step]) -> list[str]:
    sources = lineage_of(target, steps).sources
    telling = {target, *sources} if len(sources) == 1 else {target}
    notices = []
    for position, step in enumerate(steps):
        if isinstance(step, ColumnStep | DropRepeats):
            continue
        behind = (columns_behind(name, steps[:position]) for name in step.reads)
        if telling & set(step.reads).union(*behind):
            notices.append(
                f"{step_title(position, step)} chooses rows by the target. The scores hold for "
                "such rows only, and new rows cannot be chosen that way."
            )
    return notices
