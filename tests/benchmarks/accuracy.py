"""Default blocks beside their peers' defaults, and auto-build beside AutoGluon's recorded scores."""

import time
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble

from tests.benchmarks.shared_data import SIX, path_of
from tests.benchmarks.tables import print_table
from workbench.data.reading.tables import read_table, read_text
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.evaluation.metrics import score
from workbench.evaluation.results import result_of
from workbench.model.design.design_json import named_design
from workbench.model.problem.problem import Setup, build_problem
from workbench.model.search.auto_build import auto_build
from workbench.model.training.training import Training
from workbench.runtime.answer import apply_link

# AutoGluon 1.6.3 without neural networks and XGBoost, 30 s on 2 cores, the better of its medium and best presets.
AUTOGLUON = dict(zip(SIX, (0.868, 0.842, 0.766, 0.903, 0.856, 0.511), strict=True))


def public_problems():
    for name, (target, task, ignored) in SIX.items():
        if path_of(name).exists():
            yield (
                name,
                build_problem(
                    read_table(path_of(name)),
                    Setup(target, task, dict.fromkeys(ignored, "ignored")),
                ),
            )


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
        yield (
            name,
            build_problem(
                read_text(name, pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(index=False)),
                Setup("y"),
            ),
        )


def _peer_score(peer, problem, metric):
    data, answers = problem.data, []
    X = pd.get_dummies(pd.DataFrame(data.X), columns=data.categorical, dtype=float).to_numpy()
    if "AdaBoost" in type(peer).__name__:
        X = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
    for fold in data.scored_folds:
        model, test = (
            peer.fit(X[data.fold != fold], data.y[data.fold != fold]),
            X[data.fold == fold],
        )
        answers.append(
            apply_link("probability", model.predict_proba(test))
            if data.n_classes
            else apply_link("number", model.predict(test)[:, None])
        )
    return result_of(answers, data, data.scored_folds, problem.positive).scores[metric]


def defaults():
    import lightgbm

    for title, problems in (("Public files", public_problems()), ("Other data", other_problems())):
        rows = []
        for name, problem in problems:
            task, metric = (
                "Classifier" if problem.data.n_classes else "Regressor",
                problem.leading_metric(None),
            )
            peers = {
                "gradient_boosting": getattr(lightgbm, f"LGBM{task}")(verbose=-1),
                "random_forest": getattr(ensemble, f"RandomForest{task}")(
                    n_jobs=-1, random_state=0
                ),
                "adaboost": getattr(ensemble, f"AdaBoost{task}")(random_state=0),
            }
            rows.append([name])
            for block, peer in peers.items():
                rows[-1] += [
                    Training(problem, named_design(block), Cache()).run().result.scores[metric],
                    _peer_score(peer, problem, metric),
                ]
        if rows:
            titles = [
                title,
                "Gradient boosting",
                "LightGBM",
                "Forest",
                "scikit-learn",
                "AdaBoost",
                "scikit-learn",
            ]
            print_table(titles, [*rows, ["Mean", *np.mean([row[1:] for row in rows], axis=0)]])


def auto(budgets=(30, 10)):
    rows = []
    for name, whole in public_problems():
        test, metric = whole.rows % 4 == 0, whole.leading_metric(None)
        problem = build_problem(
            whole.table, replace(whole.setup, excluded=tuple(whole.rows[test].tolist()))
        )
        rows.append([name, AUTOGLUON[name]])
        for budget in budgets:
            started = time.perf_counter()
            run = auto_build(problem, budget, Cache())
            seconds = time.perf_counter() - started
            rows[-1] += [
                score(
                    answer_compiled(run.model, whole.data.X[test]),
                    whole.data.y[test],
                    whole.positive,
                )[metric],
                seconds,
            ]
    if rows:
        titles = [
            "File",
            "AutoGluon, 30 s",
            *(title for budget in budgets for title in (f"Ours, {budget} s", "Seconds taken")),
        ]
        print_table(titles, [*rows, ["Mean", *np.mean([row[1:] for row in rows], axis=0)]])
