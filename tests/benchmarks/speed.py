"""Training and predicting beside the peers: in turn, warm, on all cores, binning included."""

import time
from functools import partial
from typing import NamedTuple

import lightgbm
import numpy as np
import xgboost
from sklearn import ensemble
from sklearn.base import BaseEstimator
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score

from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table, timed
from tests.making import block, frame_of, problem_of
from workbench import engine
from workbench.data.reading.tables import read_table
from workbench.engine.core.scope import scoped
from workbench.evaluation.fits import Cache
from workbench.model.design.design import new_block
from workbench.model.design.design_json import design_from_record
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training
from workbench.runtime.nodes import answer_node

TEST_ROWS = 100_000
VOTE_ROWS = 20_000
TURNS = 4
ENOUGH_SECONDS = 3  # work that has taken this long in all gets no more turns
BRIEF_SECONDS = 0.1
SETTLING_SECONDS = 0.1  # OpenMP's threads spin on after a call, and would slow whoever is next
NO_FIGURE = "–"
PUBLIC_TARGETS = {
    "letter": "letter",
    "telco_churn": "Churn",
    "heloc": "RiskPerformance",
    "california_housing": "median_house_value",
    "miami_housing": "SALE_PRC",
}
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

ADABOOST = block("adaboost")
FOREST = block("random_forest", n_estimators=100)
BOOSTER = block(
    "gradient_boosting",
    n_estimators=100,
    learning_rate=0.1,
    early_stopping=False,
    subsample=1.0,
    max_features=1.0,
)


