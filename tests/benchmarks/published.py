"""Published test errors, reproduced."""

import pandas as pd
from sklearn.datasets import make_hastie_10_2
from sklearn.metrics import log_loss
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table
from workbench import engine

# Test error in % of 50 bagged trees, a forest of 100, and AdaBoost of 50 trees
# (Breiman, 1996 and 2001).
BREIMAN = {"sonar": (None, 15.9, 15.6), "ionosphere": (7.9, 7.1, 6.4), "glass": (23.6, 20.6, 22.0)}


def errors_on(path):
    """Our test errors in %, in the order of BREIMAN."""
    frame = pd.read_csv(path, header=None)
    X = frame.iloc[:, :-1].to_numpy()
    y = frame.iloc[:, -1].to_numpy()
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)
    weak = engine.DecisionTreeClassifier(max_depth=6, min_samples_leaf=3)
    models = (
        engine.BaggingClassifier(random_state=0),
        engine.RandomForestClassifier(random_state=0),
        engine.AdaBoostClassifier(weak, n_estimators=50, random_state=0),
    )
    accuracies = [cross_val_score(model, X, y, cv=folds).mean() for model in models]
    return [100 * (1 - accuracy) for accuracy in accuracies]


def nested_spheres():
    """The test error in % and the log loss, by algorithm."""
    X, y = make_hastie_10_2(12_000, random_state=1)
    train = slice(None, 2000)
    test = slice(2000, None)
    results = {}
    for algorithm in ("real", "discrete"):
        model = engine.AdaBoostClassifier(n_estimators=400, algorithm=algorithm)
        model.fit(X[train], y[train])
        error = 100 * (1 - model.score(X[test], y[test]))
        results[algorithm] = (error, log_loss(y[test], model.predict_proba(X[test])))
    return results


def published():
    rows = []
    for name, figures in BREIMAN.items():
        if path_of(name).exists():
            pairs = zip(errors_on(path_of(name)), figures, strict=True)
            cells = [f"{ours:.1f} ({theirs or '–'})" for ours, theirs in pairs]
            rows.append([name, *cells])
    models = ["50 bagged trees", "Forest of 100", "AdaBoost, 50 trees"]
    print_table(["Error in %, ours (published)", *models], rows)
    spheres = [[name, f"{error:.1f}", loss] for name, (error, loss) in nested_spheres().items()]
    print_table(["Nested spheres, 400 stumps", "Error in %", "Log loss"], spheres)
