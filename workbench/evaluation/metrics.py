"""Scores from an Answer. The tests hold them to scikit-learn's, whose input checks alone are too slow for a slider."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.evaluation.figures import show_amount, show_score
from workbench.runtime.answer import ABSTAIN, Answer, Array

Scores = dict[str, float]
LEAST_PROBABILITY = 1e-15
SEEN_ROWS = "If the model was trained on these rows, that flatters it."


class Metric(NamedTuple):
    title: str
    help: str
    higher_is_better: bool = True
    widest_difference: float = 1.0  # between any two of its values
    skips_unanswered: bool = False  # two models' values may then rest on different rows
    in_target_units: bool = False

    @property
    def title_in_sentence(self) -> str:
        keeps_case = self.title[:2].isupper() or self.title.startswith("Brier")
        return self.title if keeps_case else self.title.lower()

    def show(self, value: float, signed: bool = False) -> str:
        return show_amount(value, signed) if self.in_target_units else show_score(value, signed)


METRICS = {
    "auc": Metric(
        title="AUC",
        help="The chance that a positive row is ranked above a negative one. 0.5 is guessing, 1 is perfect.",
    ),
    "accuracy": Metric(
        title="Accuracy",
        help="The share of answered rows that got the right label.",
        skips_unanswered=True,
    ),
    "balanced_accuracy": Metric(
        title="Balanced accuracy",
        help="Accuracy with every class counting equally, however rare it is.",
    ),
    "recall": Metric(
        title="Recall",
        help="Of the rows that really are positive, the share that was caught.",
    ),
    "precision": Metric(
        title="Precision",
        help="Of the rows that were called positive, the share that really is.",
    ),
    "f1": Metric(
        title="F1",
        help="Recall and precision in one number. With many classes, the mean over classes.",
    ),
    "log_loss": Metric(
        title="Log loss",
        help="How surprised the model is by the truth. Lower is better; confident mistakes cost most.",
        higher_is_better=False,
        widest_difference=np.inf,
    ),
    "brier": Metric(
        title="Brier score",
        help="The mean squared error of the probabilities. Lower is better.",
        higher_is_better=False,
        widest_difference=2.0,
    ),
    "coverage": Metric(
        title="Coverage",
        help="The share of rows that got an answer at all.",
    ),
    "r2": Metric(
        title="R²",
        help="The share of the target's variation that is explained. 0 is as good as its mean, 1 is perfect.",
        widest_difference=np.inf,
    ),
    "rmse": Metric(
        title="RMSE",
        help="The typical error in the target's own units, with large errors counting more.",
        higher_is_better=False,
        widest_difference=np.inf,
        in_target_units=True,
    ),
    "mae": Metric(
        title="MAE",
        help="The average error in the target's own units.",
        higher_is_better=False,
        widest_difference=np.inf,
        in_target_units=True,
    ),
}


def metrics_for(n_classes: int) -> list[str]:
    """The leading one first."""
    if not n_classes:
        return ["r2", "rmse", "mae"]
    if n_classes == 2:
        return [
            "auc",
            "accuracy",
            "recall",
            "precision",
            "f1",
            "balanced_accuracy",
            "log_loss",
            "brier",
        ]
    return ["accuracy", "balanced_accuracy", "f1", "auc", "log_loss", "brier"]


def shown_metrics(scores: Scores) -> list[str]:
    """Those worth a column for these scores: coverage only if rows went unanswered."""
    kind = 0 if "r2" in scores else 2 if "recall" in scores else 3
    return metrics_for(kind) + ["coverage"] * (scores.get("coverage", 1) < 1)


def scores_in_words(scores: Scores) -> str:
    return ", ".join(
        f"{METRICS[name].title} {METRICS[name].show(scores[name])}"
        for name in shown_metrics(scores)
    )


def confusion(labels: Array, y: Array, n_classes: int) -> Array:
    """Actual × predicted, with one more column for abstentions."""
    cells = y * (n_classes + 1) + np.where(labels == ABSTAIN, n_classes, labels)
    return np.bincount(cells, minlength=n_classes * (n_classes + 1)).reshape(n_classes, -1)


def auc(score: Array, is_positive: Array) -> float:
    positives, negatives = np.sort(score[is_positive]), np.sort(score[~is_positive])
    if not len(positives) or not len(negatives):
        return np.nan
    beaten = (
        np.searchsorted(negatives, positives, "left").sum()
        + np.searchsorted(negatives, positives, "right").sum()
    )
    return float(beaten / 2 / len(positives) / len(negatives))


def _share(part: Array, whole: Array) -> Array:
    return part / np.maximum(whole, 1)


def _number_scores(predicted: Array, y: Array) -> Scores:
    squared = float(np.mean((predicted - y) ** 2))
    r2 = 1 - squared / float(y.var()) if y.var() > 0 else np.nan
    return {"r2": r2, "rmse": squared**0.5, "mae": float(np.mean(np.abs(predicted - y)))}


def score(answer: Answer, y: Array, positive: int) -> Scores:
    if answer.labels is None:
        return _number_scores(answer.predictions, y)
    values, n_classes = answer.values, answer.values.shape[1]
    counts = confusion(answer.labels, y, n_classes)
    hits = counts.diagonal()
    actual = counts.sum(axis=1)  # with the rows that got no answer: those were not caught
    called = counts[:, :-1].sum(axis=0)
    answered = int(called.sum())
    recall = _share(hits, actual)
    f1 = _share(2 * hits, actual + called)
    truth = values[np.arange(len(y)), y]
    brier = float((np.einsum("nk,nk->", values, values) - 2 * truth.sum()) / len(y) + 1)
    scores = {
        "accuracy": float(hits.sum() / answered) if answered else np.nan,
        "balanced_accuracy": float(recall[actual > 0].mean()),
        "log_loss": float(-np.log(np.maximum(truth, LEAST_PROBABILITY)).mean()),
        "coverage": answered / len(y),
    }
    if n_classes == 2:
        return scores | {
            "auc": auc(values[:, positive], y == positive),
            "recall": float(recall[positive]) if actual[positive] else np.nan,
            "precision": float(_share(hits, called)[positive]),
            "f1": float(f1[positive]),
            "brier": brier / 2,
        }
    return scores | {
        "auc": float(np.mean([auc(values[:, k], y == k) for k in np.flatnonzero(np.bincount(y))])),
        "f1": float(f1[actual + called > 0].mean()),
        "brier": brier,
    }
