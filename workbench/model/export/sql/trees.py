"""Trees as CASE expressions.

Each test asks for the side that gaps do not take, so NULL fails it and needs no test of its own.
Thresholds are float64 already, also those of the libraries that compare in float32.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from workbench.model.export.sql.answers import LINK_WRITERS, SqlAnswer
from workbench.model.export.sql.arithmetic import case, total
from workbench.model.export.sql.query import Input, Query
from workbench.model.export.sql.spelling import number
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT

DEEPEST_CASE = 8  # SQL Server nests 10 and SQLite 18. Below it, each leaf lists its path
SPLIT_BYTES = 40  # a split with its leaf seldom takes fewer


def write_trees(query: Query, node: TreesNode, X: Sequence[Input]) -> SqlAnswer:
    width = node.values.shape[1]
    query.require_room(SPLIT_BYTES * len(node.column) * min(width, 2))
    splits = _Splits(query, node, X)
    terms = [[query.double(base)] for base in node.base]
    for offset in range(width):
        writer = _TreeWriter(splits, leaf_values=node.values[:, offset].tolist())
        for root, output in zip(node.roots.tolist(), node.output.tolist(), strict=True):
            if writer.constant(root) != 0:
                terms[output + offset].append(writer.sql(root))
        query.require_room(sum(len(term) for each in terms for term in each))
    return LINK_WRITERS[node.link](query, [total(query, each) for each in terms])


class _Splits:
    def __init__(self, query: Query, node: TreesNode, X: Sequence[Input]) -> None:
        self.query = query
        self.node = node
        self.X = X
        self.children: list[list[int]] = node.children.tolist()

    def fork(self, split: int) -> tuple[str, int, int]:
        """A test, the child of the rows that pass it, and the child of the rest."""
        node = self.node
        left, right = self.children[split]
        feature = self.X[node.column[split]]
        gaps_go_right = bool(node.flags[split] & GAP_RIGHT)
        if node.flags[split] & BY_CATEGORY:
            mask = node.masks[int(node.threshold[split])]
            goes_right = np.unpackbits(mask, bitorder="little")[: feature.n_codes]
            test = self._has_code(feature.sql, (goes_right != gaps_go_right).tolist())
        else:
            operator = "<=" if gaps_go_right else ">"
            test = f"{feature.sql} {operator} {number(node.threshold[split])}"
        return (test, left, right) if gaps_go_right else (test, right, left)

    def _has_code(self, code: str, passes: list[bool]) -> str:
        if sum(passes) == 1:
            return f"{code} = {passes.index(True)}"
        if sum(passes) == len(passes) - 1:
            return f"{code} <> {passes.index(False)}"
        # A list after IN would be a table of its own to SQLite, and a join to DuckDB.
        marks = "".join("y" if each else "n" for each in passes)
        place = self.query.let(self.query.phrase("integer", f"{code} + 1"))
        return self.query.phrase("part", f"'{marks}'", place, 1) + " = 'y'"


class _TreeWriter:
    """For one of the values in each leaf. A split that does not change it is left out."""

    def __init__(self, splits: _Splits, leaf_values: list[float]) -> None:
        self._splits = splits
        self._leaf_values = leaf_values
        self._constants: list[float | None] = [None] * len(splits.children)
        for split in reversed(range(len(splits.children))):
            left, right = map(self.constant, splits.children[split])
            if left == right:
                self._constants[split] = left

    def constant(self, place: int) -> float | None:
        """The value of all the leaves below, if they agree."""
        return self._leaf_values[~place] if place < 0 else self._constants[place]

    def sql(self, root: int, depth: int = 1) -> str:
        value = self.constant(root)
        if value is not None:
            return number(value)
        # Rows that pass a test are dealt with first, so later branches need not deny it.
        branches: list[tuple[str, str]] = []
        pending: list[tuple[int, tuple[str, ...]]] = [(root, ())]
        while True:
            place, passed = pending.pop()
            value = self.constant(place)
            if value is not None and not passed:
                return case(*branches, otherwise=self._splits.query.double(value))
            if passed and (value is not None or depth < DEEPEST_CASE):
                branches.append((" AND ".join(passed), self.sql(place, depth + 1)))
                continue
            test, passing, failing = self._splits.fork(place)
            pending += [(failing, passed), (passing, (*passed, test))]
