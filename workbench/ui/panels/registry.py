"""Every tab, and the views in it.

A view's class is named, not imported: it loads when first shown, which keeps pyqtgraph and the
engine out of start-up.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from workbench.model.design.design import Block


class Lifetime(Enum):
    """What a view's sorts, filters and what-if edits belong to. It is built afresh after that."""

    WINDOW = auto()
    TABLE = auto()  # the open table
    RUN = auto()  # the open table, and the table and target of the run on show


def any_block(_block: Block) -> bool:
    return True


def any_target(_n_classes: int) -> bool:
    return True


def two_classes(n_classes: int) -> bool:
    return n_classes == 2


def any_classes(n_classes: int) -> bool:
    return n_classes > 0


def a_number(n_classes: int) -> bool:
    return n_classes == 0


def has_trees(block: Block) -> bool:
    """Without a member of its own, a bag or a booster grows trees."""
    if block.spec.group in ("Bagging", "Boosting"):
        return all(member.kind == "tree" for member in block.active_members)
    return block.kind == "tree"


@dataclass(frozen=True)
class View:
    name: str  # unique over all tabs
    title: str  # on its button, which shows only in a tab of several views
    panel: str  # "module:Class", under this package
    needs_engine: bool = False  # its module imports numba or scikit-learn
    lifetime: Lifetime = Lifetime.RUN
    applies_to: Callable[[Block], bool] = any_block  # it is offered while such a one is selected
    suits: Callable[[int], bool] = any_target  # and for so many classes; 0 is a number


@dataclass(frozen=True)
class Tab:
    title: str
    views: list[View]
    follows_block: bool = False  # its views are of the selected block, which it names


TABS = {
    "data": Tab(
        "Data",
        [
            View("data", "Table", "data.panel:DataPanel", lifetime=Lifetime.TABLE),
            View("explore", "Explore", "data.explore:ExplorePanel", lifetime=Lifetime.TABLE),
            View("steps", "Steps", "data.steps:StepsPanel", lifetime=Lifetime.TABLE),
        ],
    ),
    "results": Tab(
        "Results",
        [
            View("results", "Scores", "results.chart:ChartPanel"),
            View("scores", "All scores", "results.scores:ScoresPanel"),
            View("errors", "Mistakes", "results.mistakes:ErrorsPanel"),
            View("segments", "Segments", "results.segments:SegmentsPanel"),
            View("search", "Search", "results.leaderboard:SearchPanel"),
        ],
    ),
    "inside": Tab(
        "Inside",
        [
            View(
                "bags",
                "Bags",
                "inside.playing.bags:BagsPanel",
                needs_engine=True,
                applies_to=lambda block: block.spec.group == "Bagging",
            ),
            View(
                "rounds",
                "Rounds",
                "inside.playing.rounds:RoundsPanel",
                needs_engine=True,
                applies_to=lambda block: block.spec.group == "Boosting" and not block.spec.members,
            ),
            View(
                "experts",
                "Who is trusted where",
                "inside.experts:ExpertsPanel",
                needs_engine=True,
                applies_to=lambda block: block.kind == "experts",
            ),
            View(
                "stack",
                "Final model",
                "inside.stack:StackPanel",
                needs_engine=True,
                applies_to=lambda block: block.kind == "stacking",
            ),
            View(
                "member_maps",
                "Members' maps",
                "inside.member_maps:MemberMapsPanel",
                needs_engine=True,
                applies_to=lambda block: block.kind == "voting",
            ),
            View(
                "vote_row",
                "One row",
                "inside.vote_row:VoteRowPanel",
                needs_engine=True,
                applies_to=lambda block: block.kind == "voting",
            ),
            View(
                "combine",
                "Every rule",
                "inside.rules:CombinePanel",
                needs_engine=True,
                applies_to=lambda block: block.fits_members_apart,
            ),
            View(
                "agreement",
                "Agreement",
                "inside.agreement:AgreementPanel",
                needs_engine=True,
                applies_to=lambda block: block.fits_members_apart,
            ),
            View("tree", "Tree", "inside.tree:TreePanel", needs_engine=True, applies_to=has_trees),
            View(
                "map",
                "Map",
                "inside.block_map:MapPanel",
                needs_engine=True,
                applies_to=lambda block: block.kind != "voting" and block.spec.group != "Bagging",
            ),
            View("training", "Training curves", "inside.training_curves:TrainingPanel"),
        ],
        follows_block=True,
    ),
    "weights": Tab(
        "Sample weights",
        [
            View("weights", "Rounds", "weights.panel:WeightsPanel", needs_engine=True),
        ],
    ),
    "explain": Tab(
        "Explain",
        [
            View("explain", "Columns", "explain.panel:ExplainPanel", needs_engine=True),
        ],
    ),
    "use": Tab(
        "Use",
        [
            View("campaign", "Whom to act on", "use.campaign:CampaignPanel", suits=two_classes),
            View("ranges", "Ranges", "use.ranges:RangesPanel", needs_engine=True, suits=a_number),
            View("list", "List", "use.listing:ListPanel", needs_engine=True),
            View("cut_off", "Threshold", "use.cut_off:CutOffPanel", suits=two_classes),
            View(
                "probabilities",
                "Probabilities",
                "use.probabilities:ProbabilitiesPanel",
                suits=any_classes,
            ),
            View("drift", "Drift", "use.drift:DriftPanel", needs_engine=True),
        ],
    ),
    "runs": Tab(
        "Runs",
        [
            View("runs", "All runs", "runs.panel:RunsPanel", lifetime=Lifetime.WINDOW),
            View("compare", "Compare", "runs.compare:ComparePanel", lifetime=Lifetime.WINDOW),
        ],
    ),
}
