"""Prediction from a lowered model: a tree of nodes, each with a "kind"."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from .answer import (
    ABSTAIN,
    Answer,
    Array,
    Node,
    apply_link,
    from_probabilities,
    join_answers,
    softmax,
)
from .learners import (
    answer_bayes,
    answer_kernel,
    answer_layers,
    answer_neighbours,
    calibrate,
    prepare,
)
from .rules import apply_rule
from .trees import sum_trees

TreeSummer = Callable[[Node, Array], Array]
PROBABILITY_FLOOR = (
    1e-5  # real AdaBoost takes logarithms, and one pure leaf must not outvote all later rounds
)
ANSWER_CELLS = 8_000_000  # members' answers held at once


def widen(answer: Answer, positions: Array, n_classes: int) -> Answer:
    """Align the answer of a member that saw only the classes at `positions`."""
    values = np.zeros((len(answer.values), n_classes))
    values[:, positions] = answer.values
    scores = None
    if answer.scores is not None:
        scores = np.repeat(answer.scores.min(axis=1, keepdims=True) - 1, n_classes, axis=1)
        scores[:, positions] = answer.scores
    labels = np.where(answer.predictions == ABSTAIN, ABSTAIN, positions[answer.predictions])
    return Answer(values, labels.astype(np.int32), scores)


def boost_term(algorithm: str, answer: Answer) -> Array:
    """What one AdaBoost round adds to each class's score, before its α."""
    if algorithm == "discrete":
        return np.eye(answer.values.shape[1])[answer.predictions]
    logs = np.log(np.maximum(answer.values, PROBABILITY_FLOOR))
    return logs - logs.mean(axis=1, keepdims=True)


def stack_inputs(answers: Sequence[Answer], X: Array | None) -> Array:
    """What a stack's final model sees. The inputs come first, so that they keep their column numbers."""
    said = [
        answer.values[:, 1:] if answer.values.shape[1] == 2 else answer.values for answer in answers
    ]
    return np.hstack(said if X is None else [X, *said])


def gate_shares(gate: Node, X: Array) -> Array:
    return softmax(prepare(gate["steps"], X) @ gate["weights"] + gate["bias"])


def mix_experts(shares: Array, answers: Sequence[Answer]) -> Answer:
    mixed = np.einsum("nm,mnk->nk", shares, np.array([answer.values for answer in answers]))
    return Answer(mixed) if answers[0].labels is None else from_probabilities(mixed)


def apply_threshold(answer: Answer, positive: int, threshold: float) -> Answer:
    labels = np.where(answer.values[:, positive] >= threshold, positive, 1 - positive)
    return answer._replace(
        labels=np.where(answer.predictions == ABSTAIN, ABSTAIN, labels).astype(np.int32)
    )


def answer_constant(values: Array, has_classes: bool, rows: int) -> Answer:
    return apply_link("probability" if has_classes else "number", np.tile(values, (rows, 1)))


def in_parts(answer: Callable[[slice], Answer], rows: int, cells_per_row: int) -> Answer:
    step = max(64, ANSWER_CELLS // cells_per_row)
    return join_answers([answer(slice(start, start + step)) for start in range(0, rows, step)])


LEARNERS = {
    "layers": answer_layers,
    "bayes": answer_bayes,
    "neighbours": answer_neighbours,
    "kernel": answer_kernel,
}


def answer_node(node: Node, X: Array, summer: TreeSummer = sum_trees) -> Answer:
    """`summer` lets the product walk trees with its compiled kernel."""
    kind = node["kind"]

    def ask(member: Node, inputs: Array = X) -> Answer:
        return answer_node(member, inputs, summer)

    if kind == "trees":
        return apply_link(node["link"], summer(node, X))
    if kind in LEARNERS:
        return LEARNERS[kind](node, X)
    if kind == "constant":
        return answer_constant(node["values"], node["has_classes"], len(X))
    if kind == "prepared":
        return ask(node["member"], prepare(node["steps"], X))
    if kind == "columns":
        return ask(node["member"], X[:, node["columns"]])
    if kind == "widened":
        return widen(ask(node["member"]), node["positions"], node["n_classes"])
    if kind == "calibrated":
        return calibrate(node, np.asarray(ask(node["member"]).scores))
    if kind == "rescaled":
        return Answer(ask(node["member"]).values * node["scale"] + node["centre"])
    if kind == "threshold":
        return apply_threshold(ask(node["members"][0]), node["positive"], node["threshold"])
    if kind == "vote":
        cells = len(node["members"]) * max(1, node["n_classes"])
        return in_parts(
            lambda rows: apply_rule(node, [ask(m, X[rows]) for m in node["members"]]), len(X), cells
        )
    if kind == "boost":
        terms = (
            alpha * boost_term(node["algorithm"], ask(m))
            for alpha, m in zip(node["alphas"], node["members"])
        )
        return apply_link("softmax", sum(terms, np.zeros(1)))
    if kind == "stack":
        return ask(
            node["final"],
            stack_inputs([ask(m) for m in node["members"]], X if node["passthrough"] else None),
        )
    if kind == "experts":
        return mix_experts(gate_shares(node["gate"], X), [ask(m) for m in node["members"]])
    raise ValueError(f"unknown kind of node: {kind!r}")
