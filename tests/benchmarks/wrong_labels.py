"""With 5% of labels flipped: the share of the 5% most suspect rows that are true flips."""

import numpy as np
from sklearn import datasets

from tests.benchmarks.tables import print_table
from tests.making import block, frame_of, train
from workbench.model.insight.weights.labels import suspects_for

FOREST_FOUND = {"breast_cancer": 0.82, "digits": 0.96}  # by a forest's out-of-fold confidence


def share_found(name, seed):
    """By suspicion, and by mean weight alone."""
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    n_classes = y.max() + 1
    draws = np.random.default_rng(seed)
    flipped = draws.choice(len(y), len(y) // 20, replace=False)
    y[flipped] = (y[flipped] + draws.integers(1, n_classes, len(flipped))) % n_classes
    run = train(frame_of(X, y), block("adaboost"), folds=1)
    (history,) = run.histories.values()
    shares = []
    for ranking in (suspects_for(run.problem, history).suspicion, history.mean_weights()):
        most_suspect = np.argsort(-ranking)[: len(flipped)]
        shares.append(np.isin(most_suspect, flipped).mean())
    return shares


def wrong_labels():
    rows = []
    for name in FOREST_FOUND:
        shares = [share_found(name, seed) for seed in range(10)]
        rows.append([name, *np.mean(shares, axis=0)])
    print_table(["Mean of 10 draws", "By suspicion", "By mean weight alone"], rows)
