"""Checks on a model that came from a file. Compiled kernels trust their indices, so nothing reaches them unchecked."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from workbench.runtime.answer import Node
from workbench.runtime.nodes import answer_node
from workbench.runtime.trees import BY_CATEGORY, MASK_BYTES

TREE_ARRAYS = {
    "column": (np.int32, 1),
    "threshold": (np.float64, 1),
    "children": (np.int32, 2),
    "flags": (np.uint8, 1),
    "masks": (np.uint8, 2),
    "values": (np.float64, 2),
    "roots": (np.int32, 1),
    "output": (np.int32, 1),
    "base": (np.float64, 1),
}


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(what)


def nodes_in(node: Node) -> Iterator[Node]:
    yield node
    for child in (
        *node.get("members", ()),
        *(node[key] for key in ("member", "final") if key in node),
    ):
        yield from nodes_in(child)


def _check_trees(trees: Node) -> None:
    for name, (dtype, dimensions) in TREE_ARRAYS.items():
        require(
            trees[name].dtype == dtype and trees[name].ndim == dimensions,
            f"the type of a tree's {name}",
        )
    column, children, roots, values = (
        trees["column"],
        trees["children"],
        trees["roots"],
        trees["values"],
    )
    splits, starts = len(column), roots[roots >= 0]
    shapes = (
        trees["threshold"].shape,
        trees["flags"].shape,
        children.shape,
        trees["masks"].shape[1],
        trees["output"].shape,
    )
    require(
        shapes == ((splits,), (splits,), (splits, 2), MASK_BYTES, roots.shape) and len(roots),
        "the shape of a tree",
    )
    require((column >= 0).all() and (trees["flags"] < 2 * BY_CATEGORY).all(), "a split's column")
    require(
        (np.diff([*starts, splits]) > 0).all() and (starts[:1].tolist() == [0] or not splits),
        "a tree's root",
    )
    ends = np.repeat(np.append(starts[1:], splits)[: len(starts)], np.diff([*starts, splits]))[
        :, None
    ]
    onward = (children > np.arange(splits)[:, None]) & (children < ends)
    require(
        np.where(children >= 0, onward, ~children < len(values)).all()
        and (~roots < len(values)).all(),
        "a tree's child",
    )
    masks = trees["threshold"][trees["flags"] >= BY_CATEGORY]
    require(((masks >= 0) & (masks < len(trees["masks"]))).all(), "a category split")
    require(
        ((trees["output"] >= 0) & (trees["output"] <= len(trees["base"]) - values.shape[1])).all(),
        "a tree's output",
    )


def check_trees_in(node: Node) -> None:
    for inner in nodes_in(node):
        if inner["kind"] == "trees":
            _check_trees(inner)
        require(0 <= inner.get("n_classes", 0) <= 10_000, "a number of classes")


def check_model(node: Node, width: int, n_classes: int) -> None:
    """Raises if the model cannot answer for rows of `width` columns."""
    from workbench.engine.trees.walk import sum_trees

    check_trees_in(node)
    answer = answer_node(node, np.zeros((1, width)), sum_trees)
    require(
        answer.values.shape == (1, max(1, n_classes))
        and (answer.labels is None) == (not n_classes),
        "a model's answer",
    )
