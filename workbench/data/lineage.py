"""Which columns the steps made from which."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from workbench.runtime.steps import ColumnStep, Step


class Origin(NamedTuple):
    rests_on: frozenset[str]  # every column that it reads, directly or through other steps
    sources: frozenset[str]  # the file's own columns among them


def origins(steps: Sequence[Step]) -> dict[str, Origin]:
    """Of each column that the steps make."""
    found: dict[str, Origin] = {}
    for step in steps:
        if isinstance(step, ColumnStep):
            found[step.name] = origin_of(step, found)
    return found


def origin_of(step: Step, earlier: dict[str, Origin]) -> Origin:
    rests_on = set(step.reads)
    sources: set[str] = set()
    for name in step.reads:
        if name in earlier:
            rests_on |= earlier[name].rests_on
            sources |= earlier[name].sources
        else:
            sources.add(name)
    return Origin(rests_on=frozenset(rests_on), sources=frozenset(sources))


def resting_on(target: str, steps: Sequence[Step]) -> list[str]:
    """The other columns that read the target, directly or through other steps."""
    made = origins(steps)
    return [name for name in made if name != target and target in made[name].rests_on]
