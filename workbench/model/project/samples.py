"""Generated tables that each open ready to train and show one idea."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.reading.tables import read_text
from workbench.model.design.design import Block, Design
from workbench.model.design.design_json import named_design
from workbench.model.problem.setup import Setup
from workbench.model.project.document import Document
from workbench.model.project.sample_cards import CARDS, SampleCard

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


def _loans(draws: np.random.Generator) -> pd.DataFrame:
    """Many mild causes, which a straight line adds up, and a sharp one, which a tree finds."""
    n_rows = 1_500
    income, debt, credit, savings, rate = draws.normal(size=(5, n_rows))
    age = draws.integers(20, 70, n_rows)
    mild_risk = 0.6 * (debt + rate - income - credit - savings)
    risk_of_age = np.where((age < 30) | (age > 58), 1, -0.8)
    defaults = mild_risk + risk_of_age + draws.normal(0, 0.3, n_rows) > 0
    columns = {
        "Age": age,
        "Income": (52_000 * np.exp(0.25 * income)).round(-2),
        "Debt": (18_000 * np.exp(0.25 * debt)).round(-2),
        "Savings": (9_000 * np.exp(0.25 * savings)).round(-2),
        "Credit score": (650 + 50 * credit).round(),
        "Interest rate": (7 + 1.2 * rate).round(1),
        "Loan": np.where(defaults, "defaulted", "repaid"),
    }
    return pd.DataFrame(columns)


def _river(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 300
    hours = draws.uniform(0, 72, n_rows)
    level = np.interp(hours, xp=[0, 24, 48, 72], fp=[120, 380, 370, 130])
    level += draws.normal(0, 10, n_rows)
    return pd.DataFrame({"Hours after the storm": hours, "River level": level}).round(1)


def _orchard(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 500
    sun = draws.uniform(2, 12, n_rows)
    water = draws.uniform(10, 60, n_rows)
    distance_from_ideal = np.hypot((sun - 7) / 5, (water - 35) / 25)
    thrives = distance_from_ideal + draws.normal(0, 0.16, n_rows) < 0.78
    plant = np.where(thrives, "thrives", "wilts")
    return pd.DataFrame({"Hours of sun": sun, "Litres of water": water, "Plant": plant}).round(2)


def _takings(draws: np.random.Generator) -> pd.DataFrame:
    n_rows = 200
    day = np.sort(draws.choice(np.arange(1, 366), n_rows, replace=False))
    takings = 900 - 300 * np.cos(2 * np.pi * day / 365) + draws.normal(0, 140, n_rows)
    return pd.DataFrame({"Day of the year": day, "Takings": takings}).round()


def _vote_of(*kinds: str) -> Design:
    return Design(Block("voting", members=tuple(Block(kind) for kind in kinds)))


def _vote_of_unlike_models() -> Design:
    tree = Block("tree", params={"max_depth": 5})
    neighbours = Block("knn", params={"n_neighbors": 3})
    return Design(Block("voting", members=(Block("linear"), tree, neighbours)))


def _three_straight_experts() -> Design:
    lines = tuple(Block("linear") for _ in range(3))
    return Design(Block("experts", params={"specialise": True}, members=lines))


def _bagged_trees() -> Design:
    return Design(Block("bagging", params={"n_estimators": 50}, members=(Block("tree"),)))


def _unchecked_boosting() -> Design:
    params = {
        "n_estimators": 150,
        "learning_rate": 0.3,
        "max_depth": 3,
        "min_samples_leaf": 2,
        "early_stopping": False,
    }
    return Design(Block("gradient_boosting", params=params))


class SampleTable(NamedTuple):
    card: SampleCard
    make: Callable[[np.random.Generator], pd.DataFrame]  # with the target as the last column
    design: Callable[[], Design]  # made anew each time, so that its blocks have new uids

    def document(self) -> Document:
        frame = self.make(np.random.default_rng(SEED))
        table = read_text(self.card.title, frame.to_csv(index=False))
        return Document(table=table, setup=Setup(target=frame.columns[-1]), design=self.design())


SAMPLES = {
    "moons": SampleTable(
        card=CARDS["moons"],
        make=_moons,
        design=lambda: Design(Block("adaboost", params={"learning_rate": 0.5})),
    ),
    "churn": SampleTable(
        card=CARDS["churn"],
        make=_churn,
        design=lambda: _vote_of("linear", "adaboost", "random_forest"),
    ),
    "rents": SampleTable(
        card=CARDS["rents"],
        make=_rents,
        design=lambda: _vote_of("linear", "extra_trees", "gradient_boosting"),
    ),
    "valley": SampleTable(
        card=CARDS["valley"], make=_valley, design=lambda: named_design("two_experts")
    ),
    "loans": SampleTable(card=CARDS["loans"], make=_loans, design=_vote_of_unlike_models),
    "river": SampleTable(card=CARDS["river"], make=_river, design=_three_straight_experts),
    "orchard": SampleTable(card=CARDS["orchard"], make=_orchard, design=_bagged_trees),
    "takings": SampleTable(card=CARDS["takings"], make=_takings, design=_unchecked_boosting),
}
