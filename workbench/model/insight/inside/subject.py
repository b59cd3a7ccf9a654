"""The block that Inside looks into: its fitted node, what that reads, and its members."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.trees.layout import trees_between
from workbench.engine.trees.walk import answer_compiled, sum_trees
from workbench.evaluation.dataset import HIDDEN
from workbench.model.design.design import Block, Design
from workbench.model.insight.derived import extended_features
from workbench.model.insight.inside.plane import Plane
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run, calibration_node, root_node
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.errors import counted
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.calibration import CalibrationNode
from workbench.runtime.nodes.derived import DerivedNode
from workbench.runtime.nodes.stack import StackNode, stack_inputs
from workbench.runtime.nodes.threshold import ThresholdNode, apply_threshold
from workbench.runtime.nodes.trees import TreesNode
from workbench.runtime.nodes.wrappers import ColumnsNode, WidenedNode, widen


class FitsSoFar(Protocol):
    """A training in progress. Blocks are named by their uid."""

    @property
    def problem(self) -> Problem: ...
    @property
    def design(self) -> Design: ...
    @property
    def nodes(self) -> Mapping[str, Node]: ...
    @property
    def histories(self) -> Mapping[str, History]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Subject:
    """One block of the model that is fitted on all training rows.

    A block inside a bag or AdaBoost is fitted many times, and its first copy stands for it.
    Every `X` here is a matrix of the dataset's features, such as `Plane.X` or `problem.data.X`.
    """

    problem: Problem
    block: Block
    title: str
    # Of the block's own kind: a VoteNode for a vote. None while it is still being trained.
    node: Node | None
    features: tuple[Feature, ...]  # that `node` reads
    members: tuple[Subject, ...] = ()  # as `block.active_members`
    final: Subject | None = None  # of a stack, if the design has a block for it
    copy_in: str = ""  # such as "the first bag of Bagging"; empty if it saw all training rows
    # The nodes around it that change what it reads or which classes it names, outermost first.
    around: tuple[Node, ...] = ()
    threshold: ThresholdNode | None = None  # the design's, on the outermost block
    calibration: CalibrationNode | None = None  # likewise

    @property
    def n_classes(self) -> int:
        """Of the target, and 0 for a number."""
        return self.problem.data.n_classes

    @property
    def input_names(self) -> list[str]:
        return self.problem.input_names

    @property
    def table_rows(self) -> int:
        """Including those that were left out of training."""
        return self.problem.table.rows

    def reads(self, plane: Plane) -> bool:
        """Whether the plane was laid through the table that this block was trained on."""
        return self.problem is plane.problem

    def is_same_block_as(self, other: Subject) -> bool:
        """On the same rows, though perhaps with other weights or a later fit."""
        return self.problem is other.problem and self.block.uid == other.block.uid

    @property
    def known_classes(self) -> Array:
        """The positions of the classes that `node` names. A bag's rows may have lacked some."""
        known = np.arange(self.n_classes)
        for outer in self.around:
            if isinstance(outer, WidenedNode):
                known = known[outer.positions]
        return known

    def inputs(self, X: Array) -> Array:
        """What `node` reads of these rows: a column for each of `features`."""
        for outer in self.around:
            if isinstance(outer, ColumnsNode):
                X = X[:, outer.columns]
            elif isinstance(outer, DerivedNode):
                X = outer.derivation.extend(X)
            elif isinstance(outer, StackNode):
                passed = X if outer.passthrough else None
                X = stack_inputs(outer.member_answers(X, sum_trees), passed)
        return X

    def answer_by(self, part: Node, X: Array) -> Answer:
        """Of any node that reads what `node` does, such as one of its trees. With all classes."""
        return self.widened(answer_compiled(part, self.inputs(X)))

    def widened(self, answer: Answer) -> Answer:
        """An answer in the classes that `node` saw, with all classes."""
        for outer in reversed(self.around):
            if isinstance(outer, WidenedNode):
                answer = widen(answer, outer.positions, outer.n_classes)
        return answer

    def decided(self, answer: Answer) -> Answer:
        """With the labels that the design's calibration and threshold give, on this block.

        The probabilities stay its own, since the views work them out from its members'.
        """
        decided = self.calibrated(answer)
        if self.threshold is not None:
            decided = apply_threshold(decided, self.threshold.positive, self.threshold.threshold)
        return answer._replace(labels=decided.labels)

    def calibrated(self, answer: Answer) -> Answer:
        return answer if self.calibration is None else self.calibration.calibrate(answer)

    def answer(self, X: Array) -> Answer:
        assert self.node is not None
        return self.decided(self.answer_by(self.node, X))

    @property
    def class_names(self) -> list[str]:
        """Of `known_classes`."""
        return [self.problem.class_names[position] for position in self.known_classes]

    def walk(self) -> Iterator[Subject]:
        yield self
        for inner in (*self.members, self.final):
            if inner is not None:
                yield from inner.walk()

    def fit_in_words(self) -> str:
        """Which of its many fits this is."""
        if self.copy_in:
            return f"Its copy in {self.copy_in}."
        data = self.problem.data
        rows = counted(len(data.y) - len(data.rows_of(HIDDEN)), "training row")
        if self.calibration is not None:
            return f"Fitted on all {rows}. Chances are shown before calibration."
        return f"Fitted on all {rows}."


