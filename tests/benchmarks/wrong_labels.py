"""With 5% of labels flipped: the share of the 5% most suspect rows that are true flips."""

import numpy as np
import pandas as pd
from sklearn import datasets

from tests.benchmarks.tables import print_table
from tests.making import block, train
from workbench.model.insight.weights import suspects_for

FOREST_FOUND = {"breast_cancer": 0.82, "digits": 0.96}  # by a forest's out-of-fold confidence


def share_found(name, seed):
    """By suspicion, and by mean weight alone."""
    (X, y), draws = getattr(datasets, f"load_{name}")(return_X_y=True), np.random.default_rng(seed)
    flipped = draws.choice(len(y), len(y) // 20, replace=False)
    y[flipped] = (y[flipped] + draws.integers(1, y.max() + 1, len(flipped))) % (y.max() + 1)
    run = train(pd.DataFrame(X).add_prefix("x").assign(y=y), block("adaboost"), folds=1)
    (history,) = run.histories.values()
    rankings = suspects_for(run.problem, history).suspicion, history.mean_weights()
    return [np.isin(np.argsort(-ranking)[: len(flipped)], flipped).mean() for ranking in rankings]


def wrong_labels():
    rows = [
        [name, *np.mean([share_found(name, seed) for seed in range(10)], axis=0)]
        for name in FOREST_FOUND
    ]
    print_table(["Mean of 10 draws", "By suspicion", "By mean weight alone"], rows)
