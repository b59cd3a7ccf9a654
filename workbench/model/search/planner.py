"""Which idea auto-build tries next, given how the earlier ones did."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import numpy as np

from workbench.model.search import portfolio
from workbench.model.search.portfolio import BOOSTER, NETWORK, VARIATIONS, Idea
from workbench.model.search.search import Search, Trial
from workbench.model.search.shortening import booster_in
from workbench.model.search.sizing import Sizing

# The steps of the usual network are searched for first, by this factor at a time.
LADDER = 3.0
FIRST_STEPS_IF_NOISY = 300
FIRST_STEPS_IF_CLEAN = (900, 4_500)
FIRST_PASSES_IF_CLEAN = 70
FEWEST_STEPS = 30
LEAST_LADDER_GAIN = 0.002  # as a share of the loss, to go on to more steps
UNFINISHED = 2.0  # a booster that was still gaining at its end wants this much more distance
LEAST_CHANCE = 0.02  # of being varied, for an idea that is not in the vote


class Planner:
    """`distance` is the one that the pilot wanted."""

    def __init__(self, search: Search, *, distance: float, always_derives: bool = False) -> None:
        self.sizing = Sizing(search, distance=distance, steps=FIRST_STEPS_IF_NOISY)
        if not self.sizing.is_noisy:
            steps = FIRST_PASSES_IF_CLEAN * self.sizing.batches
            self.sizing.steps = float(np.clip(steps, *FIRST_STEPS_IF_CLEAN))
        listed = portfolio.FOR_NOISY if self.sizing.is_noisy else portfolio.FOR_CLEAN
        self._waiting = deque(listed)
        self._postponed: list[Idea] = []
        self._latest_listed: Idea | None = None
        self._random = np.random.default_rng(search.problem.setup.seed)
        self._always_derives = always_derives
        self._tried: dict[str, Idea] = {}  # by the block's uid, with the reach that it wanted
        self._loss_by_steps: dict[float, float] = {}

    def next_idea(self, chosen: list[tuple[Trial, float]]) -> Idea:
        """Without end: after the list, variations on the members of the vote."""
        self._latest_listed = self._waiting.popleft() if self._waiting else None
        if idea := self._latest_listed:
            may_derive = idea.kind in VARIATIONS
            return replace(idea, derived=True) if self._always_derives and may_derive else idea
        weights = {trial.block.uid: weight for trial, weight in chosen}
        ideas = [portfolio.PILOT, *self._tried.values()]
        chances = [LEAST_CHANCE] + [weights.get(uid, 0) for uid in self._tried]
        chances = np.array(chances) + LEAST_CHANCE / len(ideas)
        parent = ideas[self._random.choice(len(ideas), p=chances / chances.sum())]
        return portfolio.varied(parent, self._random)

    def postpone_latest(self) -> None:
        """It did not fit the time, which a trial under way may yet give back."""
        if self._latest_listed is not None:
            self._postponed.append(self._latest_listed)

    def resume_postponed(self) -> None:
        self._waiting.extend(self._postponed)
        self._postponed = []

    def learn(self, idea: Idea, trial: Trial, *, loss: float, was_cut_back: bool) -> None:
        """`loss` is its squared error."""
        if idea.kind == BOOSTER:
            reach = distance_of(trial, was_cut_back=was_cut_back) / self.sizing.distance
            self._tried[trial.block.uid] = replace(idea, reach=reach)
        elif idea.kind == NETWORK:
            self._learn_from_network(idea, trial, loss)

    def _learn_from_network(self, idea: Idea, trial: Trial, loss: float) -> None:
        is_usual = idea.params.keys() <= {"loss"} and idea.derived == self._always_derives
        self._tried[trial.block.uid] = replace(idea, reach=1.0) if is_usual else idea
        if not is_usual:
            return
        network = next(block for block in trial.block.walk() if block.kind == NETWORK)
        steps = network.params["passes"] * self.sizing.batches
        if steps in self._loss_by_steps:
            return
        earlier = self._loss_by_steps.copy()
        self._loss_by_steps[steps] = loss
        best_before = min(earlier.values(), default=np.inf)
        if loss < best_before:
            self.sizing.steps = steps

        best = self.sizing.steps
        is_gaining = loss < (1 - LEAST_LADDER_GAIN) * best_before
        if is_gaining and steps == max(self._loss_by_steps):
            self._try_soon(replace(portfolio.USUAL_NETWORK, reach=LADDER))
        elif best == min(self._loss_by_steps) and best / LADDER >= FEWEST_STEPS:
            self._try_soon(replace(portfolio.USUAL_NETWORK, reach=1 / LADDER))

    def _try_soon(self, idea: Idea) -> None:
        """A noisy target's are quick. A clean one's let two other ideas go first."""
        self._waiting.insert(0 if self.sizing.is_noisy else 2, idea)


def distance_of(trial: Trial, *, was_cut_back: bool) -> float:
    """The rounds × learning rate that a booster wants."""
    booster = booster_in(trial.block)
    assert booster is not None
    distance = booster.params["n_estimators"] * booster.params["learning_rate"]
    return distance if was_cut_back else UNFINISHED * distance
