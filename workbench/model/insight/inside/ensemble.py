"""What kind of ensemble a run is, which decides what there is to show of it."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.model.insight.target import Target, target_of
from workbench.model.training.run import Run


@dataclass(frozen=True, kw_only=True)
class Ensemble:
    target: Target
    member_uids: list[str]  # of those with scores of their own
    is_mixture: bool
    can_recombine: bool  # its members' answers can be combined anew, without training


def ensemble_of(run: Run) -> Ensemble:
    return Ensemble(
        target=target_of(run),
        member_uids=[member.uid for member in run.members],
        is_mixture=run.root.kind == "experts",
        can_recombine=run.root.fits_members_apart and run.complete,
    )
