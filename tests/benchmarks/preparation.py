"""Text, many categories and counts: the default gradient boosting beside a peer for each."""

import tempfile
from functools import partial
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mean_poisson_deviance, roc_auc_score
from sklearn.pipeline import make_pipeline

from tests.benchmarks.large import cost_in_a_fresh_process
from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table
from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.engine.trees.walk import answer_compiled
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import named_design
from workbench.model.export.export import model_state
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training
from workbench.runtime.encoders.encoder import CellRules

REVIEW_ROWS = 100_000
REVIEW_TEXTS = ["Title", "Review Text"]
PHRASES = {"Title": (2, 2), "Review Text": (6, 11)}  # how many, and of how many words
OUR_TRAINING = """
from workbench.data.reading.tables import read_table
from workbench.engine.warm_up import warm_up
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import named_design
from workbench.model.problem.setup import Setup
from workbench.model.problem.building import build_problem
from workbench.model.training.training import Training

def train(path):
    problem = build_problem(read_table(path), Setup(target="Recommended IND"))
    return Training(problem, named_design("gradient_boosting"), Cache()).run().fits_made

warm_up()
"""
PEER_TRAINING = """
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

def train(path):
    frame = pd.read_csv(path)
    texts = frame["Title"].fillna("") + " " + frame["Review Text"].fillna("")
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression(C=10, max_iter=1000))
    cross_val_score(model, texts, frame["Recommended IND"], cv=5)
    model.fit(texts, frame["Recommended IND"])
    return 6
"""


def _split(frame):
    """Every fourth row, from the first, is a test row."""
    is_test = np.arange(len(frame)) % 4 == 0
    return frame[~is_test], frame[is_test]


def _our_answers(training, test, *, types=None, **setup):
    """From the raw test rows, as an export gives them."""
    table = read_text("training.csv", training.to_csv(index=False), ReadOptions(types=types or {}))
    problem = build_problem(table, Setup(target=training.columns[-1], **setup))
    state = model_state(Training(problem, named_design("gradient_boosting"), Cache()).run())
    X, _ = state.pipeline.transform(test, CellRules())
    return answer_compiled(state.model, X).values[:, -1]


def _text(frame, texts):
    training, test = _split(frame)

    def joined(rows):
        return rows[texts].fillna("").agg(" ".join, axis=1)

    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    peer = make_pipeline(words, LogisticRegression(C=10, max_iter=1000))
    peer.fit(joined(training), training.iloc[:, -1])
    auc = partial(roc_auc_score, test.iloc[:, -1])
    ours = auc(_our_answers(training, test))
    return ["AUC", ours, auc(peer.predict_proba(joined(test))[:, 1]), "tf-idf, logistic regression"]


def _categories(frame):
    training, test = _split(frame)
    codes = list(frame.columns[:-1])
    peer = catboost.CatBoostClassifier(cat_features=codes, verbose=0, allow_writing_files=False)
    peer.fit(training[codes], training.iloc[:, -1])
    auc = partial(roc_auc_score, test.iloc[:, -1])
    ours = auc(_our_answers(training, test, types=dict.fromkeys(codes, "category")))
    return ["AUC", ours, auc(peer.predict_proba(test[codes])[:, 1]), "CatBoost"]


def _counts(frame):
    training, test = _split(frame[frame.duration > 0].astype({"kon": "category"}))
    inputs = list(frame.columns.drop(["duration", "antskad"]))
    # Small trees, since claims are few and LightGBM does not stop early by itself.
    peer = lightgbm.LGBMRegressor(objective="poisson", num_leaves=7, verbose=-1)
    rates = training.antskad / training.duration
    peer.fit(training[inputs], rates, sample_weight=training.duration)
    deviance = partial(mean_poisson_deviance, test.antskad)
    ours = deviance(_our_answers(training, test, exposure="duration"))
    theirs = deviance(peer.predict(test[inputs]) * test.duration)
    return ["Poisson deviance", ours, theirs, "LightGBM, 7 leaves"]


COMPARISONS = {
    "sms_spam": partial(_text, texts=["v2"]),
    "clothing_reviews": partial(_text, texts=REVIEW_TEXTS),
    "amazon_employee_access": _categories,
    "motorcycle_claims": _counts,
}


def columns():
    rows = []
    for name, compare in COMPARISONS.items():
        if path_of(name).exists():
            metric, ours, theirs, peer = compare(pd.read_csv(path_of(name)))
            rows.append([name, metric, f"{ours:.4f}", f"{theirs:.4f}", peer])
    print_table(["File", "Score", "Ours", "Peer", "The peer"], rows)


def _mixed_texts(texts, count, phrases, words, draws):
    """New texts of phrases from real ones, since repeats would be quicker to encode."""
    split = [text.split() for text in texts.dropna()]
    mixed = []
    for sources in draws.integers(len(split), size=(count, phrases)):
        pieces = []
        for source in sources:
            start = draws.integers(max(1, len(split[source]) - words))
            pieces += split[source][start : start + words]
        mixed.append(" ".join(pieces))
    return mixed


def _many_reviews():
    real = pd.read_csv(path_of("clothing_reviews"))
    draws = np.random.default_rng(0)
    many = real.sample(REVIEW_ROWS, replace=True, random_state=0, ignore_index=True)
    for label, rows in many.groupby("Recommended IND").groups.items():
        for name, (phrases, words) in PHRASES.items():
            texts = real.loc[real["Recommended IND"] == label, name]
            many.loc[rows, name] = _mixed_texts(texts, len(rows), phrases, words, draws)
    many["Recommended IND"] ^= draws.binomial(1, 0.1, REVIEW_ROWS)  # or they are too easy
    return many


def reviews():
    if not path_of("clothing_reviews").exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        _many_reviews().to_csv(path, index=False)
        work = f"train({str(path)!r})"
        ours = cost_in_a_fresh_process(OUR_TRAINING, work)
        peer = cost_in_a_fresh_process(PEER_TRAINING, work)
    rows = [
        ["Seconds", ours.seconds, peer.seconds, ours.seconds / peer.seconds],
        ["Peak MB", ours.peak_mb, peer.peak_mb, ours.peak_mb / peer.peak_mb],
    ]
    print_table(["Six fits", "Ours", "tf-idf, logistic regression", "Ratio"], rows)
