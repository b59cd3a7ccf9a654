"""Auto-build beside AutoGluon's recorded scores, on rows that neither has seen."""

import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error

from tests.benchmarks.shared_data import path_of
from tests.benchmarks.tables import print_table
from workbench.data.reading.tables import read_table
from workbench.evaluation.fits import Cache
from workbench.model.export.export import export_model
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.search.auto_build import auto_build

# Recorded from AutoGluon 1.6.3 on 2 cores: the better of its runs of 60 s and, where made, 300 s.
WITHOUT_TEXT = {
    "concrete_compressive_strength": 4.057,
    "miami_housing": 75_913,
    "telecom_churn": 0.06595,
    "amazon_employee_access": 0.1443,
    "heloc": 0.2048,
    "bank_customer_churn": 0.1203,
    "students_dropout": 0.5615,
    "cardekho_used_cars": 168_304,
    "website_phishing": 0.2035,
    "marketing_campaign": 0.08176,
}
WITH_TEXT = {"sms_spam": 0.002794, "clothing_reviews": None}  # it gave no model for the reviews
FOR_FIVE_MINUTES = ("miami_housing", "amazon_employee_access", "cardekho_used_cars")


class Outcome(NamedTuple):
    title: str  # of the loss
    loss: float
    reported: float  # what the search said that it would be
    seconds: float
    megabytes: float


def _losses(run, model, test):
    """The loss's title, its value on the test rows, and the run's own figure."""
    truth = test.iloc[:, -1]
    scores = run.result.scores
    if not run.problem.data.n_classes:
        return "RMSE", root_mean_squared_error(truth, model.predict(test)), scores["rmse"]
    chances = model.predict_proba(test)
    positions = pd.Index(model.classes_).get_indexer(truth)
    if run.problem.data.n_classes == 2:
        return "1 − AUC", 1 - roc_auc_score(positions, chances[:, 1]), 1 - scores["auc"]
    return "Log loss", log_loss(positions, chances), scores["log_loss"]


def _outcome(name, budget):
    """Every fourth row, from the first, is a test row. The export answers them."""
    cells = pd.read_csv(path_of(name), dtype=str, keep_default_na=False)
    is_test = np.arange(len(cells)) % 4 == 0
    with tempfile.TemporaryDirectory() as folder:
        training_file = Path(folder, "training.csv")
        export_file = Path(folder, "model.pkl")
        cells[~is_test].to_csv(training_file, index=False)
        started = time.monotonic()
        table = read_table(training_file)
        problem = build_problem(table, Setup(target=table.columns[-1].name))
        run = auto_build(problem, budget, Cache(), started=started)
        seconds = time.monotonic() - started
        export_model(run, export_file)
        model = pd.read_pickle(export_file)
        megabytes = export_file.stat().st_size / 1e6
    test = pd.read_csv(path_of(name))[is_test]
    return Outcome(*_losses(run, model, test), seconds=seconds, megabytes=megabytes)


def _shown(loss):
    return f"{loss:,.0f}" if loss > 1000 else f"{loss:.4g}"


def _compare(recorded, budget):
    rows = []
    ratios = []
    for name, peer in recorded.items():
        if not path_of(name).exists():
            continue
        outcome = _outcome(name, budget)
        beside_peer = ["–", "–"]
        if peer is not None:
            ratios.append(outcome.loss / peer)
            beside_peer = [_shown(peer), ratios[-1]]
        ours = [_shown(outcome.loss), _shown(outcome.reported)]
        rows.append([name, outcome.title, *ours, *beside_peer, outcome.seconds, outcome.megabytes])
    titles = ["File", "Loss", "Ours", "As reported", "AutoGluon", "Ratio", "Seconds", "Export, MB"]
    print_table(titles, rows)
    if ratios:
        print(f"Geometric mean of the ratios: {np.exp(np.log(ratios).mean()):.3f}\n")


def auto():
    _compare(WITHOUT_TEXT, budget=30)
    _compare(WITH_TEXT, budget=30)


def auto_longer():
    _compare({name: WITHOUT_TEXT[name] for name in FOR_FIVE_MINUTES}, budget=300)
