"""What every way of combining offers.

Combining is a step of its own, apart from fitting the members. The estimators drive it on members
that they have just fitted. The plan of fits drives it on cached answers, and so can try another
rule without refitting a member.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from workbench.engine.core.sample import Sample
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Combination


class Needs(Enum):
    """The evidence that a combiner learns from."""

    NOTHING = auto()
    HELD_OUT_ANSWERS = auto()
    TRAINING_ANSWERS = auto()


@dataclass(frozen=True)
class Evidence:
    """Each member's answer on the rows of `sample`."""

    sample: Sample  # its X is a float matrix if the combiner reads inputs, and else may be None
    answers: Sequence[Answer]

    def take(self, rows: Array) -> Evidence:
        return Evidence(self.sample.take(rows), [answer.take(rows) for answer in self.answers])


class Learned(Protocol):
    """What a combiner has learned."""

    def combine(self, answers: Sequence[Answer], X: Array | None) -> Answer:
        """One answer from the members'. `X` is given if the combiner reads inputs."""

    def to_node(self) -> Combination:
        """The same rule as the runtime applies it, as yet without its members."""


class Combiner(Protocol):
    """The settings of one way to combine. Learning leaves it unchanged, so threads may share it."""

    @property
    def needs(self) -> Needs: ...

    @property
    def reads(self) -> str:
        """The part of an Answer that it uses: "values", "labels" or "scores"."""

    @property
    def reads_inputs(self) -> bool:
        """Whether it looks at a row's columns as well as at the members' answers."""

    @property
    def trains_model(self) -> bool:
        """Whether learning is a fit of its own, which may be slow, and not mere arithmetic."""

    def learn(self, evidence: Evidence | None) -> Learned:
        """`evidence` is None only if it needs nothing."""
