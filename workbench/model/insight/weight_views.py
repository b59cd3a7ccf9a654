"""What the weights panel draws: one round in full, and all in outline. Weights are multiples of an even share."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.core.scope import Feature
from workbench.engine.trees.layout import is_one_tree
from workbench.engine.trees.walk import answer_compiled
from workbench.model.insight.weights import misses_per_row, per_row
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.errors import listed
from workbench.runtime.nodes.boost import boost_term
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.reading.dates import date_text
from workbench.runtime.rules import weighted_median
from workbench.runtime.trees import BY_CATEGORY

BANDS = (0.05, 0.25, 0.5, 0.75, 0.95)
BAND_ROWS, HEAT_ROWS = 20_000, 300
GRID = 90


@dataclass(frozen=True, eq=False)
class Frame:
    """The dataset's rows after a number of rounds."""

    rounds: int
    weight: Array
    missed: Array
    times_missed: Array
    effective_rows: float
    words: str


def _condition(trees: TreesNode, feature: Feature) -> str:
    """What sends a row left at the root."""
    threshold = float(trees.threshold[0])
    if trees.flags[0] >= BY_CATEGORY and feature.levels is not None:
        right = np.unpackbits(trees.masks[int(threshold)], bitorder="little")
        left = [level for level, goes in zip(feature.levels, right, strict=False) if not goes]
        return (
            f"{feature.name} is {listed(left, quote='').replace(', ', ' or ')}"
            if left
            else f"{feature.name} is blank"
        )
    if threshold == np.inf:
        return f"{feature.name} is known"
    return f"{feature.name} ≤ {date_text(np.floor(threshold)) if feature.is_date else f'{threshold:,.6g}'}"


def learner_in_words(problem: Problem, history: History, index: int) -> str:
    node = history.learners[index]
    if not is_one_tree(node) or not history.features:
        return "A fitted weak learner"

    def says(leaf: int) -> str:
        value = node.values[~leaf]
        return (
            f"{value[0]:,.4g}"
            if history.classes is None
            else problem.class_names[history.classes[value.argmax()]]
        )

    if not len(node.column):
        return f"Always {says(-1)}"
    condition = _condition(node, history.features[node.column[0]])
    if len(node.column) > 1:
        return f"A tree of {len(node.column):,} questions, first whether {condition}"
    left, right = map(says, node.children[0])
    return (
        f"{condition} → {left}, else {right}"
        if left != right
        else f"{left}, whether or not {condition}"
    )


def frame_at(problem: Problem, history: History, rounds: int) -> Frame:
    rows, weights = len(problem.data.y), history.weights(rounds)
    missed, words = np.zeros(len(weights), dtype=bool), "Before the first round"
    if rounds:
        missed, error, alpha = (
            history.missed(rounds - 1),
            history.errors[rounds - 1],
            history.alphas[rounds - 1],
        )
        words = f"{learner_in_words(problem, history, rounds - 1)}  ·  error {error:.3f}  ·  say α = {alpha:.3f}"
    counts = misses_per_row(history, history.times_missed(rounds), rows)
    relative = per_row(history, weights * len(weights), rows)
    return Frame(
        rounds,
        relative,
        misses_per_row(history, missed, rows),
        counts,
        float(1 / (weights @ weights)),
        words,
    )


def update_in_words(problem: Problem, history: History, rounds: int, row: int) -> str:
    """The arithmetic by which one dataset row's weight changed in a round."""
    name, copies = f"Row {problem.rows[row] + 1:,}", np.flatnonzero(history.rows == row)
    if not len(copies) or not rounds:
        return (
            f"{name} has not been reweighted yet."
            if len(copies)
            else f"{name} was not among this AdaBoost's rows."
        )
    weights, step, at = history.weights(rounds - 1), history.step(rounds - 1), copies[0]
    before, total = weights[at] * len(weights) * len(copies), float(weights @ np.exp(step))
    outcome = (
        "missed"
        if history.missed(rounds - 1)[at]
        else "got right"
        if history.classes is not None
        else "close"
    )
    factor = f"exp({step[at]:.3f})".replace("-", "−") if step[at] else "1"
    after = before * np.exp(step[at]) / total
    return f"{name}, {outcome} in round {rounds}: {before:.3g} × {factor} ÷ {total:.3f} (to keep the total) = {after:.3g}"


@dataclass(frozen=True, eq=False)
class Outline:
    """A line for the start and for each round."""

    bands: Array  # the BANDS quantiles
    heat: Array  # of some rows, lightest on average first
    heat_rows: Array
    class_shares: Array
    effective_rows: Array


def outline_of(problem: Problem, history: History) -> Outline:
    n, rounds = len(history.y), len(history)
    ranked = np.argsort(history.weight_sum)
    heat = ranked[np.unique(np.linspace(0, n - 1, HEAT_ROWS).astype(int))]
    banded = np.sort(ranked[:: 1 + n // BAND_ROWS])
    at = (np.array(BANDS) * (len(banded) - 1)).round().astype(int)
    lines = []
    for weights in history.replay(rounds):
        shares = np.zeros(problem.data.n_classes)
        if history.classes is not None:
            shares[history.classes] = np.bincount(history.y, weights, len(history.classes))
        lines.append(
            (np.sort(weights[banded])[at] * n, weights[heat] * n, shares, 1 / (weights @ weights))
        )
    bands, heats, class_shares, effective = map(np.array, zip(*lines, strict=True))
    return Outline(bands, heats, history.rows[heat], class_shares, effective)


class Regions:
    """What each round's learner, and the ensemble so far, would answer across the plane of two inputs."""

    def __init__(self, history: History) -> None:
        self.history = history
        low, high = np.nanmin(history.X, axis=0), np.nanmax(history.X, axis=0)
        self.low, self.high = low - (high - low) * 0.05, high + (high - low) * 0.05
        middles = self.low + (np.arange(GRID)[:, None] + 0.5) / GRID * (self.high - self.low)
        self.points = np.stack(np.meshgrid(*middles.T, indexing="ij"), axis=-1).reshape(-1, 2)
        self.own: list[Array] = []
        self.together: list[Array] = []
        self.scores = np.zeros(1)

    @staticmethod
    def possible(problem: Problem, history: History) -> bool:
        features = problem.data.features
        return (
            history.features == features
            and len(features) == 2
            and all(f.levels is None for f in features)
        )

    def at(self, rounds: int, whole_ensemble: bool) -> Array:
        """GRID × GRID of class positions or numbers, the first input along the first axis."""
        history = self.history
        while len(self.own) < rounds:
            answer = answer_compiled(history.learners[len(self.own)], self.points)
            if history.classes is not None:
                self.scores = self.scores + history.alphas[len(self.own)] * boost_term(
                    history.variant, answer
                )
                self.together.append(history.classes[self.scores.argmax(axis=1)].astype(np.uint8))
            self.own.append(
                answer.predictions
                if history.classes is None
                else history.classes[answer.predictions].astype(np.uint8)
            )
        if whole_ensemble and history.classes is None:
            said, alphas = np.array(self.own[:rounds]), np.maximum(history.alphas[:rounds], 1e-12)
            return weighted_median(said, np.broadcast_to(alphas[:, None], said.shape)).reshape(
                GRID, GRID
            )
        return (self.together if whole_ensemble else self.own)[rounds - 1].reshape(GRID, GRID)
