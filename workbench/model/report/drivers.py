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
    dependences = [partial_dependence(run, each.name) for each in clear[:MOST_DRIVERS]]
    return [_effect(dependence, _outcome(run)) for dependence in dependences] or [NO_DRIVER]


def _outcome(run: Run) -> str:
    names = run.problem.class_names
    if not names:
        return "mean prediction"
    return "chance" if len(names) == 2 else f"chance of “{names[run.problem.positive]}”"


def _effect(dependence: Dependence, outcome: str) -> str:
    show = show_chance if dependence.is_chance else show_amount
    lowest = int(np.nanargmin(dependence.means))
    highest = int(np.nanargmax(dependence.means))
    return (
        f"{dependence.column}: the {outcome} would be {show(dependence.means[highest])} at "
        f"{_value(dependence, highest)}, and {show(dependence.means[lowest])} at "
        f"{_value(dependence, lowest)}."
    )


def _value(dependence: Dependence, position: int) -> str:
    if dependence.labels is not None:
        return f"“{text_label(dependence.labels[position])}”"
    value = float(dependence.values[position])
    return date_text(round(value)) if dependence.is_date else show_cell(value, digits=4)
