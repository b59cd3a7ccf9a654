"""Generated tables that each open ready to train and show one idea."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.data.reading.tables import read_text
from workbench.model.design.design_json import design_from_record, templates
from workbench.model.problem.problem import Setup
from workbench.model.project.document import Document


def _moons(draws: np.random.Generator) -> pd.DataFrame:
    lower, angle = draws.random(400) < 0.5, draws.uniform(0, np.pi, 400)
    across, up = (
        np.where(lower, 1 - np.cos(angle), np.cos(angle)),
        np.where(lower, 0.5 - np.sin(angle), np.sin(angle)),
    )
    lower[draws.choice(400, 8, replace=False)] ^= True
    noise = draws.normal(0, 0.12, (2, 400))
    return pd.DataFrame(
        {
            "across": across + noise[0],
            "up": up + noise[1],
            "moon": np.where(lower, "lower", "upper"),
        }
    ).round(3)


def _churn(draws: np.random.Generator) -> pd.DataFrame:
    n = 3_000
    contract = draws.choice(["Monthly", "One year", "Two years"], n, p=[0.55, 0.25, 0.2])
    internet = draws.choice(["Fibre", "DSL", "None"], n, p=[0.45, 0.35, 0.2])
    months, calls = draws.integers(1, 73, n), draws.poisson(1.2, n)
    bill = 25 + 45 * (internet == "Fibre") + 25 * (internet == "DSL") + draws.gamma(3, 5, n)
    risk = (
        -2.2
        + 1.5 * (contract == "Monthly")
        + 1.4 * (months < 8)
        - 0.025 * months
        + 0.015 * bill
        + 1.3 * (calls > 2)
    )
    return pd.DataFrame(
        {
            "Customer ID": [f"C-{number:05d}" for number in draws.permutation(n)],
            "Contract": contract,
            "Internet": internet,
            "Payment": draws.choice(
                ["Card", "Transfer", "Cheque", ""], n, p=[0.45, 0.3, 0.2, 0.05]
            ),
            "Months as customer": months,
            "Monthly bill": np.where(draws.random(n) < 0.04, np.nan, bill.round(2)),
            "Support calls": calls,
            "Age": np.where(draws.random(n) < 0.12, np.nan, draws.integers(18, 85, n)),
            "Churn": np.where(draws.random(n) < 1 / (1 + np.exp(-risk)), "Yes", "No"),
        }
    )


def _rents(draws: np.random.Generator) -> pd.DataFrame:
    n = 600
    area, distance = draws.uniform(25, 140, n), draws.uniform(0.5, 20, n)
    rent = 250 + area * (6 + 14 * np.exp(-distance / 4)) + draws.normal(0, 50, n)
    plot = draws.lognormal(5, 1.6, n)  # a few huge plots throw a straight line far off
    rent += 90 * np.log(plot)
    return pd.DataFrame({"Area": area, "Km to centre": distance, "Plot": plot, "Rent": rent}).round(
        1
    )


def _valley(draws: np.random.Generator) -> pd.DataFrame:
    degrees = draws.uniform(-5, 38, 500)
    energy = (
        20
        + np.where(degrees < 17, 2.4 * (17 - degrees), 1.6 * (degrees - 17))
        + draws.normal(0, 2, 500)
    )
    return pd.DataFrame({"Temperature": degrees, "Energy used": energy}).round(1)


class SampleTable(NamedTuple):
    title: str
    idea: str
    make: Callable[[np.random.Generator], pd.DataFrame]
    design: Callable[[], dict[str, Any]]

    def document(self) -> Document:
        frame = self.make(np.random.default_rng(7))
        table = read_text(self.title, frame.to_csv(index=False))
        return Document(table, Setup(frame.columns[-1]), design_from_record(self.design()))


SAMPLES = {
    "moons": SampleTable(
        "Two moons",
        "AdaBoost piles weight on eight wrong labels. Train, then play the rounds under Sample weights.",
        _moons,
        lambda: {"block": "adaboost", "params": {"learning_rate": 0.5}},
    ),
    "churn": SampleTable(
        "Customer churn",
        "Gaps and categories need no cleaning. Train, then move the threshold under Combine.",
        _churn,
        lambda: {
            "block": "voting",
            "members": [{"block": "linear"}, {"block": "adaboost"}, {"block": "random_forest"}],
        },
    ),
    "rents": SampleTable(
        "Rents",
        "One wild member spoils the mean but not the median. Train, then compare them under Combine.",
        _rents,
        lambda: {
            "block": "voting",
            "members": [
                {"block": "linear"},
                {"block": "extra_trees"},
                {"block": "gradient_boosting"},
            ],
        },
    ),
    "valley": SampleTable(
        "Heating and cooling",
        "Two straight lines divide a curve. Train, then see which expert rules where under Combine.",
        _valley,
        lambda: templates()["two_experts"].design,
    ),
}
