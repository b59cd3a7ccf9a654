"""What can be refused before training, and which block to name afterwards."""

from __future__ import annotations

from collections.abc import Callable

from workbench.model.design.blocks.spec import Settings
from workbench.model.design.design import Block, Design
from workbench.model.export.sql.dialects import Dialect
from workbench.model.export.sql.nodes import REFUSED_NODES
from workbench.model.export.sql.query import Query, SqlRefusal, TooLarge
from workbench.model.export.sql.scoring import matrix_inputs
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run, root_node
from workbench.runtime.nodes import Combination, Node
from workbench.runtime.nodes.stack import StackNode

# For the blocks that may make a refused kind of node: the kind, given their settings.
NODE_OF_BLOCK: dict[str, Callable[[Settings], str]] = {
    "knn": lambda _: "neighbours",
    "svm": lambda settings: "kernel" if settings["kernel"] == "rbf" else "layers",
    "tabular_net": lambda _: "embedded",
}


def check_blocks(design: Design, task: str) -> None:
    for block in design.blocks(active_only=True):
        if block.kind not in NODE_OF_BLOCK:
            continue
        kind = NODE_OF_BLOCK[block.kind](block.settings(task))
        if kind in REFUSED_NODES:
            title = block.numbered_title(task)
            raise SqlRefusal(f"SQL cannot carry the block '{title}': {REFUSED_NODES[kind]}.")


def check_columns(problem: Problem, dialect: Dialect) -> None:
    query = Query(dialect)
    for feature in matrix_inputs(query, problem):
        try:
            query.let(feature.sql)
        except TooLarge:  # the model may not read them all
            query.forget_size()


def block_titles(run: Run) -> dict[Node, str]:
    """A block that is fitted in one piece lends its title to all inside it."""
    titles = {}

    def add(block: Block, node: Node) -> None:
        titles[node] = run.titles[block.uid]
        if not block.fits_members_apart or not isinstance(node, Combination):
            return
        for member, inner in zip(block.active_members, node.members, strict=True):
            add(member, inner)
        if isinstance(node, StackNode) and block.active_final is not None:
            add(block.active_final, node.final)

    add(run.root, root_node(run.model))
    return titles
