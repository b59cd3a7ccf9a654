"""Compiles every kernel, so that no Train waits for the compiler. Cached ones are only loaded."""

import multiprocessing

import numpy as np
from sklearn.base import BaseEstimator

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


def _small_table() -> tuple[Array, Array]:
    X = np.random.default_rng(0).normal(size=(40, 2))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


def _fit_and_predict(*models: BaseEstimator) -> None:
    X, y = _small_table()
    with scoped(listener=lambda *_: None, threads=1):
        map_parallel(lambda model: model.fit(X, y).predict(X), models)


def _warm_up_gradient_models() -> None:
    _fit_and_predict(
        GradientBoostingRegressor(n_estimators=2, early_stopping=True),
        TabularNetRegressor(passes=1),
    )


def warm_up() -> None:
    _fit_and_predict(
        DecisionTreeClassifier(),
        DecisionTreeRegressor(),
        AdaBoostClassifier(n_estimators=2),
    )
    X, y = _small_table()
    with scoped(listener=lambda *_: None, threads=1):
        _sweep_trees(X)
        _explain_a_tree(X, y)
    _warm_up_gradient_models()


def warm_up_on_two_cores() -> None:
    """numba compiles on one thread, so another process caches what `warm_up` comes to last."""
    other = multiprocessing.get_context("spawn").Process(target=_warm_up_gradient_models)
    other.start()
    warm_up()
    other.join()


if __name__ == "__main__":
    warm_up_on_two_cores()
