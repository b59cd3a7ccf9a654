"""A model's answer, without loading the compiled code if numpy would be done sooner."""

from __future__ import annotations

import sys

from workbench.runtime.answer import Answer, Array, in_parts
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.node import require
from workbench.runtime.nodes.trees import TreesNode, sum_trees

FEW_WALKS = 1_000_000  # rows × trees
FEWEST_ROWS = 1_000  # numpy takes little less time over fewer


def answer_rows(model: Node, X: Array) -> Answer:
    n_trees = sum(len(node.roots) for node in model.walk() if isinstance(node, TreesNode))
    is_little_work = n_trees * max(len(X), FEWEST_ROWS) <= FEW_WALKS
    if is_little_work and not _is_numba_loaded():
        return in_parts(lambda rows: model.answer(X[rows], _sum_by_numpy), len(X), X.shape[1])
    from workbench.engine.trees.walk import answer_compiled

    return in_parts(lambda rows: answer_compiled(model, X[rows]), len(X), X.shape[1])


def _is_numba_loaded() -> bool:
    """Only loading it is slow. Both ways give the same sums, so this decides nothing but time."""
    return "numba" in sys.modules


def _sum_by_numpy(trees: TreesNode, X: Array) -> Array:
    require(trees.column.max(initial=0) < X.shape[1], "the columns that a tree reads")
    return sum_trees(trees, X)
