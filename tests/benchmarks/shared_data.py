"""The public files that some tests and benchmarks use. They are not part of the project."""

import os
from pathlib import Path

BESIDE_THE_PROJECT = Path(__file__).resolve().parents[3] / "shared" / "data"
FOLDER = Path(os.environ.get("WORKBENCH_DATA") or BESIDE_THE_PROJECT)

# name: (target, task, ignored columns)
SIX = {
    "titanic_train": ("Survived", "classification", ("PassengerId", "Name", "Ticket", "Cabin")),
    "telco_churn": ("Churn", "classification", ("customerID",)),
    "bank_additional": ("y", "classification", ("duration",)),
    "house_prices_train": ("SalePrice", "regression", ("Id",)),
    "california_housing": ("median_house_value", "regression", ()),
    "winequality_white": ("quality", "regression", ()),
}


def path_of(name):
    return FOLDER / f"{name}.csv"
