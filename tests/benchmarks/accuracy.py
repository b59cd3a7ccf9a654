"""Default blocks beside their peers' defaults, and auto-build beside AutoGluon's scores."""

from dataclasses import replace
from functools import partial

import lightgbm
import numpy as np
import pandas as pd
from sklearn import datasets, ensemble

from tests.benchmarks.shared_data import SIX, path_of
from tests.benchmarks.tables import print_table, timed
from tests.making import frame_of, problem_of
from workbench.data.reading.tables import read_table
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.evaluation.metrics import score
from workbench.evaluation.results import result_of
from workbench.model.design.design_json import named_design
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.search.auto_build import auto_build
from workbench.model.training.training import Training
from workbench.runtime.answer import apply_link

# Recorded from AutoGluon 1.6.3 without neural networks and XGBoost, given 30 s on 2 cores: the
# better of its medium and best presets.
AUTOGLUON = {
    "titanic_train": 0.868,
    "telco_churn": 0.842,
    "bank_additional": 0.766,
    "house_prices_train": 0.903,
    "california_housing": 0.856,
    "winequality_white": 0.511,
}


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


def auto(budgets=(30, 10)):
    """Every fourth row is kept from the search, and scored."""
    rows = []
    for name, whole in public_problems():
        metric = whole.leading_metric(None)
        is_test = whole.rows % 4 == 0
        setup = replace(whole.setup, excluded=tuple(whole.rows[is_test].tolist()))
        problem = build_problem(whole.table, setup)
        row = [name, AUTOGLUON[name]]
        for budget in budgets:
            seconds, run = timed(partial(auto_build, problem, budget, Cache()))
            answer = answer_compiled(run.model, whole.data.X[is_test])
            scores = score(answer, whole.data.y[is_test], whole.positive)
            row += [scores[metric], seconds]
        rows.append(row)
    titles = ["File", "AutoGluon, 30 s"]
    for budget in budgets:
        titles += [f"Ours, {budget} s", "Seconds taken"]
    _print_with_mean(titles, rows)
