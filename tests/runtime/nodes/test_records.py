"""Nodes go to plain records and back, and nothing unsound comes back."""

import dataclasses

import numpy as np
import pytest

from workbench.runtime.nodes import answer_node, node_from_record, node_to_record
from workbench.runtime.nodes.registry import NODE_KINDS, register_nodes

X = np.array([[0.0], [2.0]])
STUMP = {
    "kind": "trees",
    "link": "probability",
    "column": np.array([0], dtype=np.int32),
    "threshold": np.array([1.0]),
    "children": np.array([[~0, ~1]], dtype=np.int32),
    "flags": np.array([0], dtype=np.uint8),
    "masks": np.zeros((0, 32), dtype=np.uint8),
    "values": np.array([[0.75, 0.25], [0.125, 0.875]]),
    "roots": np.array([0], dtype=np.int32),
    "output": np.array([0], dtype=np.int32),
    "base": np.zeros(2),
}
LINE = {"kind": "layers", "weights": [np.ones((1, 1))], "biases": [np.zeros(1)], "link": "logistic"}
STEPS = {
    "numbers": np.array([0]),
    "fill": np.zeros(1),
    "centre": np.zeros(1),
    "scale": np.ones(1),
    "marked": np.zeros(0, dtype=np.int64),
    "category_columns": np.zeros(0, dtype=np.int64),
    "category_codes": np.zeros(0),
}
VOTE = {
    "kind": "vote",
    "rule": "k_of_n",
    "weights": np.ones(2),
    "n_classes": 2,
    "positive": 1,
    "k": 2,
    "fallback": False,
    "members": [STUMP, LINE],
}
NEIGHBOURS = {
    "kind": "neighbours",
    "rows": np.array([[0.0, 0.0], [2.0, 0.0]]),
    "targets": np.array([0, 1], dtype=np.int32),
    "k": 1,
    "n_classes": 2,
    "by_distance": False,
}
KERNEL = {
    "kind": "kernel",
    "rows": X,
    "gamma": 1.0,
    "weights": np.array([[-1.0], [1.0]]),
    "bias": np.zeros(1),
    "link": "logistic",
}
NUMBER = {"kind": "constant", "values": np.array([2.0]), "has_classes": False}
GATE = {"steps": STEPS, "weights": np.zeros((1, 1)), "bias": np.zeros(1)}
STACK = {"kind": "stack", "final": KERNEL, "passthrough": False, "members": [STUMP]}
EMBEDDED = {
    "kind": "embedded",
    "knots": [{"values": np.array([0.0, 2.0]), "is_category": False}],
    "table": np.ones((5, 1)),
    "weights": [np.ones((1, 1))],
    "biases": [np.zeros(1)],
    "link": "logistic",
}
DERIVATION = {
    "arithmetic": [{"operator": "*", "left": 0, "right": 0}],
    "groupings": [
        {"columns": [0], "keys": np.array([0]), "table": np.ones((2, 1)), "has_counts": False}
    ],
    "known": [{"column": 0, "values": np.array([0.0])}],
}
CALIBRATION = {
    "kind": "calibration",
    "softenings": np.array([0.01]),
    "slopes": np.ones((1, 2)),
    "bias": np.zeros(2),
    "keeps_labels": False,
    "members": [STUMP],
}

# Each kind with the keys that stored files have. These must never change.
STORED = [
    STUMP,
    LINE,
    VOTE,
    NEIGHBOURS,
    KERNEL,
    STACK,
    EMBEDDED,
    CALIBRATION,
    {"kind": "derived", "derivation": DERIVATION, "member": STUMP},
    {"kind": "constant", "values": np.array([0.5, 0.5]), "has_classes": True},
    {"kind": "bayes", "log_priors": np.zeros(2), "means": X, "variances": np.ones((2, 1))},
    {"kind": "prepared", "steps": STEPS, "member": LINE},
    {"kind": "columns", "columns": np.array([0]), "member": STUMP},
    {"kind": "widened", "positions": np.array([0, 2]), "n_classes": 3, "member": STUMP},
    {"kind": "calibrated", "slope": 2.0, "bias": np.zeros(2), "member": LINE},
    {"kind": "rescaled", "centre": 1.0, "scale": 2.0, "member": LINE | {"link": "number"}},
    {"kind": "boost", "algorithm": "real", "alphas": np.ones(1), "members": [STUMP]},
    {"kind": "experts", "gate": GATE, "members": [STUMP]},
    {"kind": "threshold", "positive": 1, "threshold": 0.2, "members": [STUMP]},
    {"kind": "exposure", "least_rate": 0.001, "members": [NUMBER]},
    {"kind": "log_target", "shift": 1.0, "ceiling": 9.0, "factor": 1.1, "members": [NUMBER]},
]


def int32(values):
    return np.array(values, dtype=np.int32)


