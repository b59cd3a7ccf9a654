"""A verdict as the sentence that the window, the report and the command line show."""

from __future__ import annotations

import math

from workbench.evaluation.comparison import Difference
from workbench.evaluation.metrics import METRICS, Metric
from workbench.model.training.verdict import Standing, Verdict

AGAINST_BASELINE = {
    Standing.BETTER: "Clearly ahead of",
    Standing.UNCLEAR: "Not clearly ahead of",
    Standing.WORSE: "Behind",
}
AGAINST_MEMBER = {
    Standing.BETTER: "Better than",
    Standing.UNCLEAR: "Not clearly different from",
    Standing.WORSE: "Worse than",
}


def verdict_in_words(verdict: Verdict) -> str:
    metric = METRICS[verdict.metric]
    baseline = verdict.against_baseline
    on_baseline = f"{AGAINST_BASELINE[baseline.standing]} {baseline.rival}"
    member = verdict.against_best_member
    if member is None:
        return f"{on_baseline}: {_figures(baseline.difference, metric)}."

    role = "its best member" if verdict.n_members > 1 else "its member alone"
    on_member = f"{AGAINST_MEMBER[member.standing]} {role} ({member.rival})"
    return f"{on_member}: {_figures(member.difference, metric)}. {on_baseline}."


def _figures(difference: Difference, metric: Metric) -> str:
    text = f"{metric.show(difference.mean, signed=True)} {metric.title_in_sentence}"
    if difference.share_of_rows < 1:
        text += f" on the {difference.share_of_rows:.0%} of rows that both answer"
    if not math.isfinite(difference.low):
        return f"{text}, on too few rows to be sure"
    low = metric.show(difference.low, signed=True)
    high = metric.show(difference.high, signed=True)
    return f"{text}, 95% interval {low} to {high}"
