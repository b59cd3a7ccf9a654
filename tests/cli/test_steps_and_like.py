"""Steps on the command line, and training again on a newer file."""

import json
import pickle
import re
import shlex
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.making import mixed_frame
from workbench.cli.main import main
from workbench.model.project.project import open_project, save_project
from workbench.runtime.steps import DropRepeats

MARCH = (
    "train march.csv --target y --design tree --folds 3 --seed 4 --ignore day --metric mae "
    "--formula 'twice=2*[a]' --where '[a]>-1' --drop-repeats --project march.ewb"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed_frame(120, classes=0).to_csv("march.csv", index=False)
    mixed_frame(150, classes=0, seed=1).to_csv("april.csv", index=False)


@pytest.fixture
def run_json(capsys):
    def run(line):
        assert main([*shlex.split(line), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    def run(line):
        assert main(shlex.split(line)) == 2
        return capsys.readouterr().err

    return run


def test_inspect_shows_the_columns_and_rows_that_steps_leave(run_json):
    steps = "--formula 'c=[a]+1' --formula 'd=[c]*2' --where '[d]>2' --ignore c"
    printed = run_json(f"inspect march.csv {steps} --out clean.csv")
    march = pd.read_csv("march.csv")
    kept = march[march.a > 0]
    assert printed["rows"] == len(kept)
    assert printed["columns"][1]["missing"] == kept.b.isna().sum()
    assert [column["role"] for column in printed["columns"][-2:]] == ["ignored", "input"]
    assert f"leaves out {len(march) - len(kept)} of 120 rows" in printed["notices"][-1]
    np.testing.assert_allclose(pd.read_csv("clean.csv").d, 2 * (kept.a + 1))


def test_a_formula_may_be_the_target_and_scoring_answers_every_row(run_json):
    steps = "--formula 'dear=IF([y]>100,\"yes\",\"no\")' --where '[a]>-1'"
    printed = run_json(f"train march.csv {steps} --target DEAR --design tree --export m.pkl")
    assert printed["rows"] == (pd.read_csv("march.csv").a > -1).sum()
    assert run_json("predict m.pkl april.csv --out scored.csv")["rows"] == 150


def test_the_command_in_the_report_repeats_the_steps(run_json):
    first = run_json(f"{MARCH} --report r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    design, command = map(unescape, re.findall(r"<pre>(.*?)</pre>", page, flags=re.DOTALL))
    Path("design.json").write_text(design)
    assert run_json(command.removeprefix("workbench "))["scores"] == first["scores"]


def test_like_gives_what_the_same_flags_would(run_json):
    run_json(MARCH)
    like = run_json("train april.csv --like march.ewb")
    assert like == run_json(MARCH.replace("march", "april"))
    assert "MAE" in like["verdict"]


def test_flags_override_like(run_json):
    run_json(MARCH)
    flags = "--folds 2 --input day --formula 'twice=[a]*3' --where '[a]<-1' --design linear"
    printed = run_json(f"train april.csv --like march.ewb {flags} --project march.ewb")
    problem = open_project("march.ewb").run.problem
    assert printed["design"]["block"] == "linear"
    assert printed["rows"] == (pd.read_csv("april.csv").a < -1).sum()
    assert (problem.setup.folds, problem.setup.seed) == (2, 4)
    assert problem.input_names == ["a", "b", "colour", "day", "twice"]
    assert problem.setup.steps[0].text == "[a]*3"


def test_like_lists_the_columns_that_came_or_went(run_json):
    run_json(MARCH)
    april = pd.read_csv("april.csv")
    april.drop(columns="b").assign(refund=april.y).to_csv("april.csv", index=False)
    printed = run_json("train april.csv --like march.ewb --project april.ewb")
    assert printed["notices"][0].startswith("New since march.csv: 'refund'.")
    assert printed["notices"][1] == "Gone since march.csv: 'b' (input)."
    assert open_project("april.ewb").run.problem.input_names == ["a", "colour", "twice"]


@pytest.mark.parametrize(
    ("flags", "is_told"),
    [("--weight ''", True), ("--weight '' --ignore w", False), ("--weight '' --input w", False)],
)
def test_like_says_when_the_earlier_weight_becomes_an_input(run_json, flags, is_told):
    pd.read_csv("march.csv").assign(w=[1, 2, 4] * 40).to_csv("march.csv", index=False)
    run_json("train march.csv --target y --design tree --folds 2 --weight w --project march.ewb")
    notices = run_json(f"train march.csv --like march.ewb {flags}")["notices"]
    assert any("'w' was the row weight" in notice for notice in notices) == is_told


@pytest.mark.parametrize(("gone", "cause"), [("a", "Step 1"), ("y", "no column 'y'")])
def test_like_refuses_a_file_without_a_column_that_it_rests_on(run_json, refusal, gone, cause):
    run_json(MARCH)
    pd.read_csv("april.csv").drop(columns=gone).to_csv("april.csv", index=False)
    assert cause in refusal("train april.csv --like march.ewb")


def test_no_output_replaces_the_earlier_table(run_json, refusal):
    run_json(MARCH)
    before = Path("march.csv").read_bytes()
    assert "march.csv" in refusal("train april.csv --like march.ewb --report march.csv")
    assert Path("march.csv").read_bytes() == before


def test_a_metric_that_does_not_suit_is_refused_with_those_that_do(refusal):
    assert "rmse" in refusal("train march.csv --target y --metric auc")


def test_train_needs_a_target_from_somewhere(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["train", "march.csv"])
    assert "--target" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["inspect", "train --target y --design tree --folds 2"])
def test_the_advice_to_drop_repeats_ends_once_they_are_dropped(capsys, command):
    march = pd.read_csv("march.csv")
    pd.concat([march, march[:3]]).to_csv("march.csv", index=False)
    assert main([*command.split(), "march.csv"]) == 0
    assert "3 rows repeat an earlier one" in "".join(capsys.readouterr())
    assert main([*command.split(), "march.csv", "--drop-repeats"]) == 0
    printed = "".join(capsys.readouterr())
    assert "leaves out 3 of 123 rows" in printed
    assert "3 rows repeat" not in printed


def test_inspect_with_a_target_shows_what_train_would_refuse(run_json, refusal):
    flags = "march.csv --formula 'twice=[y]*2' --target Y"
    cause = refusal(f"train {flags}").strip()
    assert run_json(f"inspect {flags}")["notices"] == [f"Training would be refused. {cause}"]
    assert run_json(f"inspect {flags} --ignore twice")["notices"] == []


def test_inspect_with_a_target_shows_the_roles_that_train_would_use(run_json):
    printed = run_json("inspect march.csv --formula 'dear=[y]>100' --target dear")
    roles = {column["name"]: column["role"] for column in printed["columns"]}
    assert [roles["a"], roles["y"], roles["dear"]] == ["input", "ignored", "target"]
    assert "'dear' is made from 'y' alone" in printed["notices"][0]


@pytest.mark.parametrize("kind", ["text", "category"])
def test_steps_see_one_kind_of_space_and_line_break(run_json, kind):
    notes = [f"{'x' * (row % 7 + 1)}\xa0of\r\nrow {row}" for row in range(60)]
    lengths = [len(note) - 1 for note in notes]
    pd.DataFrame({"note": notes, "y": lengths}).to_csv("notes.csv", index=False)
    steps = "--formula 'n=LEN([note])' --formula 'first=LEN(TEXTBEFORE([note],\" \"))'"
    flags = f"notes.csv --type note={kind} --ignore note {steps}"
    run_json(f"inspect {flags} --out clean.csv")
    clean = pd.read_csv("clean.csv")
    assert clean["n"].tolist() == lengths
    assert clean["first"].tolist() == [row % 7 + 1 for row in range(60)]

    run_json(f"train {flags} --target y --task regression --design linear --export m.pkl")
    model = pickle.loads(Path("m.pkl").read_bytes())
    for frame in (pd.read_csv("notes.csv"), model.read_csv("notes.csv")):
        np.testing.assert_allclose(model.predict(frame), lengths, atol=0.3)


def test_a_notice_rounds_the_values_of_a_formula(run_json):
    pd.DataFrame({"a": [1, 2, 4, 5] * 10, "y": np.arange(40) ** 0.5}).to_csv("t.csv", index=False)
    pd.DataFrame({"a": [100]}).to_csv("new.csv", index=False)
    run_json("train t.csv --formula 'c=[a]/3' --ignore a --target y --design tree --export m.pkl")
    (notice,) = run_json("predict m.pkl new.csv --out scored.csv")["notices"]
    assert "range of 0.333333 to 1.66667 (such as 33.3333)" in notice


def test_like_keeps_the_choices_about_a_column_whose_formula_is_mended(run_json):
    steps = "--formula 'up=[a]*2' --formula 'spare=[b]*2' --ignore a --ignore spare --rising up"
    run_json(f"train march.csv --target y --design tree {steps} --project march.ewb")
    april = pd.read_csv("april.csv").rename(columns={"a": "a2", "b": "b2"})
    april.to_csv("april.csv", index=False)
    mended = "--formula 'up=[a2]*2' --formula 'spare=[b2]*2'"
    run_json(f"train april.csv --like march.ewb {mended} --project april.ewb")
    problem = open_project("april.ewb").run.problem
    assert problem.setup.rising == ("up",)
    assert problem.input_names == ["colour", "day", "up"]


def test_a_formula_that_replaces_a_step_may_read_an_earlier_formula(run_json):
    run_json(MARCH)
    formulas = "--formula 'c=[b]+1' --formula 'TWICE=[c]*2' --formula 'd=[twice]+1'"
    run_json(f"train april.csv --like march.ewb {formulas} --project april.ewb")
    problem = open_project("april.ewb").run.problem
    assert problem.input_names == ["a", "b", "colour", "c", "twice", "d"]
    expected = 2 * (pd.read_csv("april.csv").b + 1) + 1
    np.testing.assert_allclose(problem.prepared_table.column("d").values, expected)


def test_where_chooses_rows_before_the_project_drops_repeats(run_json):
    run_json(MARCH)
    project = open_project("march.ewb")
    setup = replace(project.document.setup, steps=(DropRepeats(columns=("day",)),))
    save_project(replace(project, document=replace(project.document, setup=setup)), "days.ewb")
    april = pd.read_csv("april.csv").drop_duplicates("day")
    pd.concat([april.assign(a=-1 - april.a.abs()), april]).to_csv("april.csv", index=False)
    printed = run_json("train april.csv --like days.ewb --where '[a]>0'")
    assert printed["rows"] == (april.a > 0).sum()


@pytest.mark.parametrize(
    ("chosen", "taken_back", "direct"),
    [
        ("--where '[a]>0'", "--where ''", ""),
        ("--metric mae", "--metric ''", ""),
        ("--log-target", "--no-log-target", ""),
        ("--falling a", "--falling ''", ""),
        ("--rising a", "--rising '' --rising b", "--rising b"),
        ("--rising a", "--ignore a", "--ignore a"),
        ("--metric mae", "--target a", "--target a --ignore y"),
        (
            "--formula 'dear=[y]>100' --target dear",
            "--target a",
            "--target a --ignore y",
        ),
    ],
)
def test_flags_take_back_what_like_brings(run_json, chosen, taken_back, direct):
    plain = "train march.csv --target y --design tree --folds 2"
    run_json(f"{plain} {chosen} --project march.ewb")
    like = run_json(f"train march.csv --like march.ewb {taken_back}")
    expected = run_json(f"{plain} {direct}")
    assert like["scores"] == expected["scores"]
    assert like["metric"] == expected["metric"]


@pytest.mark.parametrize("flag", ["--where", "--rising", "--falling", "--metric"])
def test_an_empty_value_is_a_mistake_without_like(refusal, flag):
    assert refusal(f"train march.csv --target y {flag} ''")
