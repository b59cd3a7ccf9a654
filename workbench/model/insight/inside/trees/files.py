"""A tree as a table, in which each box is a rule."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from workbench.data.writing.tables import write_columns
from workbench.model.insight.inside.trees.worded_tree import WordedTree
from workbench.runtime.answer import Array


def _rule(tree: WordedTree, place: int) -> str:
    phrases = [tree.wording.phrase(condition) for condition in tree.conditions_to(place)]
    return "; ".join(phrase.full_text for phrase in phrases) or "All rows"


def write_places(path: Path, tree: WordedTree, places: Array) -> None:
    kinds = np.where(places < tree.shape.n_splits, "split", "leaf")
    rules = [_rule(tree, place) for place in places.tolist()]
    answers = [tree.answers.detail(values) for values in tree.values[places]]
    columns = {
        "level": tree.shape.depth[places],
        "kind": kinds.astype(object),
        "where": np.array(rules, dtype=object),
        "rows": tree.counts[places],
        f"the tree {tree.answers.verb}": np.array(answers, dtype=object),
    }
    write_columns(path, list(columns), list(columns.values()))
