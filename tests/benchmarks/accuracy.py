"""Default blocks beside their peers' defaults."""

import lightgbm
import numpy as np
import pandas as pd
from sklearn import datasets, ensemble

from tests.benchmarks.shared_data import SIX, path_of
from tests.benchmarks.tables import print_table
from tests.making import frame_of, problem_of
from workbench.data.reading.tables import read_table
from workbench.evaluation.fits import Cache
from workbench.evaluation.results import result_of
from workbench.model.design.design_json import named_design
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training
from workbench.runtime.answer import apply_link


def public_problems():
    for name, (target, task, ignored) in SIX.items():
        if path_of(name).exists():
            setup = Setup(target=target, task=task, roles=dict.fromkeys(ignored, "ignored"))
            yield name, build_problem(read_table(path_of(name)), setup)


def other_problems():
    made = {
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "digits": datasets.load_digits(return_X_y=True),
        "diabetes": datasets.load_diabetes(return_X_y=True),
        "Friedman 1": datasets.make_friedman1(3000, noise=1, random_state=0),
        "noisy clusters": datasets.make_classification(
            3000, 20, n_informative=8, flip_y=0.2, random_state=0
        ),
    }
    for name, (X, y) in made.items():
        yield name, problem_of(frame_of(X, y))


def _peers(problem):
    """By the id of our block."""
    kind = "Classifier" if problem.data.n_classes else "Regressor"
    return {
        "gradient_boosting": getattr(lightgbm, f"LGBM{kind}")(verbose=-1),
        "random_forest": getattr(ensemble, f"RandomForest{kind}")(n_jobs=-1, random_state=0),
        "adaboost": getattr(ensemble, f"AdaBoost{kind}")(random_state=0),
    }


def _peer_scores(peer, problem):
    """On our folds, with categories as dummies."""
    data = problem.data
    X = pd.get_dummies(pd.DataFrame(data.X), columns=data.categorical, dtype=float).to_numpy()
    if "AdaBoost" in type(peer).__name__:  # which takes no gaps
        X = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
    answers = []
    for fold in data.scored_folds:
        is_test = data.fold == fold
        peer.fit(X[~is_test], data.y[~is_test])
        if data.n_classes:
            answers.append(apply_link("probability", peer.predict_proba(X[is_test])))
        else:
            answers.append(apply_link("number", peer.predict(X[is_test])[:, None]))
    return result_of(answers, data, data.scored_folds, problem.positive).scores


def _print_with_mean(titles, rows):
    if rows:
        means = np.mean([row[1:] for row in rows], axis=0)
        print_table(titles, [*rows, ["Mean", *means]])


def _beside_peers(title, problems):
    rows = []
    for name, problem in problems:
        metric = problem.leading_metric(None)
        row = [name]
        for block_id, peer in _peers(problem).items():
            run = Training(problem, named_design(block_id), Cache()).run()
            row += [run.result.scores[metric], _peer_scores(peer, problem)[metric]]
        rows.append(row)
    pairs = ["Gradient boosting", "LightGBM", "Forest", "scikit-learn", "AdaBoost", "scikit-learn"]
    _print_with_mean([title, *pairs], rows)


def defaults():
    _beside_peers("Public files", public_problems())
    _beside_peers("Other data", other_problems())
