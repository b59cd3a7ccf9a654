"""The additions of docs/extending.md that no package's own tests make."""

import json
import pickle
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tests.docs.pages import ROOT, examples_in, text_of
from tests.features.examples import documented_code
from tests.making import block, mixed_frame

PAGE = "docs/extending.md"


def copy_with_examples(folder, headings):
    """A copy of the program, with the code under those headings of docs/extending.md added."""
    for name in ("workbench", "resources"):
        shutil.copytree(ROOT / name, folder / name)
    for heading in headings:
        for name, code in documented_code(heading).items():
            with (folder / name).open("a", encoding="utf-8") as file:
                file.write(code)


def test_a_learner_a_rule_and_a_metric_can_be_added_as_described(tmp_path):
    copy_with_examples(tmp_path, ["Adding a learner", "Adding a voting rule", "Adding a metric"])
    mixed_frame(80, classes=0).to_csv(tmp_path / "data.csv", index=False)
    design = block("voting", block("lasso"), block("linear"), rule="midrange")
    (tmp_path / "design.json").write_text(json.dumps(design))
    train = "train data.csv --target y --design design.json --export m.pkl --json"
    command = [sys.executable, "-m", "workbench", *train.split()]
    printed = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert printed["members"][0]["name"] == "Lasso"
    assert printed["scores"]["r2"] > 0.6
    assert 0 < printed["scores"]["median_error"] < printed["baseline"]["median_error"]


CLIPPED_LINEAR = """
from workbench.runtime.nodes.clipped import ClippedNode

class LinearRegressor(LinearRegressor):
    def _fit_prepared(self, sample):
        return ClippedNode(low=100.0, high=110.0, member=super()._fit_prepared(sample))
"""
TRAIN_AND_PREDICT = """
from workbench.cli.main import main

train = "train data.csv --target y --design design.json --export m.pkl --project p.ewb"
assert main(train.split()) == 0
assert main("predict m.pkl data.csv --out by_export.csv".split()) == 0
assert main("predict p.ewb data.csv --out by_project.csv".split()) == 0
"""


def test_a_node_kind_can_be_added_as_described(tmp_path):
    copy_with_examples(tmp_path, ["Adding a node kind"])
    with (tmp_path / "workbench/engine/learners/linear.py").open("a", encoding="utf-8") as file:
        file.write(CLIPPED_LINEAR)
    frame = mixed_frame(80, classes=0)
    frame.to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "design.json").write_text(json.dumps(block("linear")))
    subprocess.run([sys.executable, "-c", TRAIN_AND_PREDICT], cwd=tmp_path, check=True)

    # This process has no such kind, so the pickle must have brought its source.
    predictions = pickle.loads((tmp_path / "m.pkl").read_bytes()).predict(frame)
    assert predictions.min() == 100
    assert predictions.max() == 110
    for name in ("by_export.csv", "by_project.csv"):
        assert pd.read_csv(tmp_path / name).prediction.to_numpy() == pytest.approx(predictions)


def test_every_example_is_under_a_heading_that_a_test_follows():
    tests = "".join(text_of(file) for file in ROOT.glob("tests/**/*.py"))
    followed = [
        heading
        for heading in re.findall(r"^## (.*)", text_of(PAGE), re.MULTILINE)
        if f'"{heading}"' in tests
    ]
    n_followed = sum(len(documented_code(heading)) for heading in followed)
    assert n_followed == len(examples_in(PAGE))
