"""Generated tables that each open ready to train and show one idea."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.reading.tables import read_text
from workbench.model.design.design import Block, Design
from workbench.model.design.design_json import named_design
from workbench.model.problem.problem import Setup
from workbench.model.project.document import Document

SEED = 7


def _moons(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 400
    is_lower = draws.random(n_rows) < 0.5
    angle = draws.uniform(0, np.pi, n_rows)
    across = np.where(is_lower, 1 - np.cos(angle), np.cos(angle))
    up = np.where(is_lower, 0.5 - np.sin(angle), np.sin(angle))
    mislabelled = draws.choice(n_rows, size=8, replace=False)
    is_lower[mislabelled] = ~is_lower[mislabelled]
    across += draws.normal(0, 0.12, n_rows)
    up += draws.normal(0, 0.12, n_rows)
    moon = np.where(is_lower, "lower", "upper")
    return pd.DataFrame({"across": across, "up": up, "moon": moon}).round(3)


def _churn(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 3_000
    contract = draws.choice(["Monthly", "One year", "Two years"], n_rows, p=[0.55, 0.25, 0.2])
    internet = draws.choice(["Fibre", "DSL", "None"], n_rows, p=[0.45, 0.35, 0.2])
    months = draws.integers(1, 73, n_rows)
    calls = draws.poisson(1.2, n_rows)
    tariff = np.select([internet == "Fibre", internet == "DSL"], [70, 50], default=25)
    bill = tariff + draws.gamma(3, 5, n_rows)
    log_odds = (
        -2.2
        + np.where(contract == "Monthly", 1.5, 0)
        + np.where(months < 8, 1.4, 0)
        - 0.025 * months
        + 0.015 * bill
        + np.where(calls > 2, 1.3, 0)
    )
    ids = [f"C-{number:05d}" for number in draws.permutation(n_rows)]
    payment = draws.choice(["Card", "Transfer", "Cheque", ""], n_rows, p=[0.45, 0.3, 0.2, 0.05])
    lacks_bill = draws.random(n_rows) < 0.04
    lacks_age = draws.random(n_rows) < 0.12
    age = draws.integers(18, 85, n_rows)
    has_left = draws.random(n_rows) < 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame(
        {
            "Customer ID": ids,
            "Contract": contract,
            "Internet": internet,
            "Payment": payment,
            "Months as customer": months,
            "Monthly bill": np.where(lacks_bill, np.nan, bill.round(2)),
            "Support calls": calls,
            "Age": np.where(lacks_age, np.nan, age),
            "Churn": np.where(has_left, "Yes", "No"),
        }
    )


def _rents(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 600
    area = draws.uniform(25, 140, n_rows)
    distance = draws.uniform(0.5, 20, n_rows)
    rent_per_area = 6 + 14 * np.exp(-distance / 4)
    rent = 250 + area * rent_per_area + draws.normal(0, 50, n_rows)
    plot = draws.lognormal(5, 1.6, n_rows)  # a few huge plots throw a straight line far off
    rent += 90 * np.log(plot)
    columns = {"Area": area, "Km to centre": distance, "Plot": plot, "Rent": rent}
    return pd.DataFrame(columns).round(1)


def _valley(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 500
    degrees = draws.uniform(-5, 38, n_rows)
    heating = 2.4 * np.maximum(17 - degrees, 0)
    cooling = 1.6 * np.maximum(degrees - 17, 0)
    energy = 20 + heating + cooling + draws.normal(0, 2, n_rows)
    return pd.DataFrame({"Temperature": degrees, "Energy used": energy}).round(1)


def _vote_of(*kinds: str) -> Design:
    return Design(Block("voting", members=tuple(Block(kind) for kind in kinds)))


class SampleTable(NamedTuple):
    title: str
    idea: str
    make: Callable[[np.random.Generator], pd.DataFrame]  # with the target as the last column
    design: Callable[[], Design]  # made anew each time, so that its blocks have new uids

    def document(self) -> Document:
        frame = self.make(np.random.default_rng(SEED))
        table = read_text(self.title, frame.to_csv(index=False))
        return Document(table=table, setup=Setup(target=frame.columns[-1]), design=self.design())


SAMPLES = {
    "moons": SampleTable(
        title="Two moons",
        idea=(
            "AdaBoost piles weight on eight wrong labels. "
            "Train, then play the rounds under Sample weights."
        ),
        make=_moons,
        design=lambda: Design(Block("adaboost", params={"learning_rate": 0.5})),
    ),
    "churn": SampleTable(
        title="Customer churn",
        idea="Gaps and categories need no cleaning. Train, then move the threshold under Combine.",
        make=_churn,
        design=lambda: _vote_of("linear", "adaboost", "random_forest"),
    ),
    "rents": SampleTable(
        title="Rents",
        idea=(
            "One wild member spoils the mean but not the median. "
            "Train, then compare them under Combine."
        ),
        make=_rents,
        design=lambda: _vote_of("linear", "extra_trees", "gradient_boosting"),
    ),
    "valley": SampleTable(
        title="Heating and cooling",
        idea=(
            "Two straight lines divide a curve. "
            "Train, then see which expert rules where under Combine."
        ),
        make=_valley,
        design=lambda: named_design("two_experts"),
    ),
}
