"""The trees of a block, however it holds them: as one sum, or as the members of a vote."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.engine.trees.layout import Tree, join_trees, tree_of, trees_between
from workbench.engine.trees.walk import leaves
from workbench.evaluation.dataset import HIDDEN
from workbench.model.insight.conditions import ConditionWording
from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.inside.trees.answers import (
    Amounts,
    Answers,
    Chances,
    Factors,
    Points,
    PointsOfOneClass,
)
from workbench.model.insight.inside.trees.shape import TreeShape
from workbench.model.insight.inside.trees.worded_tree import WordedTree
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.constant import ConstantNode
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.nodes.wrappers import ColumnsNode, WidenedNode
from workbench.runtime.trees import MASK_BYTES

LEAST_COUNT = 1e-9  # so that a split which no row reaches still has a mean


def _quoted_if_number(class_name: str) -> str:
    """Else "73% 0" would read as two figures."""
    return f"“{class_name}”" if class_name.lstrip("-")[:1].isdigit() else class_name


def _lone_leaf(constant: ConstantNode) -> TreesNode:
    leaf = Tree(
        column=np.zeros(0, np.int32),
        threshold=np.zeros(0),
        children=np.zeros((0, 2), np.int32),
        flags=np.zeros(0, np.uint8),
        masks=np.zeros((0, MASK_BYTES), np.uint8),
        values=constant.values[None],
        gains=np.zeros(0),
    )
    return join_trees([leaf], "probability" if constant.has_classes else "number")


def _tree_in(member: Node, class_positions: Array) -> tuple[TreesNode, Array]:
    """A member's tree on the features of its ensemble, and the positions of the classes it saw."""
    if isinstance(member, WidenedNode):
        return _tree_in(member.member, class_positions[member.positions])
    if isinstance(member, ColumnsNode):
        tree, class_positions = _tree_in(member.member, class_positions)
        return replace(tree, column=member.columns[tree.column].astype(np.int32)), class_positions
    if isinstance(member, ConstantNode):  # its bag held one class
        return _lone_leaf(member), class_positions
    assert isinstance(member, TreesNode)
    return member, class_positions


def _leaf_of_rows(tree: TreesNode, shape: TreeShape, X: Array) -> Array:
    """As places. Leaves that share their values must be told apart."""
    children = np.where(tree.children < 0, ~(shape.children - shape.n_splits), tree.children)
    return shape.n_splits + leaves(tree_of(replace(tree, children=children), tree.values), X)


