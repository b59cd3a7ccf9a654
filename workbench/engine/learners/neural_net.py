"""A small ReLU network, trained pass by pass so that it can be watched and stopped."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.curve import Curve
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, report, rounds
from workbench.engine.learners.prepared import Prepared, standardised_target
from workbench.runtime.nodes import Node, answer_node
from workbench.runtime.nodes.learners import LayersNode

PATIENCE = 15
FEWEST_TO_HOLD_OUT = 200
ROWS_AT_ONCE = 20_000  # between looks at Stop


class Network(Prepared):
    rounds_parameter: ClassVar = "max_iter"

    def __init__(
        self,
        *,
        hidden_layer_sizes: tuple[int, ...] = (100,),
        alpha: float = 0.001,
        learning_rate_init: float = 0.003,
        max_iter: int = 200,
        early_stopping: bool = True,
        class_weight: Any = None,
        categorical_features: Any = None,
        random_state: Any = None,
    ) -> None:
        self._store(locals())

    def _fit(self, sample: Sample) -> None:
        self._curve = Curve(sample, self.max_iter)
        super()._fit(sample)
        del self._curve

    def _fit_prepared(self, sample: Sample) -> Node:
        scaled, undo = (sample, None) if sample.n_classes else standardised_target(sample)
        holds_out = self.early_stopping and len(sample) >= FEWEST_TO_HOLD_OUT
        folds = inner_folds(sample, 8, self._seed(), required=False) if holds_out else []
        train, check = (
            (scaled.take(folds[-1][0]), sample.take(folds[-1][1])) if folds else (scaled, sample)
        )
        settings = {
            name: getattr(self, name)
            for name in ("hidden_layer_sizes", "alpha", "learning_rate_init")
        }
        draws, curve = np.random.RandomState(self._seed()), self._curve
        network = (MLPClassifier if sample.n_classes else MLPRegressor)(
            random_state=draws, **settings
        )
        classes = {"classes": np.arange(sample.n_classes)} if sample.n_classes else {}
        watched = self.steps_.apply(curve.X) if curve.active else None
        weights, targets = np.maximum(train.full_weights, 1e-9), check.targets()
        best: tuple[float, int, Node] | None = None
        for number in rounds(self.max_iter):
            for rows in np.array_split(
                draws.permutation(len(train)), 1 + len(train) // ROWS_AT_ONCE
            ):
                current().stop.check()
                network.partial_fit(
                    train.X[rows], train.y[rows], sample_weight=weights[rows], **classes
                )
            node: Node = LayersNode(
                weights=tuple(layer.copy() for layer in network.coefs_),
                biases=tuple(layer.copy() for layer in network.intercepts_),
                link="logistic" if sample.n_classes else "number",
            )
            node = node if undo is None else undo.undone(node)
            if watched is not None:
                curve.show(number + 1, answer_node(node, watched).values)
            loss = float(
                check.full_weights
                @ ((answer_node(node, check.X).values - targets) ** 2).sum(axis=1)
            )
            if best is None or not self.early_stopping or loss < best[0] * (1 - 1e-4):
                best = loss, number, node
            elif number - best[1] >= PATIENCE:
                break
        assert best is not None
        if self.early_stopping:
            report(KeptRounds(best[1] + 1))
        return best[2]


class NetworkClassifier(Network, Classifier):
    pass


class NetworkRegressor(Network, Regressor):
    pass
