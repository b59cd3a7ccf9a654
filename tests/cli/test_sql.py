import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from tests.making import mixed_frame
from workbench.cli import commands
from workbench.cli.main import main
from workbench.model.export.sql import imitation
from workbench.model.export.sql.dialects import DIALECTS

TRAIN = "train data.csv --target y --hold-out"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mixed_frame(100).to_csv("data.csv", index=False)


def run(line):
    try:
        return main(shlex.split(line))
    except SystemExit as stopped:
        return stopped.code


def test_the_query_gives_what_predict_writes(capsys):
    assert run(f"{TRAIN} --design linear --export m.sql --table 'new rows' --project p.ewb") == 0
    assert "agreed with the model on 100 rows" in capsys.readouterr().err
    assert run("predict p.ewb data.csv --out out.csv") == 0
    with closing(sqlite3.connect(":memory:")) as database:
        pd.read_csv("data.csv").to_sql("new rows", database, index=False)
        found = pd.read_sql(Path("m.sql").read_text(encoding="utf-8"), database)
    pd.testing.assert_frame_equal(found, pd.read_csv("out.csv"), check_dtype=False, atol=1e-6)


def test_an_untried_dialect_is_said_to_be(capsys):
    assert run(f"{TRAIN} --design tree --export m.sql --dialect mysql") == 0
    assert "MySQL 8 are untried" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--design simple_vote --export m.sql", "the block 'Nearest neighbours'"),
        ("--design svm --export m.sql", "--imitate"),
        ("--export m.sql --formula 'late=[colour]>\"m\"'", "the column 'late'"),
        ("--export m.sql --table a..b", "not a table's name"),
        ("--export m.sql --dialect excel", "must be one of sqlite"),
        ("--export m.pkl --dialect duckdb", "ends in .sql"),
    ],
)
def test_what_is_known_beforehand_is_refused_before_training(capsys, monkeypatch, flags, words):
    monkeypatch.setattr(commands, "_run", lambda *_: pytest.fail("it began to train"))
    assert run(f"{TRAIN} {flags}") == 2
    assert words in capsys.readouterr().err


def test_an_imitation_is_offered_with_its_cost_and_written_only_if_asked(capsys, monkeypatch):
    monkeypatch.setitem(DIALECTS, "sqlite", replace(DIALECTS["sqlite"], most_bytes=80_000))
    monkeypatch.setattr(imitation, "FEWEST_ROWS", 0)
    line = f"{TRAIN} --design random_forest --export m.sql"
    assert run(line) == 2
    printed = capsys.readouterr()
    assert "Its held-out AUC is" in printed.err
    assert "Random forest" in printed.out
    assert not Path("m.sql").exists()
    assert run(f"{line} --imitate") == 0
    assert "IMITATION" in Path("m.sql").read_text(encoding="utf-8")


def test_sqlglot_is_not_loaded_until_a_query_is_wanted():
    modules = "workbench.cli.commands, workbench.ui.dialogs.export_dialogs"
    script = f"import sys, {modules}; sys.exit('sqlglot' in sys.modules)"
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", script], cwd=root, check=False).returncode == 0