class TreeSet:
    """Cheap to make. `tree` walks every row, and belongs in the background.

    A step is a tree of a forest, a bag or a round, counted from 0.
    """

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._class_names = [_quoted_if_number(name) for name in subject.problem.class_names]
        self._class_positions = np.arange(len(self._class_names))
        for outer in subject.around:
            if isinstance(outer, WidenedNode):
                self._class_positions = self._class_positions[outer.positions]

    @property
    def _is_boosted(self) -> bool:
        return self.subject.block.spec.group == "Boosting"

    @property
    def adds_up(self) -> bool:
        """Whether a tree's leaves hold steps towards an answer, and not answers."""
        return self._is_boosted and isinstance(self.subject.node, TreesNode)

    @property
    def multiplies(self) -> bool:
        """Whether those steps are on the log scale, and so are shown as factors."""
        node = self.subject.node
        return isinstance(node, TreesNode) and node.link == "log"

    @property
    def step_name(self) -> str:
        if self._is_boosted:
            return "Round"
        return "Bag" if self.subject.block.kind == "bagging" else "Tree"

    @property
    def classes_with_trees(self) -> list[str]:
        """If each round has a tree for each class, their names. Else empty."""
        node = self.subject.node
        if not isinstance(node, TreesNode) or len(node.base) == node.values.shape[1]:
            return []
        return [self._class_names[position] for position in self._class_positions]

    @property
    def n_steps(self) -> int:
        node = self.subject.node
        if isinstance(node, TreesNode):
            return len(node.roots) // max(1, len(self.classes_with_trees))
        return len(node.members) if isinstance(node, Combination) else 0

    @cached_property
    def _X(self) -> Array:
        return self.subject.inputs(self.subject.problem.data.X)

    @cached_property
    def _wording(self) -> ConditionWording:
        return ConditionWording(self.subject.problem, features=self.subject.features, X=self._X)

    def _title(self, step: int, output: int) -> str:
        parts = [self.subject.title]
        if self.n_steps > 1:
            parts.append(f"{self.step_name.lower()} {step + 1:,} of {self.n_steps:,}")
        if self.classes_with_trees:
            parts.append(f"the tree for {self.classes_with_trees[output]}")
        return ", ".join(parts)

    def _pick(self, step: int, output: int) -> tuple[TreesNode, Array]:
        node = self.subject.node
        if isinstance(node, Combination):
            return _tree_in(node.members[step], self._class_positions)
        assert isinstance(node, TreesNode)
        position = step * max(1, len(self.classes_with_trees)) + output
        return trees_between(node, position, position + 1), self._class_positions

    def _read_values(
        self, tree: TreesNode, values: Array, class_positions: Array
    ) -> tuple[Answers, Array]:
        """What the leaves' values mean, and those values as `Answers` takes them."""
        problem = self.subject.problem
        if isinstance(self.subject.node, TreesNode) and not self.adds_up:
            values = values * self.n_steps  # each tree holds its share of the mean
        if tree.link == "number":
            return Amounts(problem.learned_name, are_steps=self.adds_up), values
        if tree.link == "log":
            return Factors(problem.learned_name), values
        if self.classes_with_trees:
            return PointsOfOneClass(self.classes_with_trees[tree.output[0]]), values
        if tree.link == "logistic":  # a step away from the second class is one towards the first
            values = np.hstack([-values, values])
        of_all_classes = np.zeros((len(values), len(self._class_names)))
        of_all_classes[:, class_positions] = values
        meaning = Chances if tree.link == "probability" else Points
        return meaning(self._class_names), of_all_classes

    def summary(self, tree: WordedTree) -> str:
        """Its size, and which rows its boxes count."""
        counted_rows = "Counts are of the rows that it was grown on."
        if not tree.counts_are_stored:
            counted_rows = "It was stored without counts, so all training rows are counted."
        elif self.subject.block.spec.needs:  # a library does not tell which rows a round used
            counted_rows = "Counts are of all training rows."
        elif self.subject.block.spec.group == "Bagging":
            counted_rows = "Counts are of the rows drawn for it, repeats included."
        copy = self.subject.fit_in_words() if self.subject.copy_in else ""
        return f"{tree.size_in_words()}. {counted_rows} {copy}".strip()

    def tree(self, step: int, output: int = 0) -> WordedTree:
        """`output` is a position in `classes_with_trees`."""
        tree, class_positions = self._pick(step, output)
        problem = self.subject.problem
        shape = TreeShape.of(tree)
        leaf_of_row = _leaf_of_rows(tree, shape, self._X)
        is_training = problem.data.fold != HIDDEN
        if tree.leaf_rows is None:
            leaf_rows = np.bincount(leaf_of_row[is_training], minlength=len(shape.parent))
            leaf_rows = leaf_rows[shape.n_splits :]
        else:
            leaf_rows = tree.leaf_rows.astype(np.int64)

        answers, by_leaf = self._read_values(tree, tree.values[shape.value_rows], class_positions)
        weights = np.maximum(leaf_rows, LEAST_COUNT)[:, None]
        values = shape.summed(by_leaf * weights) / shape.summed(weights)
        self._wording.prepare(np.unique(tree.column).tolist())
        return WordedTree(
            title=self._title(step, output),
            node=tree,
            shape=shape,
            wording=self._wording,
            answers=answers,
            values=values,
            counts=shape.summed(leaf_rows),
            shading=answers.shading(values),
            counts_are_stored=tree.leaf_rows is not None,
            table_rows=problem.rows,
            leaf_of_row=leaf_of_row,
            is_training=is_training,
        )
