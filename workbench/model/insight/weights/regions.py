"""What each round's learner, and the ensemble so far, would answer across a plane of two inputs."""

from __future__ import annotations

import numpy as np

from workbench.engine.boosting.history import History
from workbench.engine.trees.walk import answer_compiled
from workbench.model.insight.placing import target_groups
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.runtime.nodes.boost import boost_term
from workbench.runtime.rules import weighted_median

GRID = 90  # cells along each input
MARGIN = 0.05  # of each input's range


def is_planar(problem: Problem, history: History) -> bool:
    """Whether the learners saw just two features, both numbers, and as the dataset has them."""
    features = problem.data.features
    are_numbers = all(feature.levels is None for feature in features)
    return len(features) == 2 and are_numbers and history.features == features


class Regions:
    """It keeps each round's answers for scrubbing, so only one thread at a time may ask."""

    def __init__(self, problem: Problem, history: History) -> None:
        self._data = problem.data
        self._history = history
        lowest = np.nanmin(history.X, axis=0)
        highest = np.nanmax(history.X, axis=0)
        margin = (highest - lowest) * MARGIN
        corner = lowest - margin
        size = highest + margin - corner
        self.area = (*corner.tolist(), *size.tolist())  # left, bottom, width, height
        middles = corner + (np.arange(GRID)[:, None] + 0.5) / GRID * size
        across, up = np.meshgrid(middles[:, 0], middles[:, 1], indexing="ij")
        self._points = np.column_stack([across.ravel(), up.ravel()])
        self._learner_answers: list[Array] = []
        self._ensemble_classes: list[Array] = []
        self._class_scores = np.zeros(1)

    def groups_at(self, rounds: int, *, whole_ensemble: bool) -> Array:
        """GRID × GRID of the groups of `map_by_target`, the first input along the first axis."""
        while len(self._learner_answers) < rounds:
            self._add_round()
        if not whole_ensemble:
            answers = self._learner_answers[rounds - 1]
        elif self._history.classes is None:
            answers = self._median_so_far(rounds)
        else:
            answers = self._ensemble_classes[rounds - 1]
        return target_groups(self._data, answers).reshape(GRID, GRID)

    def _add_round(self) -> None:
        history = self._history
        index = len(self._learner_answers)
        answer = answer_compiled(history.learners[index], self._points)
        if history.classes is None:
            self._learner_answers.append(answer.predictions)
            return
        classes = history.classes.astype(np.uint8)
        votes = history.alphas[index] * boost_term(history.variant, answer)
        self._class_scores = self._class_scores + votes
        self._ensemble_classes.append(classes[self._class_scores.argmax(axis=1)])
        self._learner_answers.append(classes[answer.predictions])

    def _median_so_far(self, rounds: int) -> Array:
        answers = np.array(self._learner_answers[:rounds])
        alphas = np.maximum(self._history.alphas[:rounds], 1e-12)
        return weighted_median(answers, np.broadcast_to(alphas[:, None], answers.shape))
