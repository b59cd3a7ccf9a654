"""A verdict as the sentence that the window, the report and the command line show."""

from __future__ import annotations

import math

from workbench.evaluation.comparison import Difference
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS, why_undefined
from workbench.model.training.verdict import Comparison, Standing, Verdict
from workbench.runtime.figures import show_number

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
    if verdict.is_undefined:
        return why_undefined(verdict.metric, ["this design"])
    comparisons = _comparisons(verdict)
    if verdict.unrewarded_quantile is None:
        return comparisons
    return (
        f"{comparisons} It predicts the {100 * verdict.unrewarded_quantile:g}% quantile, "
        "so pinball loss is the fair judge."
    )


def _comparisons(verdict: Verdict) -> str:
    metric = METRICS[verdict.metric]
    baseline = verdict.against_baseline
    on_baseline = f"{AGAINST_BASELINE[baseline.standing]} {baseline.rival}"
    member = verdict.against_best_member
    if member is None:
        return f"{on_baseline}: {_figures(baseline, metric)}."

    role = "its best member" if verdict.n_members > 1 else "its member alone"
    on_member = f"{AGAINST_MEMBER[member.standing]} {role} ({member.rival})"
    return f"{on_member}: {_figures(member, metric)}. {on_baseline}."


def _figures(comparison: Comparison, metric: Metric) -> str:
    if comparison.is_undefined:
        return f"that predicts zero or less, so its {metric.title_in_sentence} is undefined"
    difference = comparison.difference
    if difference.low == difference.high == 0 and difference.share_of_rows == 1:
        return f"the same {metric.title_in_sentence}"
    text = f"{show_difference(difference.mean, difference, metric)} {metric.title_in_sentence}"
    return with_interval(text, difference, metric)


def with_interval(text: str, difference: Difference, metric: Metric) -> str:
    """`text` states the difference itself."""
    if difference.share_of_rows < 1:
        text += f" on the {difference.share_of_rows:.0%} of rows that both answer"
    if not math.isfinite(difference.low):
        return f"{text}, on too few rows to be sure"
    low = show_difference(difference.low, difference, metric)
    high = show_difference(difference.high, difference, metric)
    return f"{text}, 95% interval {low} to {high}"


def show_difference(value: float, difference: Difference, metric: Metric) -> str:
    """No figure of a clear difference may round to zero, or it would belie the verdict."""
    text = metric.show(value, signed=True)
    is_clear = difference.low > 0 or difference.high < 0
    if not is_clear or text != metric.show(0.0, signed=True):
        return text
    if metric.is_percentage:
        return f"{show_number(100 * value, digits=1, signed=True)}%"
    return show_number(value, digits=1, signed=True)
