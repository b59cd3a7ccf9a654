"""What a method of explaining is given, and what it gives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """As one node of a model sees it."""

    background: Array  # the rows that stand in for an absent player
    player_of: Array  # for each feature
    n_players: int
    say: float = 1.0  # the node's part in the whole answer, and so in the effort
    path: tuple[int, ...] = ()  # member positions, so that members' sampling errors cancel


@dataclass(frozen=True, eq=False, kw_only=True)
class Explainer:
    """Shares are rows × outputs × players. A row's sum to its answer, less a constant."""

    shares: Callable[[Array], Array]
    of_background: Array
    is_sampled: bool = False

    @classmethod
    def of(cls, shares: Callable[[Array], Array], game: Game) -> Explainer:
        return cls(shares=shares, of_background=shares(game.background))

    def then(self, change: Callable[[Array, Array], Array], game: Game) -> Explainer:
        """`change` takes some rows and their shares, and gives new shares."""
        return Explainer(
            shares=lambda X: change(X, self.shares(X)),
            of_background=change(game.background, self.of_background),
            is_sampled=self.is_sampled,
        )
