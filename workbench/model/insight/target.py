"""What is predicted, in the user's terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    class_names: list[str]  # empty for a number
    positive: int  # a position in `class_names`
    texts: Callable[[Array], Array]  # of class positions or numbers; an abstention is empty
    weight: str | None = None  # the column by which its scores are weighted

    @classmethod
    def of(cls, problem: Problem) -> Target:
        return cls(
            name=problem.setup.target,
            class_names=problem.class_names,
            positive=problem.positive,
            texts=problem.show_targets,
            weight=problem.setup.weight,
        )

    @property
    def has_classes(self) -> bool:
        return bool(self.class_names)

    @property
    def positive_name(self) -> str:
        """Empty for a number."""
        return self.class_names[self.positive] if self.has_classes else ""


def target_of(run: Run) -> Target:
    return Target.of(run.problem)
