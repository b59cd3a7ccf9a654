"""Whether a design can keep the promise of rising and falling columns.

It can if every learner in it takes constraints. For numbers or two classes, each voting rule and a
threshold keep the order that their members do, and no weight is negative. A stack keeps it because
its final model is made to rise with each member's answer.
"""

from __future__ import annotations

from collections.abc import Iterator

from workbench.model.design.blocks.shared_params import DIRECTIONS
from workbench.model.design.design import Block, Design
from workbench.model.design.findings import Finding, Level
from workbench.model.problem.directions import (
    DIRECTION_NAMES,
    FALLING,
    RISING,
    Directions,
    find_directions,
    require_orderable,
)
from workbench.model.problem.problem import Problem
from workbench.runtime.errors import UserError

PASS_THE_ORDER_ON = ("voting", "bagging", "stacking")
INSTEAD_OF = {
    "experts": "Voting or Stacking",
    "adaboost": "Gradient boosting",
    "derived_features": "its member alone",
}
USUAL_INSTEAD = "Gradient boosting, a forest or a linear model"


def takes_directions(block: Block) -> bool:
    return any(param is DIRECTIONS for param in block.spec.params)


def can_keep_directions(block: Block) -> bool:
    """Provided that all the blocks inside it do."""
    if block.params.get("symmetric"):
        return False
    return takes_directions(block) or block.kind in PASS_THE_ORDER_ON


def own_directions(block: Block, problem: Problem) -> Directions:
    """Those of its own setting, which bind no other block."""
    given = block.params.get(DIRECTIONS.name)
    if not given:
        return {}
    return find_directions(
        problem.prepared_table,
        rising=[name for name in given if given[name] == RISING],
        falling=[name for name in given if given[name] == FALLING],
    )


def by_feature(directions: Directions, problem: Problem) -> tuple[int, ...]:
    """As the engine takes them: there, they are about the second class. Empty without any."""
    if not directions:
        return ()
    sign = -1 if problem.data.n_classes and problem.positive == 0 else 1
    return tuple(
        sign * directions.get(encoder.name, 0)
        for encoder in problem.inputs
        for _ in encoder.features
    )


def direction_findings(design: Design, problem: Problem) -> Iterator[Finding]:
    blocks = design.blocks(active_only=True)
    finals = [block.active_final for block in blocks if block.active_final]
    within_finals = {inner.uid for final in finals for inner in final.walk()}
    for block in blocks:
        title = block.numbered_title(problem.task)
        if fault := _fault_of_own_setting(block, problem, is_final=block.uid in within_finals):
            text = f"{title} has a setting '{DIRECTIONS.name}' that must be changed: {fault}"
            yield Finding(block=block.uid, level=Level.ERROR, text=text)
        if not problem.directions:
            continue
        cannot = f"{title} cannot promise that {_short_promise(problem)}"
        settings = block.settings(problem.task)
        if settings.get("symmetric"):
            text = f"{cannot}. Untick 'Symmetric trees' (symmetric), or drop that direction."
            yield Finding(block=block.uid, level=Level.ERROR, text=text)
        elif not can_keep_directions(block):
            instead = INSTEAD_OF.get(block.kind, USUAL_INSTEAD)
            text = f"{cannot}. Use {instead} in its place, or drop that direction."
            yield Finding(block=block.uid, level=Level.ERROR, text=text)
        elif settings.get("rule") == "unanimous" and not settings.get("fallback", True):
            text = f"{cannot}, since it may give no answer. Tick 'Else use majority' (fallback)."
            yield Finding(block=block.uid, level=Level.UNFINISHED, text=text)


def _short_promise(problem: Problem) -> str:
    name, direction = next(iter(problem.directions.items()))
    return f"the prediction only {'rises' if direction == RISING else 'falls'} with '{name}'"


def _fault_of_own_setting(block: Block, problem: Problem, *, is_final: bool) -> str:
    if not block.params.get(DIRECTIONS.name):
        return ""
    if is_final:
        return "a stack's final model takes none. Name rising or falling columns for the design."
    table = problem.prepared_table
    try:
        own = own_directions(block, problem)
        require_orderable(own, table, inputs=problem.input_names, n_classes=problem.data.n_classes)
    except UserError as error:
        return str(error)
    for name, direction in own.items():
        in_setup = problem.directions.get(name)
        if in_setup == -direction:
            return f"'{name}' is a {DIRECTION_NAMES[-direction]} column of the whole design."
        if in_setup is None and table.column(name).type == "date":
            return (
                f"'{name}' is a date, whose months and weekdays are inputs too. "
                f"Make it a {DIRECTION_NAMES[direction]} column of the whole design instead."
            )
    return ""
