import json
import re
import shlex
import subprocess
import sys
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

from tests.making import VOTE, mixed_frame
from workbench.cli.main import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed_frame(120).assign(id=range(1, 121)).to_csv("data.csv", index=False)
    Path("vote.json").write_text(json.dumps(VOTE))


@pytest.fixture
def record(capsys):
    def run(line):
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_inspect(record):
    found = record("inspect data.csv --out clean.csv --ignore day")
    assert set(found) == {"rows", "columns", "notices"} and found["rows"] == 120
    assert found["columns"][2] == {
        "name": "colour",
        "type": "category",
        "role": "input",
        "missing": 0,
    }
    assert [column["name"] for column in found["columns"] if column["role"] == "ignored"] == [
        "day",
        "id",
    ]
    pd.testing.assert_frame_equal(pd.read_csv("clean.csv"), pd.read_csv("data.csv"))


def test_blocks(record):
    ids = "voting experts stacking bagging random_forest extra_trees adaboost gradient_boosting tree linear knn"
    assert {each["id"] for each in record("blocks")["blocks"]} == {
        *ids.split(),
        *["naive_bayes", "svm", "neural_net", "xgboost", "lightgbm", "catboost"],
    }


def test_train_then_predict_from_the_export_and_the_project(record):
    found = record(
        "train data.csv --target y --design vote.json --folds 3 --ignore day --export m.pkl --project p.ewb "
        "--weights w.csv --report r.html"
    )
    assert (found["task"], found["rows"]) == ("classification", 120)
    assert (
        {"accuracy", "auc", "log_loss"}
        <= set(found["scores"])
        == set(found["baseline"])
        == set(found["members"][0]["scores"])
    )
    assert [member["name"] for member in found["members"]] == [
        "Logistic regression",
        "AdaBoost",
        "Random forest",
    ]
    for model in ("m.pkl", "p.ewb"):
        assert record(f"predict {model} data.csv --out {model}.csv")["scores"]["auc"] > 0.9
    assert Path("m.pkl.csv").read_bytes() == Path("p.ewb.csv").read_bytes()
    assert list(pd.read_csv("m.pkl.csv")) == [
        *pd.read_csv("data.csv"),
        "prediction",
        "probability_no",
        "probability_yes",
    ]
    design, command = map(
        unescape, re.findall("<pre>(.*?)</pre>", Path("r.html").read_text(encoding="utf-8"))
    )
    Path("design.json").write_text(design)
    assert record(command.removeprefix("workbench "))["scores"] == found["scores"]


def test_a_number_in_time_order(record):
    assert set(
        record("train data.csv --target a --design linear --time day --final-test")["test_scores"]
    ) == {
        "r2",
        "rmse",
        "mae",
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect absent.csv", "absent.csv"),
        ("inspect data.csv --out data.csv", "would be lost"),
        ("inspect data.csv --encoding klingon", "klingon"),
        ("train data.csv --target z", "no column 'z'"),
        ("train data.csv --target y --ignore z", "no column 'z'"),
        ("train data.csv --target y --design forest", "random_forest"),
        ("train data.csv --target y --design linear --weights w.csv", "AdaBoost"),
        ("train data.csv --target y --export no/m.pkl", "does not exist"),
        ("train data.csv --target y --group day --time day", "not both"),
        ("predict vote.json data.csv --out o.csv", "not a model"),
        ("trian", "no file or command"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(line, cause, capsys):
    assert main(shlex.split(line)) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and printed.out == ""


def test_the_command_line_needs_no_qt_and_the_window_starts_without_the_engine():
    train = "from workbench.cli.main import main; main('train data.csv --target y --design linear'.split())"
    for code, absent in (
        (train, "PySide6 distributed"),
        ("import workbench.ui.app", "sklearn numba pyqtgraph scipy"),
    ):
        check = f"{code}; import sys; assert not set({absent.split()}) & set(sys.modules)"
        assert subprocess.run([sys.executable, "-c", check], capture_output=True).returncode == 0
