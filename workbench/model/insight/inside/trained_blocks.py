"""How far each block of a training has got."""

from __future__ import annotations

from collections.abc import Mapping, Sized
from typing import Protocol

from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array


class TrainingProgress(Protocol):
    """A training in progress. Blocks are named by their uid."""

    @property
    def problem(self) -> Problem: ...
    @property
    def design(self) -> Design: ...
    @property
    def planned(self) -> Mapping[str, int]:
        """How many fits each block needs."""

    @property
    def lines(self) -> Mapping[str, Mapping[str, Sized]]:
        """The rounds that each block has reported, by split."""

    def state(self, block: str, /) -> str: ...
    def share(self, block: str, /) -> float: ...
    def curves(self, block: str, /) -> dict[str, Array]: ...
