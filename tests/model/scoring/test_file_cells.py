"""Numbers that are parsed by whole columns score as their texts would, misreads included."""

import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.making import FOREST, LINEAR, mixed_frame, train
from workbench.data.reading import verbatim
from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import export_files, model_state
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.scoring.scoring import score_file
from workbench.model.training.training import Training

THOUSANDS = [f"{value / 1000:.3f}" for value in range(1001, 9000, 160)]
AMOUNTS = {
    "plain": ["1200.5", "-3", "+4e3", " 2500 ", "NA", "", "-999", "-999.0"],
    "thousands": THOUSANDS,
    "thousands and a stray": ["1.5", *THOUSANDS],
    "three places": ["0.500", "1500.250", "999.125"],
    "commas": ["1500,5", "2000", "-7,25"],
    "thousands with commas": [text.replace(".", ",") for text in THOUSANDS],
    "small and whole": ["1", "2", "3"],
    "a word": [*["1500"] * 30, "inf"],
    "odd quotes": ['1"5', "1500", '"1500"'],
    "a quote after a space": ["1500", ' "1500"'],
    "two lines": ["1500", '"15\n00"', "1500"],
}


@cache
def state_of(decimal):
    frame = pd.DataFrame({"n": np.arange(40) % 3, "amount": np.linspace(1000.5, 9000.5, 40)})
    text = frame.assign(y=frame["amount"] / 7).to_csv(index=False, sep=";", decimal=decimal)
    problem = build_problem(read_text("old.csv", text), Setup(target="y", folds=1))
    return model_state(Training(problem, design_from_record(LINEAR), Cache()).run())


def outcome(state, path, options):
    scored = score_file(state, path, options)
    scored.write(path.with_suffix(".out"))
    return path.with_suffix(".out").read_bytes(), scored.notices, scored.frame.to_numpy().tolist()


@pytest.mark.parametrize("amounts", AMOUNTS)
def test_the_quick_way_gives_what_the_texts_give(amounts, tmp_path, monkeypatch):
    path = tmp_path / "new.csv"
    lines = [f"{row % 3};{text};{row}" for row, text in enumerate(AMOUNTS[amounts])]
    path.write_text("\n".join(["n;amount;y", *lines, ";;", "NA;NA;NA"]))
    choices = [ReadOptions(), ReadOptions(decimal="."), ReadOptions(gap_words=("-999",))]
    cases = [(state_of(decimal), path, options) for decimal in ".," for options in choices]
    monkeypatch.setattr(verbatim, "PIECE_BYTES", len("".join(lines)) // 2)
    quick = [outcome(*case) for case in cases]
    monkeypatch.setattr(verbatim, "parse_verbatim", lambda *_: None)
    assert quick == [outcome(*case) for case in cases]


@pytest.mark.parametrize("last_cell", ['"a;""b"""', '"a\nb"', '5"'])
def test_short_rows_are_read_the_quick_way_as_pandas_reads_them(last_cell, tmp_path, monkeypatch):
    path = tmp_path / "new.csv"
    lines = ["n;amount;y", *["1;1500.5;3"] * 4, "2;2500", " ", f"0;;{last_cell}", "", "Source: us"]
    path.write_bytes("\r\n".join(lines).encode())
    case = (state_of("."), path, ReadOptions())
    *quick, _frame = outcome(*case)
    monkeypatch.setattr(verbatim, "parse_verbatim", lambda *_: None)
    *slow, _frame = outcome(*case)
    assert quick == slow


@pytest.mark.parametrize("short_row", ["", "2,1500\n"])
def test_plain_numbers_are_never_read_one_by_one(short_row, tmp_path, monkeypatch):
    state = state_of(".")
    path = tmp_path / "new.csv"
    path.write_text("n,amount,y\n1,1500.25,3\n2,NA,4\n" + short_row)
    monkeypatch.delattr("workbench.runtime.encoders.number.NumberEncoder.read_texts")
    np.testing.assert_array_equal(score_file(state, path).X[:2], [[1, 1500.25], [2, np.nan]])


def test_a_small_file_is_scored_alike_without_the_compiled_code(tmp_path):
    model = tmp_path / "model.pkl"
    run = train(mixed_frame(), FOREST, folds=1)
    model.write_bytes(export_files(run, model)[model])
    mixed_frame(seed=1).to_csv(tmp_path / "new.csv", index=False)
    score_file(model_state(run), tmp_path / "new.csv").write(tmp_path / "compiled.csv")

    script = "import sys, workbench.cli.main as cli; cli.main(); assert 'numba' not in sys.modules"
    arguments = ["predict", model, tmp_path / "new.csv", "--out", tmp_path / "numpy.csv"]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True, capture_output=True)
    assert (tmp_path / "numpy.csv").read_bytes() == (tmp_path / "compiled.csv").read_bytes()
