"""Compiles every kernel, so that no Train waits for the compiler. Cached ones are only loaded."""

import numpy as np

from workbench.engine.boosting.adaboost import AdaBoostClassifier
from workbench.engine.boosting.gradient_boosting import GradientBoostingRegressor
from workbench.engine.core.members import to_node
from workbench.engine.core.pool import map_parallel
from workbench.engine.core.scope import scoped
from workbench.engine.learners.tabular_net.network import TabularNetRegressor
from workbench.engine.trees.decision_tree import DecisionTreeClassifier, DecisionTreeRegressor
from workbench.engine.trees.kernels.walking import FEW_VALUES
from workbench.engine.trees.shapley.values import TreeShapley
from workbench.engine.trees.walk import FEWEST_SWEPT_WALKS
from workbench.runtime.answer import Array
from workbench.runtime.nodes.trees import TreesNode


def _explain_a_tree(X: Array, y: Array) -> None:
    tree = to_node(DecisionTreeRegressor().fit(X, y), classes=None)
    assert isinstance(tree, TreesNode)
    TreeShapley(tree, player_of=np.arange(X.shape[1]), n_players=X.shape[1]).values(X)


def _sweep_trees(X: Array) -> None:
    """Only large batches are swept, and leaves with many values take another kernel."""
    many_rows = np.resize(X, (FEWEST_SWEPT_WALKS, 1))
    for n_classes in (2, FEW_VALUES + 1):
        DecisionTreeClassifier().fit(X[:, :1], np.arange(len(X)) % n_classes).predict(many_rows)


def warm_up() -> None:
    X = np.random.default_rng(0).normal(size=(40, 2))
    y = (X[:, 0] * X[:, 1] > 0).astype(int)
    models = (
        DecisionTreeClassifier(),
        DecisionTreeRegressor(),
        AdaBoostClassifier(n_estimators=2),
        GradientBoostingRegressor(n_estimators=2, early_stopping=True),
        TabularNetRegressor(passes=1),
    )
    with scoped(listener=lambda *_: None, threads=1):
        map_parallel(lambda model: model.fit(X, y).predict(X), models)
        _sweep_trees(X)
        _explain_a_tree(X, y)


if __name__ == "__main__":
    warm_up()
