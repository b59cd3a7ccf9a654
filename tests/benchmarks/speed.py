"""Training and predicting beside the peers: in turn, warm, on all cores, binning included."""

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn import ensemble
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score

from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table, timed
from tests.making import block, problem_of
from workbench import engine
from workbench.data.reading.tables import read_table
from workbench.engine.core.scope import scoped
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.problem import Setup, build_problem
from workbench.model.training.training import Training
from workbench.runtime.nodes import answer_node

TEST_ROWS = 100_000
TITLES = [
    "Data",
    "Work",
    "Peer",
    "Peer, s",
    "Ours, s",
    "Speed-up",
    "Peer's score",
    "Our score",
    "Predicting",
    "From the export",
]


def made(rows, columns=28):
    return make_classification(rows, columns, n_informative=14, random_state=0)


def _contests(task, slow_peers):
    """(work, ours, peers by name), with the same settings on both sides."""
    boosting = {"n_estimators": 100, "learning_rate": 0.1, "max_depth": 6}
    stump, columns = {"max_depth": 1}, "sqrt" if task == "Classifier" else 1 / 3
    forest = {"n_estimators": 100, "max_features": columns, "random_state": 0}
    if task == "Classifier":
        ours = engine.AdaBoostClassifier(engine.DecisionTreeClassifier(**stump), n_estimators=100)
        yield (
            "AdaBoost",
            ours,
            {"scikit-learn": ensemble.AdaBoostClassifier(n_estimators=100)} if slow_peers else {},
        )
    peer = getattr(ensemble, f"RandomForest{task}")(n_jobs=-1, **forest)
    yield (
        "Forest",
        getattr(engine, f"RandomForest{task}")(**forest),
        {"scikit-learn": peer} if slow_peers else {},
    )
    yield (
        "Gradient boosting",
        getattr(engine, f"GradientBoosting{task}")(**boosting),
        {
            "LightGBM": getattr(lightgbm, f"LGBM{task}")(num_leaves=64, verbose=-1, **boosting),
            "XGBoost": getattr(xgboost, f"XGB{task}")(**boosting),
        },
    )


def _fit_seconds(model, X, y):
    seconds, _ = timed(lambda: model.fit(X, y))
    return min(seconds, timed(lambda: model.fit(X, y), 2)[0]) if seconds < 4 else seconds


def _race(name, X, y, new, truth, slow_peers=True):
    for work, ours, peers in _contests(
        "Classifier" if y.dtype.kind == "i" else "Regressor", slow_peers
    ):
        with scoped(listener=lambda *_: None, watched=work == "AdaBoost", keeps_history=True):
            seconds = _fit_seconds(ours, X, y)
        if not peers:
            yield [name, work, "–", "–", seconds, "–", "–", ours.score(new, truth), "–", "–"]
            continue
        peer_seconds, peer = min((_fit_seconds(model, X, y), peer) for peer, model in peers.items())
        theirs = min(
            timed(lambda model=model: model.predict(new), 3)[0] for model in peers.values()
        )
        in_product, node = timed(lambda ours=ours: ours.predict(new), 3)[0], ours._to_node()
        by_scikit_learn = theirs
        if "scikit-learn" not in peers:
            kind = (
                ensemble.HistGradientBoostingClassifier
                if y.dtype.kind == "i"
                else ensemble.HistGradientBoostingRegressor
            )
            rival = kind(max_depth=6, max_leaf_nodes=64, early_stopping=False).fit(
                X[:200_000], y[:200_000]
            )
            by_scikit_learn = timed(lambda rival=rival: rival.predict(new), 3)[0]
        exported = timed(lambda node=node: answer_node(node, new), 2)[0]
        ratios = (
            f"{peer_seconds / seconds:.1f}×",
            f"{theirs / in_product:.1f}×",
            f"{by_scikit_learn / exported:.2f}×",
        )
        yield [
            name,
            work,
            peer,
            peer_seconds,
            seconds,
            ratios[0],
            peers[peer].score(new, truth),
            ours.score(new, truth),
            *ratios[1:],
        ]


def _made_race(rows, slow_peers=True):
    X, y = made(rows + TEST_ROWS)
    return _race(f"{rows:,} rows", X[:rows], y[:rows], X[rows:], y[rows:], slow_peers)


def speed():
    rows = [*_made_race(20_000), *_made_race(200_000)]
    for name, target in (("letter", "letter"), ("california_housing", "median_house_value")):
        if path_of(name).exists():
            data = build_problem(read_table(path_of(name)), Setup(target)).data
            X, test = np.nan_to_num(data.X), data.fold == 0
            rows += _race(name, X[~test], data.y[~test], X[test], data.y[test])
    print_table(TITLES, rows)


def million():
    print_table(TITLES, list(_made_race(1_000_000, slow_peers=False)))


BOOSTER = block(
    "gradient_boosting",
    n_estimators=100,
    learning_rate=0.1,
    early_stopping=False,
    subsample=1.0,
    max_features=1.0,
)
THREE = block("adaboost"), block("random_forest", n_estimators=100), BOOSTER


def vote():
    X, y = made(20_000)
    problem, cache = problem_of(pd.DataFrame(X).add_prefix("x").assign(y=y)), Cache()
    members = [
        ("ada", ensemble.AdaBoostClassifier(n_estimators=100)),
        ("forest", ensemble.RandomForestClassifier()),
        (
            "boost",
            ensemble.HistGradientBoostingClassifier(
                max_depth=6, max_leaf_nodes=64, early_stopping=False
            ),
        ),
    ]
    rows = []
    for rule, voting in (("soft", "soft"), ("majority", "hard")):
        design, peer = (
            design_from_record(block("voting", *THREE, rule=rule)),
            ensemble.VotingClassifier(members, voting=voting),
        )
        seconds, run = timed(lambda design=design: Training(problem, design, cache).run())
        peer_seconds, scores = timed(lambda peer=peer: cross_val_score(peer, X, y, cv=5, n_jobs=-1))
        rows.append([rule, peer_seconds, seconds, scores.mean(), run.result.scores["accuracy"]])
    totals = np.sum([row[1:3] for row in rows], axis=0)
    titles = ["5-fold vote at 20,000 rows", "scikit-learn, s", "Ours, s", "Its accuracy", "Ours"]
    print_table(titles, [*rows, [f"Both: {totals[0] / totals[1]:.1f}×", *totals, "", ""]])
