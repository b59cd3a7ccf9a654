"""A round of AdaBoost in words: its learner, and the arithmetic of one row's weight."""

from __future__ import annotations

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.core.scope import Feature
from workbench.engine.trees.layout import is_one_tree
from workbench.model.problem.problem import Problem
from workbench.runtime.errors import listed
from workbench.runtime.figures import show_cell, show_number
from workbench.runtime.nodes.trees import BY_CATEGORY, TreesNode
from workbench.runtime.reading.dates import date_text


def _first_question(tree: TreesNode, feature: Feature) -> str:
    """What sends a row left at the root."""
    threshold = float(tree.threshold[0])
    if tree.flags[0] >= BY_CATEGORY and feature.levels is not None:
        goes_right = np.unpackbits(tree.masks[int(threshold)], bitorder="little")
        left = [level for code, level in enumerate(feature.levels) if not goes_right[code]]
        if not left:
            return f"{feature.name} is blank"
        return f"{feature.name} is {listed(left, quote='').replace(', ', ' or ')}"
    if threshold == np.inf:
        return f"{feature.name} is known"
    if feature.is_date:
        return f"{feature.name} ≤ {date_text(np.floor(threshold))}"
    return f"{feature.name} ≤ {show_cell(threshold)}"


def _learner_in_words(problem: Problem, history: History, index: int) -> str:
    tree = history.learners[index]
    if not is_one_tree(tree) or not history.features:
        return "A fitted weak learner"

    def answer_at(leaf: int) -> str:
        values = tree.values[leaf]
        if history.classes is None:
            return show_cell(values[0], digits=4)
        return problem.class_names[history.classes[values.argmax()]]

    question_count = len(tree.column)
    if question_count == 0:
        return f"Always {answer_at(0)}"
    question = _first_question(tree, history.features[tree.column[0]])
    if question_count > 1:
        return f"A tree of {question_count:,} questions, first whether {question}"
    left, right = (answer_at(~child) for child in tree.children[0])  # a leaf is stored inverted
    if left == right:
        return f"{left}, whether or not {question}"
    return f"{question} → {left}, else {right}"


def _start_in_words(problem: Problem) -> str:
    columns = [f"'{name}'" for name in (problem.setup.weight, problem.setup.exposure) if name]
    return f": rows start in proportion to {' × '.join(columns)}" if columns else ""


def round_in_words(problem: Problem, history: History, rounds: int) -> str:
    """Of the last of that many rounds."""
    if rounds == 0:
        return f"Before the first round{_start_in_words(problem)}"
    index = rounds - 1
    parts = [
        _learner_in_words(problem, history, index),
        f"error {history.errors[index]:.3f}",
        f"say in the vote {history.alphas[index]:.3f}",
    ]
    return "  ·  ".join(parts)


def _outcome(history: History, index: int, position: int) -> str:
    if history.missed(index)[position]:
        return "missed"
    return "close" if history.classes is None else "got right"


def update_in_words(problem: Problem, history: History, rounds: int, row: int) -> str:
    """The arithmetic by which one dataset row's weight changed in the last of that many rounds."""
    name = f"Row {problem.rows[row] + 1:,}"
    copies = np.flatnonzero(history.rows == row)
    if not len(copies):
        return f"{name} was not among this AdaBoost's rows."
    if rounds == 0:
        return f"{name} has not been reweighted yet."
    index = rounds - 1
    position = copies[0]
    weights = history.weights(index)
    steps = history.step(index)
    step = steps[position]
    total = float(weights @ np.exp(steps))
    before = weights[position] * len(weights) * len(copies)
    after = before * np.exp(step) / total
    factor = f"exp({step:.3f})".replace("-", "−") if step else "1"
    return (
        f"{name}, {_outcome(history, index, position)} in round {rounds}: "
        f"{show_number(before, digits=3)} × {factor} ÷ {total:.3f} (to keep the total) "
        f"= {show_number(after, digits=3)}"
    )
