"""The columns that drive a model, each as a sentence."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.figures import show_amount
from workbench.model.insight.explain.dependence import Dependence, partial_dependence
from workbench.model.insight.explain.importance import ColumnRanking
from workbench.model.insight.use.campaign_wording import show_chance
from workbench.model.training.run import Run
from workbench.runtime.encoders.text import text_label
from workbench.runtime.figures import show_cell
from workbench.runtime.reading.dates import date_text

MOST_DRIVERS = 4
LEAST_SHARE_OF_THE_FIRST = 0.03
NO_DRIVER = "No single column clearly drives it."


def drivers(run: Run, ranking: ColumnRanking) -> list[str]:
    least_loss = LEAST_SHARE_OF_THE_FIRST * ranking.columns[0].loss
    clear = [each for each in ranking.columns if each.loss > max(each.spread, least_loss)]
    sentences = [_effect(partial_dependence(run, each.name)) for each in clear[:MOST_DRIVERS]]
    return sentences or [NO_DRIVER]


def _effect(dependence: Dependence) -> str:
    show = show_chance if dependence.is_chance else show_amount
    lowest = int(np.nanargmin(dependence.means))
    highest = int(np.nanargmax(dependence.means))
    outcome = dependence.outcome[0].lower() + dependence.outcome[1:]
    return (
        f"{dependence.column}: the {outcome} goes from {show(dependence.means[lowest])} at "
        f"{_value(dependence, lowest)} to {show(dependence.means[highest])} at "
        f"{_value(dependence, highest)}."
    )


def _value(dependence: Dependence, position: int) -> str:
    if dependence.labels is not None:
        return f"“{text_label(dependence.labels[position])}”"
    value = float(dependence.values[position])
    return date_text(round(value)) if dependence.is_date else show_cell(value, digits=4)
