"""The choices in a setup that name a column, kept true as columns come and go."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from workbench.data.table import Column
from workbench.model.problem.setup import Setup
from workbench.model.problem.stakes import Stakes


def with_choices_among(setup: Setup, names: Container[str]) -> Setup:
    """Without the choices about any other column. The target is left to the caller."""

    def if_present(name: str | None) -> str | None:
        return name if name in names else None

    return replace(
        setup,
        roles={name: role for name, role in setup.roles.items() if name in names},
        group=if_present(setup.group),
        time=if_present(setup.time),
        weight=if_present(setup.weight),
        exposure=if_present(setup.exposure),
        rising=tuple(name for name in setup.rising if name in names),
        falling=tuple(name for name in setup.falling if name in names),
    )


def with_target(setup: Setup, target: str) -> Setup:
    """Without the choices that were about the earlier target."""
    return replace(
        setup,
        target=target,
        task=None,
        positive=None,
        corrections=(),
        weight=None if setup.weight == target else setup.weight,
        exposure=None,
        log_target=False,
        rising=(),
        falling=(),
        stakes=Stakes(),
    )


def with_column_renamed(setup: Setup, old: str, new: str) -> Setup:
    """The steps are left to the caller."""

    def renamed(name: str) -> str:
        return new if name == old else name

    return replace(
        setup,
        target=renamed(setup.target),
        roles={renamed(name): role for name, role in setup.roles.items()},
        group=setup.group and renamed(setup.group),
        time=setup.time and renamed(setup.time),
        weight=setup.weight and renamed(setup.weight),
        exposure=setup.exposure and renamed(setup.exposure),
        rising=tuple(renamed(name) for name in setup.rising),
        falling=tuple(renamed(name) for name in setup.falling),
    )


def uses_of(name: str, setup: Setup) -> list[str]:
    """What a column is chosen as, besides an input or the target."""
    uses = {
        "the column of groups": name == setup.group,
        "the column of times": name == setup.time,
        "the row weight": name == setup.weight,
        "the exposure": name == setup.exposure,
        "a rising column": name in setup.rising,
        "a falling column": name in setup.falling,
    }
    return [use for use, applies in uses.items() if applies]


def role_of(column: Column, setup: Setup) -> str:
    special = {
        "target": setup.target,
        "groups": setup.group,
        "weights": setup.weight,
        "exposure": setup.exposure,
    }
    for role, name in special.items():
        if column.name == name:
            return role
    return "input" if setup.is_input(column) else "ignored"
