"""Published test errors, reproduced."""

import pandas as pd
from sklearn.datasets import make_hastie_10_2
from sklearn.metrics import log_loss
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table
from workbench import engine

# Test error in % of 50 bagged trees, a forest of 100, and AdaBoost of 50 trees (Breiman, 1996 and 2001).
BREIMAN = {"sonar": (None, 15.9, 15.6), "ionosphere": (7.9, 7.1, 6.4), "glass": (23.6, 20.6, 22.0)}


def errors_on(path):
    frame, folds = (
        pd.read_csv(path, header=None),
        RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0),
    )
    y, weak = (
        frame.pop(frame.columns[-1]).to_numpy(),
        engine.DecisionTreeClassifier(max_depth=6, min_samples_leaf=3),
    )
    models = (
        engine.BaggingClassifier(),
        engine.RandomForestClassifier(),
        engine.AdaBoostClassifier(weak, n_estimators=50),
    )
    return [
        100
        * (1 - cross_val_score(m.set_params(random_state=0), frame.to_numpy(), y, cv=folds).mean())
        for m in models
    ]


def nested_spheres():
    X, y = make_hastie_10_2(12_000, random_state=1)
    found = {}
    for algorithm in ("real", "discrete"):
        model = engine.AdaBoostClassifier(n_estimators=400, algorithm=algorithm).fit(
            X[:2000], y[:2000]
        )
        found[algorithm] = (
            100 * (1 - model.score(X[2000:], y[2000:])),
            log_loss(y[2000:], model.predict_proba(X[2000:])),
        )
    return found


def published():
    rows = [
        [
            name,
            *(
                f"{ours:.1f} ({theirs or '–'})"
                for ours, theirs in zip(errors_on(path_of(name)), figures, strict=True)
            ),
        ]
        for name, figures in BREIMAN.items()
        if path_of(name).exists()
    ]
    print_table(
        ["Error in %, ours (published)", "50 bagged trees", "Forest of 100", "AdaBoost, 50 trees"],
        rows,
    )
    spheres = [[name, f"{error:.1f}", loss] for name, (error, loss) in nested_spheres().items()]
    print_table(["Nested spheres, 400 stumps", "Error in %", "Log loss"], spheres)
