"""The choices in a setup that name a column, kept true as columns come and go."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from workbench.model.problem.problem import Setup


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
    )
