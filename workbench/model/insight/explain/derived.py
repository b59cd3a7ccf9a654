"""Which derived features a design uses: how far its models' answers move when one is shuffled.

Each fold finds features of its own, so this looks at the final model, and reads no target.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.engine.core.scope import current
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import ALL_ROWS
from workbench.model.insight.derived import derived_spans
from workbench.model.training.run import Run, root_node
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.derived import DerivedNode
from workbench.runtime.nodes.stack import StackNode
from workbench.runtime.nodes.wrappers import ColumnsNode

ROWS = 300


class Movement(NamedTuple):
    name: str
    size: float  # a probability, or in the units of what blocks learn


@dataclass(frozen=True, kw_only=True)
class DerivedRanking:
    features: list[Movement]  # the largest first
    measure: str  # what moves
    is_chance: bool


class _Reader(NamedTuple):
    node: DerivedNode
    X: Array
    inputs: Sequence[Feature]


def has_derived_features(run: Run) -> bool:
    return any(block.kind == "derived_features" for block in run.design.blocks(active_only=True))


def derived_ranking(run: Run) -> DerivedRanking:
    """A feature's figure is its mean over the models that were given derived features."""
    data = run.problem.data
    rows = np.random.default_rng(0).permutation(data.training_rows(ALL_ROWS))[:ROWS]
    readers = list(_readers(root_node(run.model), data.X[rows], data.features))
    sizes: Counter[str] = Counter()
    for reader in readers:
        sizes.update(_movements(reader))
    movements = [Movement(name, size / len(readers)) for name, size in sizes.most_common() if size]
    return DerivedRanking(
        features=movements,
        measure="the chance" if data.n_classes else run.problem.learned_name,
        is_chance=bool(data.n_classes),
    )


def _readers(node: Node, X: Array, inputs: Sequence[Feature]) -> Iterator[_Reader]:
    """Not those in a stack's final model, which derive from the members' answers."""
    if isinstance(node, DerivedNode):
        yield _Reader(node, X, inputs)
    elif isinstance(node, ColumnsNode):
        yield from _readers(node.member, X[:, node.columns], [inputs[at] for at in node.columns])
    else:
        for inner in node.members if isinstance(node, StackNode) else node.inner_nodes():
            yield from _readers(inner, X, inputs)


def _movements(reader: _Reader) -> dict[str, float]:
    node = reader.node
    extended = node.derivation.extend(reader.X)
    intact = answer_compiled(node.member, extended).values
    sizes = {}
    for name, span in derived_spans(node.derivation, reader.inputs).items():
        current().stop.check()
        shuffled = extended.copy()
        shuffled[:, span] = np.roll(extended[:, span], 1, axis=0)  # the rows are in random order
        changes = answer_compiled(node.member, shuffled).values - intact
        sizes[name] = float(np.abs(changes).max(axis=1).mean())
    return sizes
