"""How large projects are, and how long suspect labels take on a large table."""

import pickle
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.model_selection import KFold, cross_val_predict

from tests.benchmarks.tables import print_table, timed
from tests.making import block, frame_of, train
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.dataset import Dataset
from workbench.evaluation.suspects import find_suspects
from workbench.model.project.project import Project, open_project, save_project
from workbench.runtime.encoders.encoder import Feature

MB = 1e6
PEER_ROWS = 100_000


def classes_table(rows, columns, n_classes, **settings):
    informative = max(8, min(columns // 2, 14))
    return make_classification(
        rows,
        columns,
        n_informative=informative,
        n_redundant=0,
        n_classes=n_classes,
        random_state=0,
        **settings,
    )


def project_figures(frame, design):
    """Beside a pickle of the same run, which packs nothing."""
    run = train(frame, design)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "p.ewb")
        pickled = Path(folder, "run.pkl")
        pickling, _ = timed(lambda: pickled.write_bytes(pickle.dumps(run, protocol=5)))
        saving, _ = timed(partial(save_project, Project.of_run(run), path), repeats=2)
        opening, opened = timed(partial(open_project, path), repeats=2)
        sizes = [path.stat().st_size / MB, pickled.stat().st_size / MB]
    before, after = (
        answer_compiled(each.model, each.problem.data.X[:5_000]) for each in (run, opened.run)
    )
    assert np.array_equal(before.values, after.values)
    return [frame.memory_usage().sum() / MB, *sizes, saving, pickling, opening]


def projects():
    X, y = classes_table(20_000, 20, 150, n_clusters_per_class=1, class_sep=2)
    many_classes = frame_of(X, [f"c{label}" for label in y])
    two_classes = frame_of(*classes_table(200_000, 28, 2))
    rows = [
        ["AdaBoost, 20,000 × 20, 150 classes", *project_figures(many_classes, block("adaboost"))],
        ["Forest, 200,000 × 28, 2 classes", *project_figures(two_classes, block("random_forest"))],
    ]
    sizes = ["Table, MB", "Project, MB", "The run pickled, MB"]
    print_table(["Run", *sizes, "Saving, s", "Pickling, s", "Opening, s"], rows)


def with_wrong_labels(rows, columns, n_classes):
    """A dataset, and the 5% of its rows whose labels were changed."""
    draws = np.random.default_rng(0)
    wrong = draws.choice(rows, rows // 20, replace=False)
    if n_classes:
        X, y = classes_table(rows, columns, n_classes, flip_y=0, class_sep=2)
        y[wrong] = (y[wrong] + draws.integers(1, n_classes, len(wrong))) % n_classes
    else:
        X, y = make_friedman1(rows, columns, noise=1, random_state=0)
        y[wrong] = draws.permutation(y[wrong])
    data = Dataset(
        X=X,
        y=y,
        n_classes=n_classes,
        features=tuple(Feature(name=f"x{column}") for column in range(columns)),
        fold=np.zeros(rows, dtype=np.int32),
        scored_folds=(0,),
    )
    return data, wrong


def share_found(suspicion, wrong):
    return np.isin(np.argsort(-suspicion)[: len(wrong)], wrong).mean()


def peers_suspicion(data):
    """By scikit-learn's extra trees, out of fold, on the first rows only."""
    X = data.X[:PEER_ROWS]
    y = data.y[:PEER_ROWS]
    settings = {"n_estimators": 20, "min_samples_leaf": 50, "n_jobs": -1, "random_state": 0}
    if not data.n_classes:
        return np.abs(cross_val_predict(ExtraTreesRegressor(**settings), X, y, cv=KFold(3)) - y)
    forest = ExtraTreesClassifier(**settings)
    probabilities = cross_val_predict(forest, X, y, cv=3, method="predict_proba")
    return 1 - probabilities[np.arange(len(y)), y]


def suspects_figures(rows, columns, n_classes):
    data, wrong = with_wrong_labels(rows, columns, n_classes)
    judge = partial(find_suspects, data, np.arange(rows), np.ones(rows))
    seconds, found = timed(judge)
    tracemalloc.start()
    judge()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    peers_seconds, suspicion = timed(partial(peers_suspicion, data))
    return [
        f"{rows:,} × {columns}, {f'{n_classes} classes' if n_classes else 'a number'}",
        seconds,
        share_found(found.suspicion, wrong),
        peak / data.X.nbytes,
        peers_seconds,
        share_found(suspicion, wrong[wrong < PEER_ROWS]),
    ]


def suspects():
    shapes = [(28, 2), (10, 0), (20, 26), (100, 2)]
    rows = [suspects_figures(1_000_000, columns, n_classes) for columns, n_classes in shapes]
    peer = [f"scikit-learn on {PEER_ROWS:,} rows, s", "It found"]
    print_table(["Table", "Seconds", "Found", "Peak memory, of the table's", *peer], rows)
