"""One row's answer, taken apart by member."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS, HIDDEN, Split
from workbench.evaluation.figures import show_amount
from workbench.model.insight.explain.what_if import encoded_row
from workbench.model.insight.target import Target, target_of
from workbench.model.problem.problem import Problem
from workbench.model.training.fold_models import models_by_fold
from workbench.model.training.run import Run, calibration_node, root_node
from workbench.runtime.answer import ABSTAIN, Answer, Array
from workbench.runtime.figures import show_number
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.experts import ExpertsNode
from workbench.runtime.nodes.target_units import ExposureNode, TargetUnitsNode
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.rules import borda_points

MOST_BORDA_CLASSES = 6
SEEN_ROW = "This model was trained on this row too."


@dataclass(frozen=True, eq=False, kw_only=True)
class RowAccount:
    """Each list has the whole model first, and then its members."""

    names: list[str]
    predictions: list[float]  # class positions or numbers
    says: list[str]  # the same, as text
    chance_title: str
    chances: list[float] | None  # of the positive class; with more classes, of the one that it says
    member_weights: list[float] | None  # for the members only; they sum to 1
    borda_points: dict[str, Array]  # by the name of each leading class, under that rule
    words: str
    made: dict[str, str]  # the cells that steps make, after the edits


class Judge(NamedTuple):
    """The model that answers for a row."""

    model: Node
    split: Split
    has_seen_row: bool


def _fold_of(problem: Problem, row: int) -> int:
    """`HIDDEN` for a table row that no model was trained on."""
    position = int(np.searchsorted(problem.rows, row))
    if position == len(problem.rows) or problem.rows[position] != row:
        return HIDDEN
    return int(problem.data.fold[position])


def judge_for(run: Run, row: int) -> Judge:
    """The model of the row's own fold, where the run has kept it. Else the final model."""
    fold = _fold_of(run.problem, row)
    fold_models = models_by_fold(run, [fold]) if fold in run.folds else {}
    if fold in fold_models:
        return Judge(fold_models[fold], run.problem.data.outer(fold), has_seen_row=False)
    return Judge(run.model, ALL_ROWS, has_seen_row=fold != HIDDEN)


def _member_weights(node: Node, X: Array) -> Array | None:
    if isinstance(node, ExpertsNode):
        return node.gate.shares(X)[0]
    if isinstance(node, VoteNode):
        by_class = np.reshape(node.weights, (len(node.members), -1))
        weights = by_class.mean(axis=1)
        return weights / weights.sum()
    return None


def _borda_points(answers: list[Answer], weights: Array, target: Target) -> dict[str, Array]:
    preferences = [answer.values if answer.scores is None else answer.scores for answer in answers]
    ballot = np.array([preference.T for preference in preferences])
    by_member = borda_points(ballot)[:, :, 0]
    totals = weights @ by_member
    points = np.vstack([totals, by_member])
    leading = np.argsort(-totals, kind="stable")[:MOST_BORDA_CLASSES]
    return {target.class_names[position]: points[:, position] for position in leading}


def _says(answer: Answer, target: Target) -> str:
    prediction = answer.predictions[0]
    if not target.has_classes:
        return "no answer" if np.isnan(prediction) else show_amount(prediction)
    return "no answer" if prediction == ABSTAIN else target.class_names[prediction]


def _chance(answer: Answer, target: Target) -> float:
    shown = target.positive if len(target.class_names) == 2 else answer.predictions[0]
    return float(answer.values[0, shown])


def _how_decided(judge: Judge, *, has_members: bool) -> list[str]:
    model = judge.model
    sentences = []
    if has_members or isinstance(model, ThresholdNode):
        sentences.append(root_node(model).describe())
    if calibration := calibration_node(model):
        sentences.append(calibration.describe())
    if isinstance(model, ThresholdNode | TargetUnitsNode):
        sentences.append(model.describe())
    if judge.has_seen_row:
        sentences.append(SEEN_ROW)
    return sentences


def _member_answers(model: Node, members: Sequence[Node], X: Array) -> list[Answer]:
    """In the target's units, by the same way back that the whole model takes."""
    if isinstance(model, TargetUnitsNode):
        members = [model.with_members([member]) for member in members]
    return [answer_compiled(member, X) for member in members]


def _rate_in_words(problem: Problem, model: Node, X: Array) -> str:
    if not isinstance(model, ExposureNode):
        return ""
    learned = answer_compiled(root_node(model), model.member_inputs(X))
    rate = max(learned.predictions[0], model.least_rate)
    return f"The rate is {show_number(rate)} {problem.learned_name}."


def account_for(run: Run, row: int, edits: Mapping[str, str]) -> RowAccount:
    """`row` is a table row, and `edits` are cells typed in place of its own."""
    target = target_of(run)
    judge = judge_for(run, row)
    X, notices, made = encoded_row(run.problem, judge.split, row, edits)
    node = root_node(judge.model)
    blocks = [run.root]
    answers = [answer_compiled(judge.model, X)]
    weights = None
    if run.root.takes_many and isinstance(node, Combination):
        blocks += run.root.active_members
        answers += _member_answers(judge.model, node.members, X)
        weights = _member_weights(node, X[:, : len(run.problem.data.features)])
    points = {}
    if weights is not None and isinstance(node, VoteNode) and node.rule == "borda":
        points = _borda_points(answers[1:], weights, target)
    rate = _rate_in_words(run.problem, judge.model, X)
    sentences = [rate, *_how_decided(judge, has_members=len(blocks) > 1), *notices]
    is_binary = len(target.class_names) == 2
    return RowAccount(
        names=[run.titles[block.uid] for block in blocks],
        predictions=[answer.predictions[0] for answer in answers],
        says=[_says(answer, target) for answer in answers],
        chance_title=f"Chance of {target.positive_name}" if is_binary else "Sure",
        chances=[_chance(answer, target) for answer in answers] if target.has_classes else None,
        member_weights=None if weights is None else weights.tolist(),
        borda_points=points,
        made=made,
        words=" ".join(sentence for sentence in sentences if sentence),
    )
