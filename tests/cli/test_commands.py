"""The four commands, as a script would call them."""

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

TRAIN_VOTE = "train data.csv --target y --design vote.json --folds 3 --ignore day"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed_frame(120).assign(id=range(1, 121)).to_csv("data.csv", index=False)
    Path("vote.json").write_text(json.dumps(VOTE))


@pytest.fixture
def run_json(capsys):
    """Runs a command that must succeed, and gives what it printed."""

    def run(line):
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_inspect(run_json):
    printed = run_json("inspect data.csv --out clean.csv --ignore day")
    assert set(printed) == {"rows", "columns", "notices"}
    assert printed["rows"] == 120
    columns = printed["columns"]
    assert columns[2] == {"name": "colour", "type": "category", "role": "input", "missing": 0}
    ignored = [column["name"] for column in columns if column["role"] == "ignored"]
    assert ignored == ["day", "id"]
    pd.testing.assert_frame_equal(pd.read_csv("clean.csv"), pd.read_csv("data.csv"))


def test_blocks(run_json):
    combiners = {"voting", "experts", "stacking"}
    ensembles = {"bagging", "random_forest", "extra_trees", "adaboost", "gradient_boosting"}
    learners = {"tree", "linear", "knn", "naive_bayes", "svm", "neural_net"}
    learners |= {"tabular_net", "derived_features"}
    boosters = {"xgboost", "lightgbm", "catboost"}
    ids = {block["id"] for block in run_json("blocks")["blocks"]}
    assert ids == combiners | ensembles | learners | boosters


def test_train_scores_the_design_its_members_and_a_baseline(run_json):
    printed = run_json(f"{TRAIN_VOTE} --weights w.csv")
    assert printed["task"] == "classification"
    assert printed["rows"] == 120
    metrics = set(printed["scores"])
    assert metrics >= {"accuracy", "auc", "log_loss"}
    assert set(printed["baseline"]) == metrics
    assert set(printed["members"][0]["scores"]) == metrics
    names = [member["name"] for member in printed["members"]]
    assert names == ["Logistic regression", "AdaBoost", "Random forest"]
    assert len(pd.read_csv("w.csv")) == 120


def test_the_export_and_the_project_predict_alike(run_json):
    run_json(f"{TRAIN_VOTE} --export m.pkl --project p.ewb")
    for model in ("m.pkl", "p.ewb"):
        printed = run_json(f"predict {model} data.csv --out {model}.csv")
        assert printed["scores"]["auc"] > 0.9
    assert Path("m.pkl.csv").read_bytes() == Path("p.ewb.csv").read_bytes()
    added = ["prediction", "probability_no", "probability_yes"]
    assert list(pd.read_csv("m.pkl.csv")) == list(pd.read_csv("data.csv")) + added


def test_the_command_in_a_report_gives_the_same_scores(run_json):
    first = run_json(f"{TRAIN_VOTE} --report r.html")
    report = Path("r.html").read_text(encoding="utf-8")
    design, command = [unescape(text) for text in re.findall("<pre>(.*?)</pre>", report)]
    Path("design.json").write_text(design)
    again = run_json(command.removeprefix("workbench "))
    assert again["scores"] == first["scores"]


