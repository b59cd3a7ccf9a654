"""What a plan tells whoever watches it. Blocks are named by their id in the design."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.evaluation.dataset import Split
from workbench.runtime.nodes import Node

Listener = Callable[[Any], None]


def ignore(event: object) -> None:
    """The listener of work that nobody watches."""


class Planned(NamedTuple):
    blocks: tuple[str, ...]  # one entry per fit to be made


class Began(NamedTuple):
    block: str
    split: Split


class Reported(NamedTuple):
    block: str
    split: Split
    event: object  # a Round, a History, KeptRounds or a notice


class Ended(NamedTuple):
    block: str
    split: Split
    seconds: float


class Fitted(NamedTuple):
    """A block's model of all rows is there, new or cached. A combination lacks its members."""

    block: str
    node: Node


class Selection(NamedTuple):
    """What auto-build would choose from the candidates so far."""

    weights: tuple[float, ...]  # in the order of trying; they sum to 1
    loss_metric: str  # what the weights make least
    losses: tuple[float, ...]
    vote_loss: float
    vote_score: float  # on the rows that it was chosen on, as each candidate's score is
    single_honest: float  # of picking the best candidate without the rows that score it


class Tried(NamedTuple):
    """One candidate of a search, with its score and the best reached so far."""

    title: str
    metric: str
    score: float
    best: float
    elapsed: float
    params: dict[str, Any]
    selection: Selection | None = None  # for auto-build, whose `best` is this vote's honest score
