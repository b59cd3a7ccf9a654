"""Every way to sum trees, against one row at a time in plain Python."""

import weakref
from dataclasses import replace

import numpy as np
import pytest

from workbench.engine.core.scope import scoped
from workbench.engine.trees import sweep, walk
from workbench.engine.trees.kernels.sweeping import (
    MOST_SPLITS,
    SWEPT_ROWS,
    add_crowns,
    choose_crowns,
    find_labels,
)
from workbench.engine.trees.kernels.tree import Tree
from workbench.engine.trees.layout import join_trees, trees_between
from workbench.runtime.nodes import trees as runtime_trees
from workbench.runtime.trees import BY_CATEGORY, GAP_RIGHT, MASK_BYTES

N_COLUMNS = 3
EXTREMES = [-np.inf, -1e300, -0.0, 0.0, 5e-324, 254.5, 255.0, 256.0, 1e300, np.inf]
STEPS = np.arange(1, 300) / 7
# More than one scale holds, and some that differ only in the last bit, or not at all as float32.
THRESHOLDS = np.concatenate([STEPS, np.nextafter(STEPS, 0), np.repeat(EXTREMES, 5)])
MASKS = np.random.default_rng(0).integers(0, 256, (4, MASK_BYTES), dtype=np.uint8)


def random_tree(random, n_splits, width, category_share):
    children = np.zeros((n_splits, 2), dtype=np.int32)
    free = [(0, 0), (0, 1)] if n_splits else []
    for split in range(1, n_splits):
        children[free.pop(random.integers(len(free)))] = split
        free += [(split, 0), (split, 1)]
    for leaf, branch in enumerate(free):
        children[branch] = ~leaf
    by_category = random.random(n_splits) < category_share
    mask_rows = random.integers(len(MASKS), size=n_splits)
    flags = random.choice([0, GAP_RIGHT], n_splits) | np.where(by_category, BY_CATEGORY, 0)
    return Tree(
        column=random.integers(N_COLUMNS, size=n_splits, dtype=np.int32),
        threshold=np.where(by_category, mask_rows, random.choice(THRESHOLDS, n_splits)),
        children=children,
        flags=flags.astype(np.uint8),
        masks=MASKS if category_share else MASKS[:0],
        values=random.normal(size=(n_splits + 1, width)),
        gains=np.zeros(0),
    )


def random_trees(sizes, width=1, category_share=0.0):
    random = np.random.default_rng(1)
    trees = [random_tree(random, size, width, category_share) for size in sizes]
    outputs = random.integers(2, size=len(trees)).tolist()
    node = join_trees(trees, "number", base=random.normal(size=width + 1), outputs=outputs)
    node.check()
    return node


def random_rows(count):
    cells = np.append(THRESHOLDS, np.full(60, np.nan))
    return np.random.default_rng(2).choice(cells, (count, N_COLUMNS))


def naive_side(node, split, value):
    if np.isnan(value):
        return node.flags[split] & GAP_RIGHT
    if node.flags[split] & BY_CATEGORY:
        bits = np.unpackbits(node.masks[int(node.threshold[split])], bitorder="little")
        return bits[int(min(max(value, 0), 255))]
    return int(value > node.threshold[split])


def naive_sum(node, X):
    totals = np.tile(node.base, (len(X), 1))
    for row, total in zip(X, totals, strict=True):
        for place, output in zip(node.roots, node.output, strict=True):
            while place >= 0:
                place = node.children[place, naive_side(node, place, row[node.column[place]])]
            total[output : output + node.values.shape[1]] += node.values[~place]
    return totals


SMALL = [0, 1, MOST_SPLITS, 0, 0, 7, *[MOST_SPLITS] * 6, *[20] * 8, 0]
# name: (the trees, whether they are swept)
CASES = {
    "small": (random_trees(SMALL), True),
    "categories": (random_trees(SMALL, width=2, category_share=0.3), True),
    "stumps": (random_trees([1] * 30, width=3), True),
    "some of many": (trees_between(random_trees(SMALL, category_share=0.3), 3, 20), True),
    "many values": (random_trees(SMALL, width=6), True),
    "one too large": (random_trees([*SMALL, MOST_SPLITS + 1]), True),
    "large": (random_trees([0, 900, 0, 3, *[600] * 8, 0], width=6), True),
    "large with categories": (random_trees([600] * 8, category_share=0.3), True),
    "too few to rank for": (random_trees([0, 600], category_share=0.3), False),
    "only leaves": (random_trees([0, 0]), False),
}


@pytest.mark.parametrize("case", CASES)
def test_each_walk_adds_exactly_what_the_naive_one_does(case):
    node, is_swept = CASES[case]
    assert (sweep.sweep_of(node) is not None) == is_swept
    X = random_rows(300)
    expected = naive_sum(node, X)
    many = np.random.default_rng(3).integers(len(X), size=17_001)
    without_gaps = np.flatnonzero(~np.isnan(X).any(axis=1))
    for rows in (many, without_gaps, slice(None), slice(1), slice(0)):
        assert np.array_equal(runtime_trees.sum_trees(node, X[rows]), expected[rows])
        for threads in (1, None):
            with scoped(threads=threads):
                assert np.array_equal(walk.sum_trees(node, X[rows]), expected[rows])


@pytest.mark.parametrize("largest", [40, MOST_SPLITS + 20])
def test_the_sweep_keeps_within_its_arrays(largest, monkeypatch):
    """As plain Python, which checks each index."""
    monkeypatch.setattr(sweep, "choose_crowns", choose_crowns.py_func)
    monkeypatch.setattr(walk, "add_crowns", add_crowns.py_func)
    monkeypatch.setattr(walk, "find_labels", find_labels.py_func)
    node = random_trees([0, 1, largest, *[2] * 20], category_share=0.1)
    X = random_rows(SWEPT_ROWS + 3)
    with np.errstate(over="ignore"), scoped(threads=1):  # the rank of a gap wraps around
        assert np.array_equal(walk.sum_trees(node, X), naive_sum(node, X))
    assert sweep.sweep_of(node) is not None


def test_a_file_may_have_two_paths_to_a_split():
    plain = random_trees([2] * 40)
    children = plain.children.copy()
    children[0] = 1
    node = replace(plain, children=children)
    node.check()
    X = random_rows(300)
    assert np.array_equal(walk.sum_trees(node, X), naive_sum(node, X))


@pytest.mark.parametrize("sum_trees", [walk.sum_trees, runtime_trees.sum_trees])
def test_too_few_columns_are_refused(sum_trees):
    with pytest.raises(ValueError, match="more columns"):
        sum_trees(CASES["small"][0], random_rows(5)[:, :-1])


@pytest.mark.parametrize("sum_trees", [walk.sum_trees, runtime_trees.sum_trees])
def test_a_layout_does_not_keep_its_trees_alive(sum_trees):
    node = random_trees([3] * 40)
    sum_trees(node, random_rows(300))
    remembered = weakref.ref(node)
    del node
    assert remembered() is None
