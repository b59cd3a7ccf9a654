"""What acting on a row costs and earns. No fit depends on it."""

from __future__ import annotations

import math
from dataclasses import dataclass

LARGEST_STAKE = 1e12
ROUNDING = 1e-9  # a budget of 0.3 pays for three actions of 0.1


@dataclass(frozen=True, kw_only=True)
class Stakes:
    """None is a figure that the user has not given. A hit is an action on a positive row."""

    hit_value: float | None = None  # before the action's cost
    action_cost: float | None = None
    budget: float | None = None
    head_count: int | None = None

    @property
    def has_prices(self) -> bool:
        return self.hit_value is not None and self.action_cost is not None

    @property
    def break_even_chance(self) -> float:
        return (self.action_cost or 0) / self.hit_value if self.hit_value else math.inf

    @property
    def affordable_actions(self) -> float:
        if self.budget is None or not self.action_cost:
            return math.inf
        return math.floor(self.budget / self.action_cost + ROUNDING)

    @property
    def most_actions(self) -> float:
        if self.head_count is None:
            return self.affordable_actions
        return min(self.head_count, self.affordable_actions)

    @property
    def decides(self) -> bool:
        """Whether there is enough to say where a list should end."""
        return self.has_prices or math.isfinite(self.most_actions)
