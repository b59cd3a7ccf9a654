"""The learners that are not trees, and the further inputs that some nodes make for a member."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from workbench.model.export.sql.answers import LINK_WRITERS, SqlAnswer, from_scores
from workbench.model.export.sql.arithmetic import (
    case,
    greatest,
    look_up,
    look_up_number,
    one_if,
    total,
    weighted_sum,
)
from workbench.model.export.sql.query import Input, Query
from workbench.model.export.sql.spelling import number
from workbench.runtime.answer import Array
from workbench.runtime.nodes.derived import LARGEST_RESULT, Arithmetic, Derivation, Grouping
from workbench.runtime.nodes.learners import BayesNode, LayersNode
from workbench.runtime.nodes.prepared import GAP_CODE, SCALED_LIMIT, Preparation


def prepared_inputs(query: Query, steps: Preparation, X: Sequence[Input]) -> list[Input]:
    def scaled(at: int) -> str:
        filled = f"COALESCE({X[steps.numbers[at]].sql}, {query.double(steps.fill[at])})"
        value = f"({filled} - {number(steps.centre[at])}) / {number(steps.scale[at])}"
        limit = number(SCALED_LIMIT)
        dialect = query.dialect
        return query.let(f"{dialect.least}({dialect.greatest}({value}, -{limit}), {limit})")

    def was_gap(at: int) -> str:
        return one_if(query, f"{X[steps.numbers[at]].sql} IS NULL")

    def has_code(column: int, code: float) -> str:
        test = "IS NULL" if code == GAP_CODE else f"= {int(code)}"
        return one_if(query, f"{X[column].sql} {test}")

    categories = zip(steps.category_columns, steps.category_codes, strict=True)
    return [
        *(Input(partial(scaled, at)) for at in range(len(steps.numbers))),
        *(Input(partial(was_gap, at)) for at in steps.marked),
        *(Input(partial(has_code, *category)) for category in categories),
    ]


def linear_outputs(query: Query, X: Sequence[Input], weights: Array, bias: Array) -> list[str]:
    used = np.flatnonzero(weights.any(axis=1)).tolist()
    values = [X[at].sql for at in used]
    if weights.shape[1] > 1:
        values = [query.let(value) for value in values]
    return [weighted_sum(query, weights[used, at], values, bias[at]) for at in range(len(bias))]


def write_layers(query: Query, node: LayersNode, X: Sequence[Input]) -> SqlAnswer:
    signal = linear_outputs(query, X, node.weights[0], node.biases[0])
    for weights, bias in zip(node.weights[1:], node.biases[1:], strict=True):
        units = [Input.of(greatest(query, [value, number(0)])) for value in signal]
        signal = linear_outputs(query, units, weights, bias)
    return LINK_WRITERS[node.link](query, signal)


def write_bayes(query: Query, node: BayesNode, X: Sequence[Input]) -> SqlAnswer:
    values = [query.let(each.sql) for each in X]
    scores = []
    for prior, means, variances in zip(node.log_priors, node.means, node.variances, strict=True):
        squares = []
        for value, mean, variance in zip(values, means, variances, strict=True):
            distance = f"({value} - {number(mean)})"
            squares.append(f"{distance} * {distance} / {number(variance)}")
        start = number(prior - np.log(variances).sum() / 2)
        scores.append(query.let(f"{start} - {total(query, squares)} / 2"))
    return from_scores(query, scores)


def derived_inputs(query: Query, derivation: Derivation, X: Sequence[Input]) -> list[Input]:
    known = {each.column: each for each in derivation.known}

    def calculated(arithmetic: Arithmetic) -> str:
        left = query.phrase("double", X[arithmetic.left].sql)
        right = X[arithmetic.right].sql
        if arithmetic.operator == "/":
            right = f"NULLIF({right}, 0)"
        value = query.let(f"{left} {arithmetic.operator} {right}")
        return query.let(case((f"ABS({value}) < {number(LARGEST_RESULT)}", value)))

    def code(column: int) -> str:
        cell = query.let(X[column].sql)
        values = known[column].values.tolist()
        seen = look_up(cell, {value: at for at, value in enumerate(values)}, len(values))
        return query.let(case((f"{cell} IS NULL", len(values) + 1), otherwise=seen))

    def grouped(grouping: Grouping, at: int) -> str:
        key = query.double(0)
        for column in grouping.columns:
            key = f"({key} * {known[column].n_codes} + {code(column)})"
        *results, usual = grouping.table[:, at].tolist()
        by_key = dict(zip(grouping.keys.tolist(), results, strict=True))
        return look_up_number(query, query.let(key), by_key, usual)

    inputs = [*X, *(Input(partial(calculated, each)) for each in derivation.arithmetic)]
    for grouping in derivation.groupings:
        inputs += [Input(partial(grouped, grouping, at)) for at in range(grouping.table.shape[1])]
    return inputs
