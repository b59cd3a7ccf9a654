"""What a search has tried so far. Each function needs at least one trial."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.evaluation.events import Tried
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block
from workbench.runtime.answer import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Leaderboard:
    metric: Metric
    ranked: list[Tried]  # the best first
    seconds: Array  # this and the scores are in the order of trying
    scores: Array
    best_scores: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class SettingScores:
    title: str
    positions: Array  # in `choices`; for a number, its power of ten
    scores: Array
    choices: list[str] | None = None


def _plotted(scores: Sequence[float]) -> Array:
    """An undefined score is infinite, which has no place on an axis."""
    return np.where(np.isfinite(scores), scores, np.nan)


def leaderboard(trials: Sequence[Tried]) -> Leaderboard:
    metric = METRICS[trials[0].metric]
    return Leaderboard(
        metric=metric,
        ranked=sorted(trials, key=lambda trial: trial.score, reverse=metric.higher_is_better),
        seconds=np.array([trial.elapsed for trial in trials]),
        scores=_plotted([trial.score for trial in trials]),
        best_scores=_plotted([trial.best for trial in trials]),
    )


def tuned_settings(block: Block, trials: Sequence[Tried]) -> dict[str, str]:
    """The title of each setting that the trials vary, by its name."""
    return {name: block.spec.param(name).title for name in trials[-1].params}


def setting_scores(block: Block, name: str, trials: Sequence[Tried]) -> SettingScores:
    param = block.spec.param(name)
    if param.kind in ("int", "float"):
        # Neither 0 nor "no limit" has a place on a logarithmic axis.
        placed = [trial for trial in trials if trial.params[name]]
        return SettingScores(
            title=param.title,
            positions=np.log10([trial.params[name] for trial in placed]),
            scores=_plotted([trial.score for trial in placed]),
        )
    texts = [block.show_setting(name, trial.params[name]) for trial in trials]
    choices = sorted(set(texts), key=lambda text: (len(text), text))  # so that 8 is before 16
    return SettingScores(
        title=param.title,
        positions=np.array([choices.index(text) for text in texts]),
        scores=_plotted([trial.score for trial in trials]),
        choices=choices,
    )
