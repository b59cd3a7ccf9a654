"""The tabular network as an estimator.

The piecewise-linear embeddings follow Gorishniy, Rubachev and Babenko (2022), and the gate on each
column follows RealMLP (Holzmüller, Grinsztajn and Steinwart, 2024).
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.engine.core.base import Classifier, Model, Regressor
from workbench.engine.core.curve import Curve, is_milestone
from workbench.engine.core.protocols import ClassWeight, Columns, Seed
from workbench.engine.core.sample import Sample
from workbench.engine.core.scope import rounds
from workbench.engine.learners.tabular_net import kernels
from workbench.engine.learners.tabular_net.embedding import learn_knots, start_embedding
from workbench.engine.learners.tabular_net.training import (
    NetworkTraining,
    Settings,
    batches_per_pass,
)
from workbench.runtime.answer import Answer, Array
from workbench.runtime.nodes import Node, answer_node
from workbench.runtime.nodes.embedded import EmbeddedNode, Knots, slots_of

LINK_CODES = {
    "number": kernels.AS_THEY_ARE,
    "log": kernels.LOGARITHMS,
    "logistic": kernels.LOG_ODDS,
    "softmax": kernels.SCORES,
}
POWER_OF_LOSS = {"poisson": 1.0, "tweedie": 1.5, "gamma": 2.0}
LEAST_SHARE = 1e-4  # of a class, so that its logarithm is finite
# Without a number of passes, there are as many as take this many steps, within these limits.
USUAL_STEPS = 1_000
FEWEST_PASSES = 4
MOST_PASSES = 25


@dataclass(frozen=True, kw_only=True)
class _Target:
    """As the network learns it, near unit size. An output × `scale` + `shift` is on the link's."""

    values: Array
    link: str
    start: Array
    scale: float = 1.0
    shift: float = 0.0


def _class_target(sample: Sample) -> _Target:
    log_shares = np.log(np.maximum(sample.prior(), LEAST_SHARE))
    if sample.n_classes == 2:
        return _Target(values=sample.y[:, None], link="logistic", start=np.diff(log_shares))
    return _Target(values=sample.targets(), link="softmax", start=log_shares)


def _number_target(sample: Sample, loss: str) -> _Target:
    mean = float(sample.prior()[0])
    if loss in POWER_OF_LOSS:
        if sample.y.min() < 0 or mean <= 0:
            raise ValueError(f"The loss {loss!r} needs targets of 0 or more, and some above 0.")
        values = sample.targets() / mean
        return _Target(values=values, link="log", start=np.zeros(1), shift=math.log(mean))
    deviations = sample.targets() - mean
    spread = math.sqrt(np.average(deviations[:, 0] ** 2, weights=sample.weights))
    values = deviations / (spread or 1.0)
    return _Target(values=values, link="number", start=np.zeros(1), scale=spread, shift=mean)


def _node_of(training: NetworkTraining, knots: tuple[Knots, ...], target: _Target) -> EmbeddedNode:
    """A copy, since the next pass changes the parameters in place."""
    parameters = training.parameters
    inner_weights = [weights.copy() for weights in (parameters.first, *parameters.hidden)]
    last = parameters.last.astype(float) * target.scale
    last_bias = parameters.last_bias.astype(float) * target.scale + target.shift
    return EmbeddedNode(
        knots=knots,
        table=training.table(),
        weights=(*inner_weights, last),
        biases=(*(bias.copy() for bias in parameters.biases), last_bias),
        link=target.link,
    )


class TabularNet(Model):
    _choices: ClassVar = {"loss": ("squared_error", *POWER_OF_LOSS)}

    def __init__(
        self,
        *,
        passes: int | None = None,
        units: int = 64,
        layers: int = 2,
        pieces: int = 40,
        dropout: float = 0.25,
        weight_decay: float = 0.3,
        learning_rate: float = 0.015,
        loss: str = "squared_error",
        class_weight: ClassWeight = None,
        categorical_features: Columns = None,
        random_state: Seed = None,
    ) -> None:
        self.passes = passes
        self.units = units
        self.layers = layers
        self.pieces = pieces
        self.dropout = dropout
        self.weight_decay = weight_decay
        self.learning_rate = learning_rate
        self.loss = loss
        self.class_weight = class_weight
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _fit(self, sample: Sample) -> None:
        random = np.random.default_rng(self._seed())
        settings = self._settings(len(sample))
        target = _class_target(sample) if sample.n_classes else _number_target(sample, self.loss)
        knots = learn_knots(sample.X, self._categorical(), self.pieces)
        training = NetworkTraining(
            self._rows(sample, knots, target),
            start_embedding(sample.X, knots, random),
            settings,
            last_bias=target.start,
            random=random,
        )
        curve = Curve(sample, settings.passes)
        for done in rounds(settings.passes):
            if curve.active and done and is_milestone(done):  # a point costs as much as a pass
                curve.show(done, answer_node(_node_of(training, knots, target), curve.X).values)
            training.next_pass()
        self.node_ = _node_of(training, knots, target)
        if curve.active:
            curve.show(done + 1, answer_node(self.node_, curve.X).values)

    def _settings(self, n_rows: int) -> Settings:
        usual_passes = USUAL_STEPS // batches_per_pass(n_rows)
        return Settings(
            units=self.units,
            layers=self.layers,
            passes=self.passes or min(max(usual_passes, FEWEST_PASSES), MOST_PASSES),
            learning_rate=self.learning_rate,
            weight_decay=self.weight_decay,
            dropout=self.dropout,
        )

    def _rows(self, sample: Sample, knots: tuple[Knots, ...], target: _Target) -> kernels.Rows:
        slots, shares = slots_of(knots, sample.X)
        weights = sample.full_weights
        return kernels.Rows(
            slots=slots,
            shares=shares,
            targets=np.array(target.values, dtype=np.float32, order="C"),
            weights=(weights / weights.mean()).astype(np.float32),
            link=LINK_CODES[target.link],
            power=POWER_OF_LOSS.get(self.loss, 1.0),
        )

    def _answer(self, X: Array) -> Answer:
        return answer_node(self.node_, X)

    def _to_node(self) -> Node:
        return self.node_


class TabularNetClassifier(TabularNet, Classifier):
    """A tabular network that gives each class a probability."""


class TabularNetRegressor(TabularNet, Regressor):
    """A tabular network that predicts a number."""
