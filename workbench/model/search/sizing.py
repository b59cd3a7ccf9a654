"""From an idea to a block: as many rounds, passes or trees as the table wants and time allows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.engine.learners.tabular_net.training import batches_per_pass
from workbench.model.design.cost import BYTES_PER_LEAF, model_bytes
from workbench.model.design.design import Block
from workbench.model.search.portfolio import BOOSTER, NETWORK, Idea
from workbench.model.search.search import Search

TRIAL_SHARE = 0.06  # of the budget, that a trial is sized to take
TRAINING_SHARE = 0.8  # of the rows, in a fold
MEMBER_BYTES = 6_000_000
LEAST_EFFORT = 0.5

# A booster's distance is its rounds × its learning rate.
OVERSHOOT = 1.7  # it is cut back afterwards, but cannot be extended
NOISY_DISTANCE = 10.0
SLOWEST_RATE = 0.015
USUAL_RATE = 0.1
FASTEST_RATE = 0.3
GOOD_ROUNDS = 250  # it may take more than its share of the time to get so many
FEWEST_ROUNDS = 20
MOST_ROUNDS = 6_000

FEWEST_PASSES = 2
MOST_PASSES = 3_000
MOST_COPIES = 8
LONGEST_NETWORK = 1.8  # times the usual seconds
SMALLEST_SHARE_OF_STEPS = 0.25  # with fewer, a network only adds noise
SHARE_FOR_MORE_STEPS = 0.7  # of an idea whose point is to take more steps

FEWEST_TREES = 40
MOST_TREES = 200
ROWS_PER_NOISY_LEAF_ROW = 600


@dataclass
class Sizing:
    search: Search
    distance: float  # at which the pilot did best
    steps: float  # at which the usual network has done best

    @property
    def is_noisy(self) -> bool:
        return self.distance < NOISY_DISTANCE

    @property
    def batches(self) -> int:
        return batches_per_pass(int(TRAINING_SHARE * self.search.size.rows) + 1)

    def block_for(self, idea: Idea, *, most_seconds: float, is_optional: bool) -> Block | None:
        """None if too little of it would fit the time.

        `is_optional` says that there are good models already, so a stunted one would only be noise.
        """
        size = {BOOSTER: self._booster, NETWORK: self._network}.get(idea.kind, self._forest)
        block = size(idea, most_seconds)
        if block is None or not is_optional:
            return block
        in_good_time = size(idea, self.search.budget)
        if in_good_time is not None and _effort(block) < LEAST_EFFORT * _effort(in_good_time):
            return None
        return block

    def _usual_seconds(self, most_seconds: float) -> float:
        return min(most_seconds, TRIAL_SHARE * self.search.budget * self.search.lanes)

    def _booster(self, idea: Idea, most_seconds: float) -> Block | None:
        def booster(rounds: int, rate: float) -> Block:
            fixed = {"n_estimators": rounds, "learning_rate": rate, "early_stopping": False}
            return with_features(Block(BOOSTER, fixed | idea.params), idea)

        distance = OVERSHOOT * self.distance * idea.reach
        per_round = self.search.seconds_for(booster(1, USUAL_RATE))
        usual_rounds = self._usual_seconds(most_seconds) / per_round
        rounds = max(usual_rounds, min(GOOD_ROUNDS, most_seconds / per_round))
        rounds = min(rounds, MOST_ROUNDS, MEMBER_BYTES / self._bytes_per_round(idea))
        if rounds < FEWEST_ROUNDS:
            return None
        rate = float(np.clip(distance / rounds, SLOWEST_RATE, _fastest_rate(idea, rounds)))
        rounds = np.clip(distance / rate, FEWEST_ROUNDS, rounds)
        return booster(_two_digits(rounds), float(f"{rate:.2g}"))

    def _bytes_per_round(self, idea: Idea) -> float:
        size = self.search.size
        settings = Block(BOOSTER, idea.params).settings(self.search.problem.task)
        leaves = min(settings["max_leaf_nodes"] or np.inf, 2 ** settings["max_depth"])
        trees = size.classes if size.classes > 2 else 1
        return BYTES_PER_LEAF * trees * min(leaves, size.rows / 10 + 1)

    def _network(self, idea: Idea, most_seconds: float) -> Block | None:
        """Time to spare goes to copies, whose mean is steadier than any one."""

        def network(passes: int) -> Block:
            return Block(NETWORK, {"passes": passes} | idea.params)

        wanted = np.clip(self.steps * idea.reach / self.batches, FEWEST_PASSES, MOST_PASSES)
        seconds = self.search.seconds_for(with_features(network(int(wanted)), idea))
        longest = min(most_seconds, LONGEST_NETWORK * self._usual_seconds(most_seconds))
        share = min(1, longest / seconds)
        if share < (SHARE_FOR_MORE_STEPS if idea.reach > 1 else SMALLEST_SHARE_OF_STEPS):
            return None
        block = network(_two_digits(max(1, wanted * share)))
        copies = int(min(MOST_COPIES, self._usual_seconds(most_seconds) / 2 / seconds))
        if copies > 1:
            on_all_rows = {"n_estimators": copies, "bootstrap": False, "oob_score": False}
            block = Block("bagging", on_all_rows, members=(block,))
        return with_features(block, idea)

    def _forest(self, idea: Idea, most_seconds: float) -> Block | None:
        search = self.search
        leaf_rows = 1
        if self.is_noisy:
            leaf_rows = int(np.clip(search.size.rows // ROWS_PER_NOISY_LEAF_ROW, 2, 10))
        one_tree = Block(
            idea.kind, {"n_estimators": 1, "min_samples_leaf": leaf_rows} | idea.params
        )
        per_tree = search.seconds_for(one_tree)
        if FEWEST_TREES * per_tree > most_seconds:
            return None
        tree_bytes = model_bytes(one_tree, search.problem.task, search.size) + 1
        trees = min(self._usual_seconds(most_seconds) / 2 / per_tree, MEMBER_BYTES / tree_bytes)
        trees = int(np.clip(trees, FEWEST_TREES, MOST_TREES))
        leaf_rows *= int(np.ceil(trees * tree_bytes / MEMBER_BYTES))
        return one_tree.with_params(n_estimators=_two_digits(trees), min_samples_leaf=leaf_rows)


def _fastest_rate(idea: Idea, rounds: float) -> float:
    """Where time is short, going the whole way in coarse steps is worse than stopping short."""
    if rounds < GOOD_ROUNDS:
        return FASTEST_RATE
    return USUAL_RATE * float(np.clip(idea.reach, 1, 2))


def _effort(block: Block) -> int:
    """The rounds, passes or trees of the model within."""
    *_, model = block.walk()
    return model.params["passes" if model.kind == NETWORK else "n_estimators"]


def with_features(block: Block, idea: Idea) -> Block:
    return Block("derived_features", members=(block,)) if idea.derived else block


def _two_digits(count: float) -> int:
    """Such a figure reads well on a card."""
    return int(float(f"{int(count):.2g}"))
