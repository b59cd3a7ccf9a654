"""Steps that touch the target: columns made from it, those it was made from, and filters on it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from workbench.data.lineage import Origin, origin_of, origins, resting_on
from workbench.data.preparation import step_title
from workbench.runtime.errors import UserError, listed
from workbench.runtime.steps import ColumnStep, DropRepeats, Step


def given_away_by(target: str, steps: Sequence[Step]) -> frozenset[str]:
    """If the target is made from one column alone: that one, and all else that is made from it."""
    made = origins(steps)
    if target not in made or len(made[target].sources) != 1:
        return frozenset()
    refused = resting_on(target, steps)
    return frozenset(_sharing_sources(target, made) - set(refused))


def _sharing_sources(target: str, made: dict[str, Origin]) -> set[str]:
    sources = made[target].sources
    siblings = {name for name, origin in made.items() if origin.sources & sources}
    return (siblings | (sources - made.keys())) - {target}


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
    made = origins(steps)
    if target not in made:
        return []
    opening = f"'{target}' is made from {listed(sorted(made[target].sources), most=6)}"
    notices = []
    if left_out:
        are = "is" if len(left_out) == 1 else "are"
        notices.append(
            f"{opening} alone, so {listed(left_out, most=6)} {are} ignored as input, "
            "to keep from giving the answer away."
        )
    related = _sharing_sources(target, made)
    if risky := [name for name in inputs if name in related]:
        notices.append(
            f"{opening}, so among the inputs {listed(risky, most=6)} may give it away. Ignore "
            "what is not known when you predict, or the scores will be too good to be true."
        )
    return notices


def target_filter_notices(target: str, steps: Sequence[Step]) -> list[str]:
    of_target = origins(steps).get(target)
    telling = {target}
    if of_target and len(of_target.sources) == 1:
        telling |= of_target.sources
    notices = []
    for position, step in enumerate(steps):
        if isinstance(step, ColumnStep | DropRepeats):
            continue
        if origin_of(step, origins(steps[:position])).rests_on & telling:
            notices.append(
                f"{step_title(position, step)} chooses rows by the target. The scores hold for "
                "such rows only, and new rows cannot be chosen that way."
            )
    return notices
