"""Which columns matter, how, and why one row got its answer. All of it uses models that had not seen the rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS, Split
from workbench.evaluation.metrics import METRICS, score
from workbench.model.training.run import Run, root_node
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.experts import ExpertsNode
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.pipeline import feature_spans
from workbench.runtime.rules import borda_points

IMPORTANCE_ROWS, IMPORTANCE_CELLS = 2_500, 150_000
DEPENDENCE_ROWS, DEPENDENCE_POINTS = 400, 20


class Importance(NamedTuple):
    name: str
    loss: float  # how much worse the metric gets when the column is shuffled
    spread: float


class _HeldOut(NamedTuple):
    """A fold's model, and some rows that it has not seen."""

    model: Node
    split: Split
    X: Array
    y: Array


def _held_out(run: Run, most: int) -> list[_HeldOut]:
    data = run.problem.data
    draws = np.random.default_rng(0)
    rows_per_fold = max(20, most // len(run.fold_models))
    parts = []
    for model, fold in zip(run.fold_models, run.folds, strict=False):
        rows = draws.permutation(data.rows_of(fold))[:rows_per_fold]
        split = data.outer(fold)
        X = data.for_split(split).X[rows]
        parts.append(_HeldOut(model=model, split=split, X=X, y=data.y[rows]))
    return parts


def importances(run: Run, metric: str) -> list[Importance]:
    """By original column, so that a date's parts are shuffled together."""
    problem, spans, sign = (
        run.problem,
        feature_spans(run.problem.inputs),
        1 if METRICS[metric].higher_is_better else -1,
    )
    losses: dict[str, list[float]] = {name: [] for name in spans}
    draws = np.random.default_rng(0)
    for model, _, X, y in _held_out(run, min(IMPORTANCE_ROWS, IMPORTANCE_CELLS // len(spans))):
        names = list(spans)
        whole = score(answer_compiled(model, X), y, problem.positive)[metric]
        for start in range(
            0, len(names), 16
        ):  # several columns a call, since a large model is slow to bring into cache
            current().stop.check()
            batch = names[start : start + 16]
            shuffled = np.tile(X, (len(batch), 1, 1))
            for at, name in enumerate(batch):
                shuffled[at, :, spans[name]] = X[draws.permutation(len(X)), spans[name]]
            answer = answer_compiled(model, shuffled.reshape(-1, X.shape[1]))
            for at, name in enumerate(batch):
                worse = (
                    whole
                    - score(
                        answer.take(slice(at * len(X), (at + 1) * len(X))), y, problem.positive
                    )[metric]
                )
                losses[name] += [sign * worse] if np.isfinite(worse) else []
    found = [
        Importance(name, float(np.mean(each or [0])), float(np.std(each or [0])))
        for name, each in losses.items()
    ]
    return sorted(found, key=lambda importance: -importance.loss)


class Dependence(NamedTuple):
    values: Array
    labels: list[str] | None  # for a category
    means: Array  # of the positive class's probability, or of the number


def partial_dependence(run: Run, name: str) -> Dependence:
    problem = run.problem
    position = problem.input_names.index(name)
    span = feature_spans(problem.inputs)[name]
    sampled_rows = problem.rows[:: 1 + len(problem.rows) // 20_000]
    training_values = problem.input_values(problem.inputs[position], sampled_rows)
    values, labels = problem.inputs[position].sweep(training_values, DEPENDENCE_POINTS)
    means = []
    for held_out in _held_out(run, DEPENDENCE_ROWS):
        model = held_out.model
        encoder = problem.pipeline_for(held_out.split).inputs[position]
        X = np.tile(held_out.X, (len(values), 1, 1))
        X[:, :, span] = np.column_stack(encoder.encode(values))[:, None, :]
        said = answer_compiled(model, X.reshape(-1, X.shape[2])).values[:, problem.positive]
        means.append(said.reshape(len(values), -1).mean(axis=1))
    return Dependence(values, labels, np.mean(means, axis=0))


class RowAccount(NamedTuple):
    names: list[str]
    answers: list[Answer]  # one per member
    weights: list[float] | None
    borda: Array | None  # members × classes of points
    answer: Answer
    words: str


def _how_combined(node: Node, model: Node) -> str:
    if isinstance(model, ThresholdNode):
        return f"{node.describe()} {model.describe()}"
    return node.describe()


def account_for(run: Run, row: int, edits: Mapping[str, str]) -> RowAccount:
    """`row` is a table row, and `edits` are cells typed in place of its own."""
    problem = run.problem
    at = int(np.searchsorted(problem.rows, row))
    trained_on = at < len(problem.rows) and problem.rows[at] == row and problem.data.fold[at] >= 0
    unseen = (
        dict(zip(run.folds, run.fold_models, strict=False)).get(int(problem.data.fold[at]))
        if trained_on
        else None
    )
    model = unseen or run.model
    split = ALL_ROWS if unseen is None else problem.data.outer(int(problem.data.fold[at]))
    pipeline = problem.pipeline_for(split)
    cells = {
        name: [edits.get(name, problem.table.column(name).text(row))] for name in pipeline.readers
    }
    rules = CellRules(gap_words=problem.table.reading.gap_words)
    X, notices = pipeline.transform(pd.DataFrame(cells), rules)
    node = root_node(model)
    members, answers = [], []
    if run.root.takes_many and isinstance(node, Combination):
        members = run.root.active_members
        answers = [answer_compiled(member, X) for member in node.members]
    weights = borda = None
    if members and isinstance(node, VoteNode):
        weights = np.reshape(node.weights, (len(members), -1)).mean(axis=1)
        weights = (weights / weights.sum()).tolist()
        if node.rule == "borda":
            borda = borda_points(
                np.array([(a.values if a.scores is None else a.scores).T for a in answers])
            )[:, :, 0]
    elif isinstance(node, ExpertsNode):
        weights = node.gate.shares(X)[0].tolist()
    seen = "This model was trained on this row too." if trained_on and unseen is None else ""
    words = " ".join(
        filter(
            None,
            [_how_combined(node, model) if members or model is not node else "", seen, *notices],
        )
    )
    return RowAccount(
        [run.titles[m.uid] for m in members],
        answers,
        weights,
        borda,
        answer_compiled(model, X),
        words,
    )
