"""Any one tree of the selected block, and the selected row's way through it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy

from workbench.controller.trainer import Trainer
from workbench.model.design.design import Block
from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.inside.trees.tree_set import TreeSet
from workbench.model.insight.inside.trees.worded_tree import WordedTree
from workbench.ui.panels.inside.base import InsidePanel
from workbench.ui.panels.panel import Watch
from workbench.ui.panels.registry import has_trees
from workbench.ui.views.plots.tree_plot import TreePlot
from workbench.ui.widgets import (
    Choice,
    Notices,
    Readout,
    boxed,
    column,
    label,
    row,
    set_quietly,
    slider,
)
from workbench.ui.widgets.number_box import NumberBox

HOW_TO = (
    "A row starts on the left and follows the boxes that are true of it. {ending} "
    "Click a box to select its rows, or select one row to see its path."
)
ANSWERS = "The last one gives the tree's answer."
ADDS = "The last one says what this round adds to the sum of all rounds, which gives the answer."
MULTIPLIES = "The last one says what this round multiplies the prediction by."
NUMBER_WIDTH = 76


def _whole_number_box(name: str, changed: Callable[..., object], none: str = "") -> NumberBox:
    box = NumberBox(name, 1, 1, changed, whole=True, none=none)
    box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    box.setFixedWidth(NUMBER_WIDTH)
    return box


class TreePanel(InsidePanel):
    shows = "the questions that a tree asks"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.trees: TreeSet | None = None
        self.tree: WordedTree | None = None
        self._work = self.background()
        self._subject_shown = Watch()
        self._tree_asked = Watch()

        self.step_name = label("", "muted")
        self.step = _whole_number_box("Which tree", self._choose_step)
        self.step_slider = slider("Which tree", 1, self._choose_step)
        self.step_slider.setMinimum(1)
        self.for_class = Choice("The class whose tree is shown", self.invalidate, characters=8)
        self.stepping = boxed(row(self.step_name, self.step, (self.step_slider, 1), self.for_class))
        self.plot = TreePlot("Tree", self)
        self.levels = _whole_number_box("Levels to unfold", self.plot.unfold_to)
        self.row_number = _whole_number_box("Row to follow", self._choose_row, none="none")
        self.summary = Readout("", "muted")
        self.sentence = Notices(3, name="The path through the tree")
        self.plot.told.connect(self._tell)
        controls = row(
            (self.summary, 1),
            label("Levels", "muted"),
            self.levels,
            label("Row", "muted"),
            self.row_number,
        )
        self.fill(column(self.stepping, (self.plot, 1), controls, self.sentence, spacing=4))

    def followed_block(self) -> Block | None:
        """The tree of a bag or of AdaBoost is grown many times, and the ensemble has them all."""
        block = super().followed_block()
        parent = self.session.design.parent(block.uid) if block else None
        if block and parent and block.kind == "tree" and not parent.takes_many:
            return parent
        return block

    def draw_subject(self, subject: Subject) -> str | None:
        if not has_trees(subject.block):  # as it was trained: the design may have changed since
            return self.untrained(self.shows)
        if self._subject_shown.changed(subject) or self.trees is None:
            self.trees = TreeSet(subject)
            self.tree = None
            self._offer(self.trees)
        if not self.trees.n_steps:
            return f"{subject.title} grew no tree: it gives every row the same answer."
        self._ask_for_tree()
        return "Reading the tree…" if self.tree is None else None

    def _ask_for_tree(self) -> None:
        if self.trees is None:
            return
        step = int(self.step.value()) - 1
        output = self.for_class.value or 0
        if self._tree_asked.changed(self.trees, step, output):
            work = partial(self.trees.tree, step, output)
            self._work.follow(work, partial(self._take, self.trees))

    def _offer(self, trees: TreeSet) -> None:
        self.step_name.setText(trees.step_name)
        with QSignalBlocker(self.step), QSignalBlocker(self.step_slider):
            self.step.setMaximum(max(1, trees.n_steps))
            self.step_slider.setMaximum(max(1, trees.n_steps))
        classes = trees.classes_with_trees
        self.for_class.offer((position, f"For {name}") for position, name in enumerate(classes))
        self.for_class.setVisible(bool(classes))
        self.stepping.setVisible(trees.n_steps > 1 or bool(classes))
        with QSignalBlocker(self.row_number):
            self.row_number.setMaximum(trees.subject.table_rows)

    def _take(self, trees: TreeSet, tree: WordedTree) -> None:
        if trees is not self.trees:
            return
        depth = max(1, int(tree.shape.depth.max()))
        if self.tree is None or depth > self.levels.maximum():  # each change lays the panel out
            with QSignalBlocker(self.levels):
                self.levels.setMaximum(depth)
                self.levels.setValue(self.plot.levels)
            self.invalidate()
        self.tree = tree
        self.plot.show_tree(tree)
        self.summary.setText(trees.summary(tree))

    def _choose_step(self, number: int) -> None:
        self.step.show_value(number)
        set_quietly(self.step_slider, number)
        self._ask_for_tree()

    def _choose_row(self, number: int | None) -> None:
        self.source().select_rows([] if number is None else [number - 1])

    def _tell(self, sentence: str) -> None:
        ending = ADDS if self.trees and self.trees.adds_up else ANSWERS
        if self.trees and self.trees.multiplies:
            ending = MULTIPLIES
        self.sentence.setPlainText(sentence or HOW_TO.format(ending=ending))
        self.row_number.show_value(None if self.plot.row is None else self.plot.row + 1)
