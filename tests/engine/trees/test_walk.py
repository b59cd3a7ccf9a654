import numpy as np
import pytest

from tests.engine.trees.awkward import CATEGORY_COLUMN, awkward_rows
from workbench import engine
from workbench.engine.trees import walk
from workbench.runtime.nodes.trees import sum_trees


@pytest.mark.parametrize("categorical", [[], [CATEGORY_COLUMN]])
@pytest.mark.parametrize("kind", [engine.GradientBoostingClassifier, engine.ExtraTreesClassifier])
def test_the_compiled_walk_is_the_numpy_walk(kind, categorical):
    X, signal, _ = awkward_rows(2, rows=700)
    model = kind(n_estimators=6, categorical_features=categorical).fit(X, signal.round() % 3)
    node = model._to_node()
    many_rows = np.tile(X, (50, 1))
    without_gaps = np.nan_to_num(X)
    out_of_range = X * 1e6 - 5
    for rows in (many_rows, without_gaps, X[:1], out_of_range):
        assert np.array_equal(walk.sum_trees(node, rows), sum_trees(node, rows))
