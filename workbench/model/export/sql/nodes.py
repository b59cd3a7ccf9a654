"""How each kind of node is written. A kind that is not in NODE_WRITERS is refused."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.model.export.sql.answers import SqlAnswer, from_probabilities, from_scores, softmax
from workbench.model.export.sql.arithmetic import (
    case,
    greatest,
    least,
    one_if,
    switch,
    total,
    weighted_sum,
)
from workbench.model.export.sql.exponentials import exp, ln
from workbench.model.export.sql.learners import (
    derived_inputs,
    linear_outputs,
    prepared_inputs,
    write_bayes,
    write_layers,
)
from workbench.model.export.sql.query import Input, Query
from workbench.model.export.sql.spelling import number
from workbench.model.export.sql.trees import write_trees
from workbench.model.export.sql.votes import RULE_WRITERS, Ballot
from workbench.runtime.answer import ABSTAIN
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.boost import PROBABILITY_FLOOR, BoostNode
from workbench.runtime.nodes.calibration import CalibrationNode
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.derived import DerivedNode
from workbench.runtime.nodes.experts import ExpertsNode
from workbench.runtime.nodes.prepared import PreparedNode
from workbench.runtime.nodes.stack import StackNode
from workbench.runtime.nodes.target_units import ExposureNode, LogTargetNode
from workbench.runtime.nodes.threshold import ThresholdNode
from workbench.runtime.nodes.vote import VoteNode
from workbench.runtime.nodes.wrappers import CalibratedNode, ColumnsNode, RescaledNode, WidenedNode

Inputs = Sequence[Input]
NEGLIGIBLE = number(1e-100)  # PostgreSQL raises an error where a product is too small to hold
REFUSED_NODES = {
    "neighbours": "nearest neighbours search the training rows",
    "kernel": "curved support vectors compare each row with the training rows",
    "embedded": "a tabular network has a table of curves for every column",
}


def write_node(query: Query, node: Node, X: Inputs) -> SqlAnswer:
    title = query.block_titles.get(node)
    with query.about(f"the block '{title}'") if title else nullcontext():
        if node.kind not in NODE_WRITERS:
            raise query.refusal(REFUSED_NODES.get(node.kind, "its kind of model has no SQL"))
        return NODE_WRITERS[node.kind](query, node, X)


def _constant(query: Query, node: ConstantNode, _X: Inputs) -> SqlAnswer:
    values = [query.let(query.double(value)) for value in node.values]
    return from_probabilities(query, values) if node.has_classes else SqlAnswer(values)


def _prepared(query: Query, node: PreparedNode, X: Inputs) -> SqlAnswer:
    return write_node(query, node.member, prepared_inputs(query, node.steps, X))


def _derived(query: Query, node: DerivedNode, X: Inputs) -> SqlAnswer:
    return write_node(query, node.member, derived_inputs(query, node.derivation, X))


def _columns(query: Query, node: ColumnsNode, X: Inputs) -> SqlAnswer:
    return write_node(query, node.member, [X[column] for column in node.columns])


def _widened(query: Query, node: WidenedNode, X: Inputs) -> SqlAnswer:
    answer = write_node(query, node.member, X)
    positions = node.positions.tolist()

    def spread(values: Sequence[str], missing: str) -> list[str]:
        known = dict(zip(positions, values, strict=True))
        return [known.get(position) or query.let(missing) for position in range(node.n_classes)]

    scores = answer.scores
    return replace(
        answer,
        values=spread(answer.values, query.double(0)),
        label=query.let(switch(str(answer.label), list(enumerate(positions)), ABSTAIN)),
        scores=spread(scores, f"{least(query, scores)} - 1") if scores else None,
    )


def _calibrated(query: Query, node: CalibratedNode, X: Inputs) -> SqlAnswer:
    scores = write_node(query, node.member, X).scores
    assert scores is not None
    pairs = zip(scores, node.bias, strict=True)
    shifted = [weighted_sum(query, [node.slope], [score], bias) for score, bias in pairs]
    return from_probabilities(query, softmax(query, shifted), scores)


def _rescaled(query: Query, node: RescaledNode, X: Inputs) -> SqlAnswer:
    values = write_node(query, node.member, X).values
    return SqlAnswer([weighted_sum(query, [node.scale], values, node.centre)])


def _vote(query: Query, node: VoteNode, X: Inputs) -> SqlAnswer:
    if node.rule not in RULE_WRITERS:
        raise query.refusal("its voting rule has no SQL")
    weights = np.asarray(node.weights, dtype=float).reshape(len(node.members), -1)
    voters = np.flatnonzero(weights.any(axis=1))
    answers = [write_node(query, node.members[voter], X) for voter in voters]
    return RULE_WRITERS[node.rule](Ballot(query, node, answers, weights[voters]))


def _boost_terms(query: Query, algorithm: str, answer: SqlAnswer) -> list[str]:
    last = len(answer.values) - 1
    if algorithm == "discrete":
        tests = [f"{answer.label} = {position}" for position in range(last + 1)]
        if answer.may_abstain:  # as in the runtime, where -1 is the last class
            tests[last] += f" OR {answer.label} = {ABSTAIN}"
        return [one_if(query, test) for test in tests]
    floor = number(PROBABILITY_FLOOR)
    logs = [ln(query, greatest(query, [value, floor])) for value in answer.values]
    return [f"({log} - {total(query, logs)} / {len(logs)})" for log in logs]


def _boost(query: Query, node: BoostNode, X: Inputs) -> SqlAnswer:
    answers = (write_node(query, member, X) for member in node.members)
    terms = [_boost_terms(query, node.algorithm, answer) for answer in answers]
    by_class = zip(*terms, strict=True)
    return from_scores(query, [weighted_sum(query, node.alphas, each, 0) for each in by_class])


def _stack(query: Query, node: StackNode, X: Inputs) -> SqlAnswer:
    inputs = list(X) if node.passthrough else []
    for member in node.members:
        values = write_node(query, member, X).values
        inputs += map(Input.of, values[1:] if len(values) == 2 else values)
    return write_node(query, node.final, inputs)


def _experts(query: Query, node: ExpertsNode, X: Inputs) -> SqlAnswer:
    def part(share: str, value: str) -> str:
        counts = f"{share} > {NEGLIGIBLE} AND ABS({value}) > {NEGLIGIBLE}"
        return case((counts, f"{share} * {value}"), otherwise=0)

    gate = node.gate
    inputs = prepared_inputs(query, gate.steps, X)
    shares = softmax(query, linear_outputs(query, inputs, gate.weights, gate.bias))
    answers = [write_node(query, member, X) for member in node.members]
    by_class = zip(*(answer.values for answer in answers), strict=True)
    mixed = [total(query, map(part, shares, values)) for values in by_class]
    return SqlAnswer(mixed) if answers[0].label is None else from_probabilities(query, mixed)


def _calibration(query: Query, node: CalibrationNode, X: Inputs) -> SqlAnswer:
    answer = write_node(query, node.members[0], X)
    scores = []
    for value, slopes, bias in zip(answer.values, node.slopes.T, node.bias, strict=True):
        logs = [ln(query, f"{value} + {number(softening)}") for softening in node.softenings]
        scores.append(weighted_sum(query, slopes, logs, bias))
    calibrated = from_scores(query, scores)
    label = answer.label
    if not node.keeps_labels:
        label = answer.unless_abstaining(query, str(calibrated.label))
    return replace(answer, values=calibrated.values, label=label, scores=None)


def _threshold(query: Query, node: ThresholdNode, X: Inputs) -> SqlAnswer:
    answer = write_node(query, node.members[0], X)
    is_positive = f"{answer.values[node.positive]} >= {number(node.threshold)}"
    label = case((is_positive, node.positive), otherwise=1 - node.positive)
    return replace(answer, label=answer.unless_abstaining(query, label))


def _exposure(query: Query, node: ExposureNode, X: Inputs) -> SqlAnswer:
    (learned,) = write_node(query, node.members[0], X[:-1]).values
    rate = greatest(query, [learned, number(node.least_rate)])
    exposure = X[-1].sql
    return SqlAnswer([query.let(case((f"{exposure} >= 0", f"{rate} * {exposure}")))])


def _log_target(query: Query, node: LogTargetNode, X: Inputs) -> SqlAnswer:
    (learned,) = write_node(query, node.members[0], X).values
    capped = least(query, [learned, number(math.log(node.ceiling + node.shift))])
    typical = greatest(query, [f"{exp(query, capped)} - {number(node.shift)}", number(0)])
    return SqlAnswer([query.let(f"{number(node.factor)} * {typical}")])


NODE_WRITERS: dict[str, Callable[[Query, Any, Inputs], SqlAnswer]] = {
    "constant": _constant,
    "trees": write_trees,
    "layers": write_layers,
    "bayes": write_bayes,
    "derived": _derived,
    "prepared": _prepared,
    "columns": _columns,
    "widened": _widened,
    "calibrated": _calibrated,
    "rescaled": _rescaled,
    "vote": _vote,
    "boost": _boost,
    "stack": _stack,
    "experts": _experts,
    "calibration": _calibration,
    "threshold": _threshold,
    "exposure": _exposure,
    "log_target": _log_target,
}