def without(record, key):
    return {name: value for name, value in record.items() if name != key}


def test_every_kind_has_a_stored_example():
    assert {record["kind"] for record in STORED} == set(NODE_KINDS)


@pytest.mark.parametrize("record", STORED, ids=lambda record: record["kind"])
def test_a_stored_record_answers_and_is_written_as_it_was(record):
    node = node_from_record(record)
    assert len(answer_node(node, X).values) == len(X)
    np.testing.assert_equal(node_to_record(node), record)


def test_a_stump_answers_with_its_leaves():
    answer = answer_node(node_from_record(STUMP), X)
    assert answer.values.tolist() == [[0.75, 0.25], [0.125, 0.875]]


def test_row_counts_are_kept_where_there_are_any():
    assert node_from_record(STUMP).leaf_rows is None
    counted = node_from_record(STUMP | {"leaf_rows": int32([3, 4])})
    assert node_to_record(counted)["leaf_rows"].tolist() == [3, 4]


def test_a_combination_may_be_stored_without_its_members():
    assert node_from_record(without(VOTE, "members")).members == ()


def test_walking_finds_the_nodes_in_any_field():
    node = node_from_record({"kind": "prepared", "steps": STEPS, "member": STACK})
    assert [inner.kind for inner in node.walk()] == ["prepared", "stack", "kernel", "trees"]


@pytest.mark.parametrize(
    ("record", "named"),
    [
        ([STUMP], "record"),
        (without(STUMP, "kind"), "kind"),
        (STUMP | {"kind": "forest"}, "forest"),
        (STUMP | {"kind": ["trees"]}, "kind"),
        (without(STUMP, "roots"), "trees.roots"),
        (STUMP | {"depth": 1}, "trees.depth"),
        (STUMP | {"column": np.array([0], dtype=np.int64)}, "trees.column"),
        (STUMP | {"column": np.array([0], dtype=">i4")}, "trees.column"),
        (STUMP | {"base": np.zeros((1, 2))}, "trees.base"),
        (STUMP | {"base": [0.0, 0.0]}, "trees.base"),
        (STUMP | {"link": None}, "trees.link"),
        (VOTE | {"k": 1.5}, "vote.k"),
        (VOTE | {"n_classes": True}, "vote.n_classes"),
        (VOTE | {"members": STUMP}, "vote.members"),
        (VOTE | {"members": [LINE, without(STUMP, "masks")]}, "trees.masks"),
        ({"kind": "prepared", "steps": LINE, "member": LINE}, "prepared.steps"),
        ({"kind": "experts", "gate": GATE | {"steps": 1}}, "experts.gate.steps"),
    ],
)
def test_a_wrong_kind_field_or_type_is_refused_by_name(record, named):
    with pytest.raises(ValueError, match=named):
        node_from_record(record)


@pytest.mark.parametrize(
    ("record", "named"),
    [
        (STUMP | {"children": int32([[0, ~1]])}, "child"),  # it would loop for ever
        (STUMP | {"children": int32([[1, ~1]])}, "child"),
        (STUMP | {"children": int32([[~0, ~2]])}, "child"),
        (STUMP | {"roots": int32([1])}, "root"),
        (STUMP | {"roots": int32([0, ~2]), "output": int32([0, 0])}, "root"),
        (STUMP | {"column": int32([-1])}, "column"),
        (STUMP | {"output": int32([1])}, "output"),
        (STUMP | {"threshold": np.ones(2)}, "splits"),
        (STUMP | {"flags": np.array([2], dtype=np.uint8)}, "category"),  # it has no mask
        (STUMP | {"flags": np.array([4], dtype=np.uint8)}, "flags"),
        (STUMP | {"leaf_rows": int32([3])}, "row count"),
        (LINE | {"link": "probit"}, "link"),
        (CALIBRATION | {"bias": np.zeros(3)}, "slopes"),
        (CALIBRATION | {"softenings": np.zeros(1)}, "softenings"),
        (NEIGHBOURS | {"k": 3}, "neighbours"),
        (VOTE | {"rule": "loudest"}, "rule"),
        (VOTE | {"n_classes": 10**9}, "classes"),
        (VOTE | {"weights": np.ones(4)}, "weights"),
        (without(VOTE, "positive"), "positive"),
    ],
)
def test_fields_that_do_not_fit_together_are_refused(record, named):
    with pytest.raises(ValueError, match=named):
        node_from_record(record)


def test_a_name_cannot_be_registered_twice():
    with pytest.raises(ValueError, match="trees"):
        register_nodes(NODE_KINDS["trees"])


@pytest.mark.parametrize("kind", NODE_KINDS)
def test_python_3_9_can_evaluate_every_fields_annotation(kind):
    for field in dataclasses.fields(NODE_KINDS[kind]):
        assert "|" not in str(field.type), f"write Optional for {field.name}"
