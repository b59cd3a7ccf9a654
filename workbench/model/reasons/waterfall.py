"""One row's way from the base to its prediction, in a few steps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.evaluation.figures import show_amount, show_percentage
from workbench.model.reasons.cells import Cells
from workbench.model.reasons.contributions import Contributions
from workbench.model.reasons.wording import fact, show_effect

MOST_STEPS = 9


class WaterfallStep(NamedTuple):
    name: str
    start: float
    end: float
    figure: str


@dataclass(frozen=True, kw_only=True)
class Waterfall:
    outcome: str  # such as "Chance of Yes"
    is_chance: bool
    base: WaterfallStep  # it ends where it starts, as does the next
    prediction: WaterfallStep
    steps: tuple[WaterfallStep, ...]


def waterfall_of(
    contributions: Contributions, row: int, cells: Cells, most_steps: int = MOST_STEPS
) -> Waterfall | None:
    """None for a row without a prediction. The smallest contributions share the last step."""
    base = float(contributions.base[row])
    if np.isnan(base):
        return None
    target = contributions.target
    is_chance = contributions.classes is not None
    values = contributions.values[row]
    (acting,) = contributions.largest(len(values.nonzero()[0]), slice(row, row + 1))
    n_named = len(acting) if len(acting) <= most_steps else most_steps - 1
    parts = []
    for position in acting[:n_named]:
        name = contributions.names[position]
        (cell,) = cells(name, np.array([row]))
        parts.append((fact(name, cell), values[position]))
    if n_named < len(acting):
        parts.append((f"{len(acting) - n_named:,} others", values[acting[n_named:]].sum()))

    steps = []
    reached = base
    for name, value in parts:
        figure = show_effect(value, is_chance=is_chance)
        steps.append(WaterfallStep(name=name, start=reached, end=reached + value, figure=figure))
        reached += value
    outcome = f"Predicted {target.name}"
    if contributions.classes is not None:
        outcome = f"Chance of {target.class_names[contributions.classes[row]]}"
    show = show_percentage if is_chance else show_amount
    return Waterfall(
        outcome=outcome,
        is_chance=is_chance,
        base=WaterfallStep(name="A typical row", start=base, end=base, figure=show(base)),
        prediction=WaterfallStep(name="This row", start=reached, end=reached, figure=show(reached)),
        steps=tuple(steps),
    )