class Split(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray

    @property
    def kind(self):
        """How the names of the estimators for it end."""
        return "Classifier" if self.y.dtype.kind == "i" else "Regressor"


class Contest(NamedTuple):
    """With the same settings on both sides."""

    work: str
    ours: BaseEstimator
    peers: dict[str, BaseEstimator]


def made_data(rows, columns=28):
    return make_classification(rows, columns, n_informative=14, random_state=0)


def _made_split(rows, columns=28, test_rows=TEST_ROWS):
    X, y = made_data(rows + test_rows, columns)
    name = f"{rows:,} × {columns}"
    return Split(name, X=X[:rows], y=y[:rows], X_test=X[rows:], y_test=y[rows:])


def _public_split(name, target):
    data = build_problem(read_table(path_of(name)), Setup(target=target)).data
    X = np.nan_to_num(data.X)
    is_test = data.fold == 0
    return Split(name, X=X[~is_test], y=data.y[~is_test], X_test=X[is_test], y_test=data.y[is_test])


def _contests(kind):
    if kind == "Classifier":
        stump = engine.DecisionTreeClassifier(max_depth=1)
        yield Contest(
            "AdaBoost",
            ours=engine.AdaBoostClassifier(stump, n_estimators=100),
            peers={"scikit-learn": ensemble.AdaBoostClassifier(n_estimators=100)},
        )
    max_features = "sqrt" if kind == "Classifier" else 1 / 3
    forest = {"n_estimators": 100, "max_features": max_features, "random_state": 0}
    yield Contest(
        "Forest",
        ours=getattr(engine, f"RandomForest{kind}")(**forest),
        peers={"scikit-learn": getattr(ensemble, f"RandomForest{kind}")(n_jobs=-1, **forest)},
    )
    boosting = {"n_estimators": 100, "learning_rate": 0.1, "max_depth": 6}
    yield Contest(
        "Gradient boosting",
        ours=getattr(engine, f"GradientBoosting{kind}")(**boosting),
        peers={
            "LightGBM": getattr(lightgbm, f"LGBM{kind}")(num_leaves=64, verbose=-1, **boosting),
            "XGBoost": getattr(xgboost, f"XGB{kind}")(**boosting),
        },
    )


def _scikit_learn_booster(kind):
    booster = getattr(ensemble, f"HistGradientBoosting{kind}")
    return booster(max_depth=6, max_leaf_nodes=64, early_stopping=False)


def _shortest_times(works):
    """By name. They take turns, so that a busy spell of the machine slows them all."""
    times = {name: [] for name in works}
    for _ in range(TURNS):
        for name, work in works.items():
            if sum(times[name]) < ENOUGH_SECONDS:
                time.sleep(SETTLING_SECONDS)
                seconds, _ = timed(work)
                if seconds < BRIEF_SECONDS:  # the pause has left the caches cold
                    seconds, _ = timed(work, repeats=2)
                times[name].append(seconds)
    return {name: min(seconds) for name, seconds in times.items()}


def _prediction_speed_ups(contest, split):
    """Of the engine over the fastest peer, and of the export over scikit-learn."""
    works = {name: partial(peer.predict, split.X_test) for name, peer in contest.peers.items()}
    if "scikit-learn" not in works:
        booster = _scikit_learn_booster(split.kind).fit(split.X[:200_000], split.y[:200_000])
        works["scikit-learn"] = partial(booster.predict, split.X_test)
    works["ours"] = partial(contest.ours.predict, split.X_test)
    works["export"] = partial(answer_node, contest.ours._to_node(), split.X_test)
    seconds = _shortest_times(works)
    in_product = min(seconds[name] for name in contest.peers) / seconds["ours"]
    return {
        "Predicting": f"{in_product:.1f}×",
        "From the export": f"{seconds['scikit-learn'] / seconds['export']:.2f}×",
    }


def _race(contest, split):
    """A row of the table."""
    # As in the window, AdaBoost keeps the history of its weights.
    with scoped(listener=lambda *_: None, watched=contest.work == "AdaBoost", keeps_history=True):
        models = {"ours": contest.ours, **contest.peers}
        fits = {name: partial(model.fit, split.X, split.y) for name, model in models.items()}
        peer_seconds = _shortest_times(fits)
    seconds = peer_seconds.pop("ours")
    figures = {
        "Data": split.name,
        "Work": contest.work,
        "Ours, s": seconds,
        "Our score": contest.ours.score(split.X_test, split.y_test),
    }
    if contest.peers:
        fastest = min(peer_seconds, key=peer_seconds.get)
        figures["Peer"] = fastest
        figures["Peer, s"] = peer_seconds[fastest]
        figures["Speed-up"] = f"{peer_seconds[fastest] / seconds:.1f}×"
        figures["Peer's score"] = contest.peers[fastest].score(split.X_test, split.y_test)
        figures |= _prediction_speed_ups(contest, split)
    return [figures.get(title, NO_FIGURE) for title in TITLES]


def _splits():
    yield _made_split(20_000)
    yield _made_split(200_000)
    yield _made_split(10_000, columns=200, test_rows=10_000)
    for name, target in PUBLIC_TARGETS.items():
        if path_of(name).exists():
            yield _public_split(name, target)


def speed():
    rows = [_race(contest, split) for split in _splits() for contest in _contests(split.kind)]
    print_table(TITLES, rows)


def stumps():
    """On values of several kinds, since scikit-learn sorts few distinct ones faster."""
    made = _made_split(170_000, columns=24)
    forms = {"real numbers": np.asarray, "skewed": np.exp, "whole numbers": np.round}
    rows = []
    for name, form in forms.items():
        X = form(made.X).astype(np.float32)
        split = made._replace(name=name, X=X, X_test=form(made.X_test).astype(np.float32))
        rows.append(_race(next(_contests(split.kind)), split))
    print_table(TITLES, rows)


def million():
    split = _made_split(1_000_000)
    rows = []
    for contest in _contests(split.kind):
        contest.peers.pop("scikit-learn", None)  # too slow at this size
        rows.append(_race(contest, split))
    print_table(TITLES, rows)


def vote():
    """A second rule reuses our fits, and makes scikit-learn fit again."""
    X, y = made_data(VOTE_ROWS)
    problem = problem_of(frame_of(X, y))
    cache = Cache()
    peer_members = [
        ("ada", ensemble.AdaBoostClassifier(n_estimators=100)),
        ("forest", ensemble.RandomForestClassifier()),
        ("boost", _scikit_learn_booster("Classifier")),
    ]
    rows = []
    our_total = 0
    peer_total = 0
    for rule, voting in (("soft", "soft"), ("majority", "hard")):
        design = design_from_record(block("voting", ADABOOST, FOREST, BOOSTER, rule=rule))
        seconds, run = timed(partial(_train, problem, design, cache))
        peer = ensemble.VotingClassifier(peer_members, voting=voting)
        peer_seconds, scores = timed(partial(cross_val_score, peer, X, y, cv=5, n_jobs=-1))
        accuracy = run.result.scores["accuracy"]
        rows.append([f"{rule}, equal weights", peer_seconds, seconds, scores.mean(), accuracy])
        our_total += seconds
        peer_total += peer_seconds
    rows.append([f"Both: {peer_total / our_total:.1f}×", peer_total, our_total, "", ""])

    # As the palette gives it, from an empty cache. scikit-learn has no such weights.
    new_vote = block("voting", ADABOOST, FOREST, BOOSTER, **new_block("voting").params)
    seconds, run = timed(partial(_train, problem, design_from_record(new_vote), Cache()))
    accuracy = run.result.scores["accuracy"]
    rows.append(["soft, automatic weights", NO_FIGURE, seconds, NO_FIGURE, accuracy])
    titles = ["5-fold vote at 20,000 rows", "scikit-learn, s", "Ours, s", "Its accuracy", "Ours"]
    print_table(titles, rows)


def _train(problem, design, cache):
    return Training(problem, design, cache).run()