def test_a_number_in_time_order(run_json):
    printed = run_json("train data.csv --target a --design linear --time day --final-test")
    assert set(printed["test_scores"]) == {"r2", "rmse", "mae"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect absent.csv", "absent.csv"),
        ("inspect data.csv --out data.csv", "would be lost"),
        ("inspect data.csv --encoding klingon", "klingon"),
        ("train data.csv --target z", "'z'"),
        ("train data.csv --target y --ignore z", "'z'"),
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
    assert cause in printed.err
    assert printed.out == ""


def modules_after(code):
    """What a fresh Python has imported once it has run the code."""
    script = f"{code}; import sys; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.splitlines()[-1].split())


def modules_after_command(line):
    return modules_after(f"from workbench.cli.main import main; assert main({line.split()}) == 0")


def test_training_needs_neither_qt_nor_dask():
    modules = modules_after_command("train data.csv --target y --design linear")
    assert modules.isdisjoint({"PySide6", "distributed"})


def test_help_needs_no_library():
    code = "from workbench.cli.main import main; from contextlib import suppress"
    modules = modules_after(f"{code}\nwith suppress(SystemExit): main(['--help'])\npass")
    assert modules.isdisjoint({"numpy", "PySide6"})


def test_inspect_starts_without_the_engine():
    assert modules_after_command("inspect data.csv").isdisjoint({"sklearn", "numba", "scipy"})


def test_the_window_is_assembled_without_the_engine():
    modules = modules_after("import workbench.ui.window.parts")
    assert modules.isdisjoint({"sklearn", "numba", "pyqtgraph", "scipy"})


def test_two_classes_get_ten_gains(run_json):
    gains = run_json("train data.csv --target y --design linear")["gains"]
    assert [set(gain) for gain in gains] == [{"rows", "positives", "lift"}] * 10
    assert gains[0]["lift"] > 1.5
    assert gains[-1] == {"rows": 1, "positives": 1, "lift": 1}
    assert "gains" not in run_json("train data.csv --target a --design linear")


@pytest.mark.parametrize(
    ("target", "ranked_by"), [("y --positive no", "probability_no"), ("a", "prediction")]
)
def test_top_writes_the_likeliest_or_largest_rows_in_order(run_json, target, ranked_by):
    run_json(f"train data.csv --target {target} --design linear --project p.ewb")
    run_json("predict p.ewb data.csv --out all.csv")
    run_json("predict p.ewb data.csv --out top.csv --top 7")
    expected = pd.read_csv("all.csv").nlargest(7, ranked_by).reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv("top.csv"), expected)


def test_contributions_sum_to_the_probability_and_reasons_name_the_largest(run_json):
    run_json(f"{TRAIN_VOTE} --export m.pkl")
    run_json("predict m.pkl data.csv --out o.csv --reasons 2 --contributions c.csv --top 30")
    scored = pd.read_csv("o.csv")
    parts = pd.read_csv("c.csv")
    assert list(scored.columns[-2:]) == ["reason_1", "reason_2"]
    assert list(parts.columns) == ["base", "a", "b", "colour"]
    assert parts.sum(axis=1).tolist() == pytest.approx(scored.probability_yes.tolist())
    largest = parts.drop(columns="base").abs().idxmax(axis=1)
    assert scored.reason_1.str.partition(" is ")[0].tolist() == largest.tolist()


@pytest.mark.parametrize("name", ["o.csv", "data.csv", "m.pkl"])
def test_contributions_replace_no_other_file(run_json, name):
    run_json("train data.csv --target y --design linear --export m.pkl")
    assert main(shlex.split(f"predict m.pkl data.csv --out o.csv --contributions {name}")) == 2
    assert not Path("o.csv").exists()


def test_an_interval_is_the_same_from_an_export_a_project_and_python(run_json):
    run_json("train data.csv --target a --design linear --export m.pkl --project p.ewb")
    model = pd.read_pickle("m.pkl")
    expected = model.predict_interval(model.read_csv("data.csv"), level=0.8)
    for source in ("m.pkl", "p.ewb"):
        run_json(f"predict {source} data.csv --out o.csv --interval 0.8")
        scored = pd.read_csv("o.csv")
        assert list(scored.columns[-3:]) == ["prediction", "lower", "upper"]
        assert scored[["lower", "upper"]].to_numpy() == pytest.approx(expected)


def test_an_interval_for_classes_is_refused(run_json, capsys):
    run_json("train data.csv --target y --design linear --export m.pkl")
    assert main(shlex.split("predict m.pkl data.csv --out o.csv --interval 0.9")) == 2
    assert "predicts classes" in capsys.readouterr().err
