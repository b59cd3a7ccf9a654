"""Which columns matter, how, and why one row got its answer. All of it uses models that had not seen the rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.metrics import METRICS, score
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run, root_node
from workbench.runtime.answer import Answer, Array, Node
from workbench.runtime.columns import RARE_CODE, encode_frame, input_width
from workbench.runtime.nodes import gate_shares
from workbench.runtime.reading.dates import date_part
from workbench.runtime.rules import RULES, borda_points

IMPORTANCE_ROWS, IMPORTANCE_CELLS = 2_500, 150_000
DEPENDENCE_ROWS, DEPENDENCE_POINTS = 400, 20


class Importance(NamedTuple):
    name: str
    loss: float  # how much worse the metric gets when the column is shuffled
    spread: float


def _spans(problem: Problem) -> dict[str, slice]:
    ends = np.cumsum([input_width(spec) for spec in problem.inputs])
    return {
        spec["name"]: slice(end - input_width(spec), end)
        for spec, end in zip(problem.inputs, ends, strict=True)
    }


def _held_out(run: Run, most: int) -> list[tuple[Node, Array]]:
    draws, each = np.random.default_rng(0), max(20, most // len(run.fold_models))
    return [
        (model, draws.permutation(run.problem.data.rows_of(f))[:each])
        for model, f in zip(run.fold_models, run.folds, strict=False)
    ]


def importances(run: Run, metric: str) -> list[Importance]:
    """By original column, so that a date's parts are shuffled together."""
    problem, spans, sign = (
        run.problem,
        _spans(run.problem),
        1 if METRICS[metric].higher_is_better else -1,
    )
    losses: dict[str, list[float]] = {name: [] for name in spans}
    draws = np.random.default_rng(0)
    for model, rows in _held_out(run, min(IMPORTANCE_ROWS, IMPORTANCE_CELLS // len(spans))):
        X, y, names = problem.data.X[rows], problem.data.y[rows], list(spans)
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
    spec, span = (
        next(spec for spec in problem.inputs if spec["name"] == name),
        _spans(problem)[name],
    )
    column = problem.data.X[:: 1 + len(problem.rows) // 20_000, span.start]
    column, labels = column[~np.isnan(column)], None
    if spec["type"] == "category":
        labels = spec["levels"][: min(DEPENDENCE_POINTS, RARE_CODE)]
        values = np.arange(float(len(labels)))
    elif 0 < len(distinct := np.unique(column)) <= 2 * DEPENDENCE_POINTS:
        values = distinct
    else:
        values = np.unique(
            np.quantile(
                column if len(column) else [0],
                np.linspace(0.02, 0.98, DEPENDENCE_POINTS),
                method="nearest",
            )
        )
    cells = np.array([date_part(values, part) for part in spec.get("parts", ["elapsed"])]).T
    means = []
    for model, rows in _held_out(run, DEPENDENCE_ROWS):
        X = np.tile(problem.data.X[rows], (len(values), 1, 1))
        X[:, :, span] = cells[:, None, :]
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
    how = {
        "stack": "The final model weighs the members' answers.",
        "experts": "The gate gave each expert its weight for this row.",
    }
    words = RULES[node["rule"]].help if node["kind"] == "vote" else how.get(node["kind"], "")
    if model["kind"] == "threshold":
        return f"{words} The last word goes to the threshold of {model['threshold']:.2f}."
    return words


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
    cells = {
        spec["name"]: [edits.get(spec["name"], problem.table.column(spec["name"]).text(row))]
        for spec in problem.inputs
    }
    X, notices = encode_frame(
        pd.DataFrame(cells), problem.inputs, {"gap_words": problem.table.reading.gap_words}
    )
    node = root_node(model)
    members = run.root.active_members if run.root.takes_many and "members" in node else []
    answers = [answer_compiled(member, X) for member in node["members"]] if members else []
    weights = borda = None
    if members and node["kind"] == "vote":
        weights = np.reshape(node["weights"], (len(members), -1)).mean(axis=1)
        weights = (weights / weights.sum()).tolist()
        if node["rule"] == "borda":
            borda = borda_points(
                np.array([(a.values if a.scores is None else a.scores).T for a in answers])
            )[:, :, 0]
    elif node["kind"] == "experts":
        weights = gate_shares(node["gate"], X)[0].tolist()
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
