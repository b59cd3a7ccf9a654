"""The manual's encoder and step, added to a copy of the program, work wherever a model goes."""

import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.features.examples import ROOT, documented_code

TRAIN_AND_SCORE = """
from workbench.cli.main import main
from workbench.data.reading.tables import read_table
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import export_model
from workbench.model.problem.setup import Setup
from workbench.model.problem.building import build_problem
from workbench.model.project.project import Project, open_project, save_project
from workbench.model.training.training import Training
from workbench.runtime.steps.ratio import Ratio

setup = Setup(
    target="y",
    roles={"price": "ignored", "area": "ignored"},
    steps=(Ratio(name="unit price", above="price", below="area"),),
)
problem = build_problem(read_table("data.csv"), setup)
run = Training(problem, design_from_record({"block": "linear"}), Cache()).run()
export_model(run, "model.pkl")
save_project(Project.of_run(run), "project.ewb")

reopened = open_project("project.ewb").run.problem
assert reopened.setup == setup
assert reopened.inputs == problem.inputs
split = problem.data.outer(0)
assert (reopened.data.for_split(split).X == problem.data.for_split(split).X).all()

assert main(["predict", "model.pkl", "new.csv", "--out", "by_export.csv"]) == 0
assert main(["predict", "project.ewb", "new.csv", "--out", "by_project.csv"]) == 0
"""


def sales(rows, seed):
    """The target is the shop's number plus the price per area."""
    draws = np.random.default_rng(seed)
    shop = draws.integers(0, 60, rows)
    price = draws.integers(1_000, 9_000, rows)
    area = draws.integers(50, 200, rows)
    return pd.DataFrame(
        {
            "shop": [f"shop {number}" for number in shop],
            "price": [f"${amount}" for amount in price],
            "area": area,
            "y": shop + price / area,
        }
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    for name in ("workbench", "resources"):
        shutil.copytree(ROOT / name, folder / name)
    for heading in ("Adding an encoder", "Adding a step"):
        for path, code in documented_code(heading).items():
            with (folder / path).open("a", encoding="utf-8") as file:
                file.write(code)
    sales(rows=3_000, seed=0).to_csv(folder / "data.csv", index=False)
    sales(rows=200, seed=1).to_csv(folder / "new.csv", index=False)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    subprocess.run([sys.executable, "-c", TRAIN_AND_SCORE], cwd=folder, env=environment, check=True)
    return folder


def test_the_model_learns_from_both_the_encoder_and_the_step(folder):
    scored = pd.read_csv(folder / "by_export.csv")
    errors = scored["prediction"] - scored["y"]
    assert errors.std() < 0.2 * scored["y"].std()


def test_a_project_scores_as_its_export_does(folder):
    by_project = pd.read_csv(folder / "by_project.csv")
    assert by_project.equals(pd.read_csv(folder / "by_export.csv"))


def test_the_export_takes_the_raw_columns_in_a_program_that_lacks_the_additions(folder):
    model = pickle.loads((folder / "model.pkl").read_bytes())
    expected = pd.read_csv(folder / "by_export.csv")["prediction"].to_numpy()
    assert sorted(model.feature_names_in_) == ["area", "price", "shop"]
    assert model.predict(pd.read_csv(folder / "new.csv")) == pytest.approx(expected)
    assert model.predict(model.read_csv(folder / "new.csv")) == pytest.approx(expected)