def _first_tree(trees: TreesNode, *, scale: float) -> TreesNode:
    first = trees_between(trees, 0, 1)
    n_values = int((~first.children).max(initial=0)) + 1  # its leaves come first, of very many
    return replace(first, values=first.values[:n_values] * scale)


def _final_features(stack: Subject, node: StackNode) -> tuple[Feature, ...]:
    """As `stack_inputs` lays them out."""
    names = stack.class_names
    if len(names) == 2:
        names = names[1:]
    parts = [f"chance of {name}" for name in names] or ["prediction"]
    answers = [Feature(f"{member.title}: {part}") for member in stack.members for part in parts]
    passed = stack.features if node.passthrough else ()
    return (*passed, *answers)


def _with_derived_features(subject: Subject) -> Subject:
    """As the member of that block sees the rows."""
    node = subject.node
    if not isinstance(node, DerivedNode):
        return subject
    features = extended_features(
        node.derivation,
        subject.features,
        classes=subject.class_names,
        measure=subject.problem.learned_name,
    )
    return replace(subject, features=features, around=(*subject.around, node))


def _unwrapped(subject: Subject) -> Subject:
    node = subject.node
    if not isinstance(node, ColumnsNode | WidenedNode):
        return subject
    features = subject.features
    if isinstance(node, ColumnsNode):
        features = tuple(features[position] for position in node.columns)
    around = (*subject.around, node)
    return _unwrapped(replace(subject, node=node.member, features=features, around=around))


@dataclass(frozen=True, kw_only=True)
class _Builder:
    problem: Problem
    design: Design
    histories: Mapping[str, History]
    nodes: Mapping[str, Node]  # of blocks that are ready before the one that holds them

    def find(self, uid: str | None, root: Node | None) -> Subject | None:
        block = self.design.root
        assert block is not None
        titles = self.design.titles(self.problem.task)
        outermost = Subject(
            problem=self.problem,
            block=block,
            title=titles[block.uid],
            node=None if root is None else root_node(root),
            features=self.problem.data.features,
            threshold=root if isinstance(root, ThresholdNode) else None,
            calibration=None if root is None else calibration_node(root),
        )
        subjects = self._filled(outermost, titles).walk()
        return next((subject for subject in subjects if uid in (None, subject.block.uid)), None)

    def assembled(self, block: Block) -> Node | None:
        """None until it and all of its members are there."""
        node = self.nodes.get(block.uid)
        if not block.fits_members_apart or not isinstance(node, Combination):
            return node
        members = [self.assembled(member) for member in block.active_members]
        ready = [member for member in members if member is not None]
        return node.with_members(ready) if len(ready) == len(members) else None

    def _filled(self, subject: Subject, titles: Mapping[str, str]) -> Subject:
        """With the subjects inside it."""
        subject = _unwrapped(subject)
        block = subject.block
        node = subject.node
        inner = replace(subject, threshold=None, calibration=None)
        if block.kind == "derived_features":
            inner = _with_derived_features(inner)
        elif not block.takes_many:
            unit = "bag" if block.spec.group == "Bagging" else "round"
            outer = f", in {subject.copy_in}" if subject.copy_in else ""
            inner = replace(inner, copy_in=f"the first {unit} of {subject.title}{outer}")
        members = []
        for position, member in enumerate(block.active_members):
            member_node = self._member_node(subject, position)
            bare = replace(inner, block=member, title=titles[member.uid], node=member_node)
            members.append(self._filled(bare, titles))
        subject = replace(subject, members=tuple(members))

        final = block.active_final
        if final is None:
            return subject
        bare = replace(inner, block=final, title=titles[final.uid])
        if isinstance(node, StackNode):
            features = _final_features(subject, node)
            bare = replace(bare, node=node.final, features=features, around=(*bare.around, node))
        return replace(subject, final=self._filled(bare, titles))

    def _member_node(self, subject: Subject, position: int) -> Node | None:
        node = subject.node
        if node is None:
            return self.assembled(subject.block.active_members[position])
        if isinstance(node, Combination):
            return node.members[position]
        if isinstance(node, DerivedNode):
            return node.member
        if not isinstance(node, TreesNode):  # its rows had one class, which all of it would answer
            return node
        if subject.block.spec.group == "Bagging":  # each tree holds its share of the mean
            return _first_tree(node, scale=len(node.roots))
        history = self.histories.get(subject.block.uid)
        return history.learners[0] if history else _first_tree(node, scale=1)


def subject_of(run: Run, uid: str | None = None) -> Subject | None:
    """The outermost block if `uid` is None. None if the run did not train that block."""
    builder = _Builder(problem=run.problem, design=run.design, histories=run.histories, nodes={})
    return builder.find(uid, run.model)


def subject_so_far(training: FitsSoFar, uid: str | None = None) -> Subject | None:
    """As `subject_of`, but its own node, and any member's, may still be None."""
    assert training.design.root is not None
    builder = _Builder(
        problem=training.problem,
        design=training.design,
        histories=training.histories,
        nodes=training.nodes,
    )
    return builder.find(uid, builder.assembled(training.design.root))
