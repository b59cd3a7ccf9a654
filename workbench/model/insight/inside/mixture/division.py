"""What there is to show of a gate. A plot draws these, and so they know nothing of a run."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.model.insight.inside.plane import PlaneChoice
from workbench.runtime.answer import Answer, Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Expert:
    title: str
    rows: Array  # the table rows on which it is trusted most
    share_of_rows: float
    mean_trust: float
    territory: str  # where it is trusted, in words


@dataclass(frozen=True, eq=False, kw_only=True)
class Division:
    experts: list[Expert]
    leaders: Array  # for each dataset row, the expert that is trusted most
    remark: str  # empty unless the gate hardly divides the rows
    columns: PlaneChoice | None  # those that the trust follows most, where there is a choice


@dataclass(frozen=True, eq=False, kw_only=True)
class GateAnswers:
    """For each point of a plane."""

    title: str
    trust: Answer  # whose classes are the experts
    experts: list[Answer]
    mixture: Answer
