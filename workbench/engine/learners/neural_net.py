"""A small ReLU network, trained pass by pass so that it can be watched and stopped."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from workbench.engine.core.base import Classifier, Regressor
from workbench.engine.core.curve import Curve
from workbench.engine.core.early_stopping import KeptRounds
from workbench.engine.core.folds import inner_folds
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import current, report, rounds
from workbench.engine.learners.prepared import Prepared, standardised_target
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node, answer_node
from workbench.runtime.nodes.learners import LayersNode

PATIENCE = 15  # passes without improvement, after which training stops
LEAST_IMPROVEMENT = 1e-4  # as a share of the best loss so far
FEWEST_TO_HOLD_OUT = 200
HOLD_OUT_ONE_IN = 8
LEAST_WEIGHT = 1e-9  # so that no batch weighs nothing
ROWS_AT_ONCE = 20_000  # between looks at Stop


class _Pass(NamedTuple):
    number: int
    loss: float
    node: Node


def _squared_loss(node: Node, sample: Sample) -> float:
    errors = answer_node(node, sample.X).values - sample.targets()
    return float(sample.full_weights @ (errors**2).sum(axis=1))


def _layers_of(network: MLPClassifier | MLPRegressor, n_classes: int) -> LayersNode:
    """A copy, since the next pass changes the network's arrays in place."""
    return LayersNode(
        weights=tuple(layer.copy() for layer in network.coefs_),
        biases=tuple(layer.copy() for layer in network.intercepts_),
        link="logistic" if n_classes else "number",
    )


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
        self.hidden_layer_sizes = hidden_layer_sizes
        self.alpha = alpha
        self.learning_rate_init = learning_rate_init
        self.max_iter = max_iter
        self.early_stopping = early_stopping
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _fit(self, sample: Sample) -> None:
        self._curve = Curve(sample, self.max_iter)  # it takes the inputs before they are prepared
        super()._fit(sample)
        del self._curve

    def _fit_prepared(self, sample: Sample) -> Node:
        scaled = sample
        target_scale = None
        if not sample.n_classes:
            scaled, target_scale = standardised_target(sample)
        training, validation = self._hold_out(scaled, sample)
        curve = self._curve
        curve_X = self.steps_.apply(curve.X) if curve.active else None

        best = None
        for number, layers in enumerate(self._passes(training), start=1):
            node = layers if target_scale is None else target_scale.in_target_units(layers)
            if curve_X is not None:
                curve.show(number, answer_node(node, curve_X).values)
            latest = _Pass(number=number, loss=_squared_loss(node, validation), node=node)
            if best is None or self._supersedes(latest, best):
                best = latest
            elif number - best.number >= PATIENCE:
                break
        assert best is not None
        if self.early_stopping:
            report(KeptRounds(best.number))
        return best.node

    def _supersedes(self, latest: _Pass, best: _Pass) -> bool:
        return not self.early_stopping or latest.loss < best.loss * (1 - LEAST_IMPROVEMENT)

    def _hold_out(self, scaled: Sample, unscaled: Sample) -> tuple[Sample, Sample]:
        """The rows to train on, and those that judge a pass. With few rows, all do both."""
        if not self.early_stopping or len(scaled) < FEWEST_TO_HOLD_OUT:
            return scaled, unscaled
        folds = inner_folds(unscaled, HOLD_OUT_ONE_IN, self._seed(), required=False)
        if not folds:
            return scaled, unscaled
        training_rows, validation_rows = folds[-1]
        return scaled.take(training_rows), unscaled.take(validation_rows)

    def _passes(self, sample: Sample) -> Iterator[LayersNode]:
        """The network after each pass over the rows."""
        draws = np.random.RandomState(self._seed())
        network_type = MLPClassifier if sample.n_classes else MLPRegressor
        network = network_type(
            hidden_layer_sizes=self.hidden_layer_sizes,
            alpha=self.alpha,
            learning_rate_init=self.learning_rate_init,
            random_state=draws,
        )
        weights = np.maximum(sample.full_weights, LEAST_WEIGHT)
        n_parts = 1 + len(sample) // ROWS_AT_ONCE
        task_options: dict[str, Array] = {}
        if sample.n_classes:  # a part may lack a class
            task_options["classes"] = np.arange(sample.n_classes)
        for _ in rounds(self.max_iter):
            for rows in np.array_split(draws.permutation(len(sample)), n_parts):
                current().stop.check()
                network.partial_fit(
                    sample.X[rows], sample.y[rows], sample_weight=weights[rows], **task_options
                )
            yield _layers_of(network, sample.n_classes)


class NetworkClassifier(Network, Classifier):
    """A network that gives each class a probability."""


class NetworkRegressor(Network, Regressor):
    """A network that predicts a number."""
